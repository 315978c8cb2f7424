package physics

import "github.com/gymkhana/gymkhana/geom"

// row is one contact point, laid out for the solver.
type row struct {
	a, b   *Body
	normal geom.Vec
	// The torque on each body of a unit impulse along the normal, and across it.
	pressA, pressB, slideA, slideB float64
	pressMass, slideMass           float64
	bounce                         float64 // the speed at which the shapes should part
	escape                         float64 // the drift that undoes their overlap
	friction                       float64
	press, slide, shove            float64 // impulses so far; shove acts on drift
	point                          *point
}

// converged is the share of the impulses below which a pass has changed nothing but rounding.
const converged = 1e-12

// solve finds, by sequential impulses, velocities that respect every contact and joint.
func (s *Space) solve(dt float64) {
	s.rows = s.rows[:0]
	for _, c := range s.contacts {
		solid := c.solid()
		for i := range c.count {
			if p := &c.points[i]; solid {
				s.addRow(c, p)
			} else {
				p.press, p.slide = 0, 0
			}
		}
	}
	// One equation is solved exactly by one pass.
	simple := len(s.rows) == 1 && s.rows[0].friction == 0 && len(s.joints) == 0
	for _, c := range s.contacts {
		if !simple && c.solid() {
			s.ledger.open(c)
		}
	}
	for _, j := range s.joints {
		j.prepare(dt, s.rates.correction)
	}
	s.accelerate(dt)
	for i := range s.ledger {
		s.ledger[i].after = s.ledger[i].body.motion()
	}

	// The last step's impulses are the first guess.
	carried := 0.0
	if s.lastStep != 0 {
		carried = dt / s.lastStep
	}
	rows := s.rows
	for i := range rows {
		rows[i].warmStart(carried)
	}
	for _, j := range s.joints {
		j.warmStart(carried)
	}
	passes := s.Iterations
	if simple {
		passes = min(passes, 1)
	}
	for range passes {
		settled := relax(rows)
		for _, j := range s.joints {
			j.relax()
		}
		if settled && len(s.joints) == 0 {
			break
		}
	}
	if len(s.ledger) > 0 {
		s.limitEnergy()
	}
	for i := range rows {
		r := &rows[i]
		r.point.press, r.point.slide = r.press, r.slide
	}

	for _, c := range s.contacts {
		if s.OnPostSolve != nil && c.solid() {
			s.OnPostSolve(c)
		}
	}
	s.contacts = s.contacts[:0]
}

func (s *Space) addRow(c *Contact, p *point) {
	a, b, normal := c.A.body, c.B.body, c.Normal
	armA, armB := p.onA.Sub(a.position), p.onB.Sub(b.position)
	s.rows = append(s.rows, row{})
	r := &s.rows[len(s.rows)-1]
	r.a, r.b, r.normal, r.point, r.friction, r.press = a, b, normal, p, c.Friction, p.press
	r.pressA, r.pressB = armA.Cross(normal), armB.Cross(normal)
	r.pressMass = 1 / mobility(a, b, r.pressA, r.pressB)
	if r.friction != 0 {
		r.slideA, r.slideB, r.slide = armA.Dot(normal), armB.Dot(normal), p.slide
		r.slideMass = 1 / mobility(a, b, r.slideA, r.slideB)
	}
	r.bounce = -float64(c.Elasticity * b.armVelocity(armB).Sub(a.armVelocity(armA)).Dot(normal))
	if excess := p.onA.Sub(p.onB).Dot(normal) - s.Slop; excess > 0 {
		r.escape = excess * s.rates.correction
	}
}

// mobility returns the relative speed that a unit impulse gives two bodies, if it has these torques on them.
func mobility(a, b *Body, torqueA, torqueB float64) float64 {
	return a.invMass + b.invMass + float64(a.invMoment*torqueA*torqueA) + float64(b.invMoment*torqueB*torqueB)
}

func (r *row) warmStart(carried float64) {
	r.press, r.slide = float64(r.press*carried), float64(r.slide*carried)
	impulse := geom.V(r.press, r.slide)
	push := impulse.Rotate(r.normal)
	r.a.kick(push.Neg(), -impulse.Dot(geom.V(r.pressA, r.slideA)))
	r.b.kick(push, impulse.Dot(geom.V(r.pressB, r.slideB)))
}

// A pass works through several strands of a long list side by side. Neighbouring rows tend
// to share a body, so in plain order each would wait for the result of the one before.
const (
	strands  = 4
	longList = 128
)

// relax makes one pass over the rows, and reports whether it left them as they were.
func relax(rows []row) bool {
	var change, total float64
	stride := 1
	if len(rows) >= longList {
		stride = (len(rows) + strands - 1) / strands
	}
	for first := range stride {
		for i := first; i < len(rows); i += stride {
			r := &rows[i]
			a, b, normal := r.a, r.b, r.normal

			// Undo overlap, by a drift that leaves no velocity behind.
			drifting := b.drift.Sub(a.drift).Dot(normal) + (float64(b.driftSpin*r.pressB) - float64(a.driftSpin*r.pressA))
			shove := positive(r.shove + float64((r.escape-drifting)*r.pressMass))
			shoved := shove - r.shove
			push := normal.Scale(shoved)
			a.drift, b.drift = a.drift.Sub(push.Scale(a.invMass)), b.drift.Add(push.Scale(b.invMass))
			a.driftSpin -= float64(a.invMoment * r.pressA * shoved)
			b.driftSpin += float64(b.invMoment * r.pressB * shoved)

			// Stop the approach, then the slip as far as friction can.
			speed := b.velocity.Sub(a.velocity).Unrotate(normal)
			speed.X += float64(b.spin*r.pressB) - float64(a.spin*r.pressA)
			speed.Y += float64(b.spin*r.slideB) - float64(a.spin*r.slideA)
			press := positive(r.press + float64((r.bounce-speed.X)*r.pressMass))
			grip := float64(r.friction * press)
			slide := clamp(r.slide-float64(speed.Y*r.slideMass), -grip, grip)
			pressed, slid := press-r.press, slide-r.slide
			push = geom.V(pressed, slid).Rotate(normal)
			a.kick(push.Neg(), -(float64(r.pressA*pressed) + float64(r.slideA*slid)))
			b.kick(push, float64(r.pressB*pressed)+float64(r.slideB*slid))

			r.press, r.slide, r.shove = press, slide, shove
			change += float64(pressed*pressed) + float64(slid*slid) + float64(shoved*shoved)
			total += press + shove
		}
	}
	return change <= converged*converged*total*total
}
