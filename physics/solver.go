package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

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
	r.bounce = -float64(c.Elasticity * parting(a, b, normal, r.pressA, r.pressB))
	if excess := p.onA.Sub(p.onB).Dot(normal) - s.Slop; excess > 0 {
		r.escape = excess * s.rates.correction
	}
}

// mobility returns the relative speed that a unit impulse gives two bodies, if it has these torques on them.
func mobility(a, b *Body, torqueA, torqueB float64) float64 {
	return a.invMass + b.invMass + float64(a.invMoment*torqueA*torqueA) + float64(b.invMoment*torqueB*torqueB)
}

// parting returns how fast b's side of a contact moves away from a's, along an axis.
func parting(a, b *Body, axis geom.Vec, torqueA, torqueB float64) float64 {
	return b.velocity.Sub(a.velocity).Dot(axis) + (float64(b.spin*torqueB) - float64(a.spin*torqueA))
}

func (b *Body) kick(axis geom.Vec, torque, impulse float64) {
	b.velocity = b.velocity.Add(axis.Scale(b.invMass).Scale(impulse))
	b.spin += float64(b.invMoment * torque * impulse)
}

func (b *Body) nudge(axis geom.Vec, torque, impulse float64) {
	b.drift = b.drift.Add(axis.Scale(b.invMass).Scale(impulse))
	b.driftSpin += float64(b.invMoment * torque * impulse)
}

func (r *row) warmStart(carried float64) {
	r.press, r.slide = float64(r.press*carried), float64(r.slide*carried)
	r.a.kick(r.normal, r.pressA, -r.press)
	r.b.kick(r.normal, r.pressB, r.press)
	if r.friction != 0 {
		r.a.kick(r.normal.Perp(), r.slideA, -r.slide)
		r.b.kick(r.normal.Perp(), r.slideB, r.slide)
	}
}

// relax makes one pass over the rows, and reports whether it left them as they were.
func relax(rows []row) bool {
	var change, total float64
	for i := range rows {
		r := &rows[i]
		a, b, normal := r.a, r.b, r.normal

		drifting := b.drift.Sub(a.drift).Dot(normal) + (float64(b.driftSpin*r.pressB) - float64(a.driftSpin*r.pressA))
		shove := positive(r.shove + float64((r.escape-drifting)*r.pressMass))
		a.nudge(normal, r.pressA, r.shove-shove)
		b.nudge(normal, r.pressB, shove-r.shove)

		press := positive(r.press + float64((r.bounce-parting(a, b, normal, r.pressA, r.pressB))*r.pressMass))
		if r.friction != 0 {
			across, grip := normal.Perp(), float64(r.friction*press)
			slide := clamp(r.slide-float64(parting(a, b, across, r.slideA, r.slideB)*r.slideMass), -grip, grip)
			a.kick(across, r.slideA, r.slide-slide)
			b.kick(across, r.slideB, slide-r.slide)
			change += math.Abs(slide - r.slide)
			r.slide = slide
		}
		a.kick(normal, r.pressA, r.press-press)
		b.kick(normal, r.pressB, press-r.press)

		change += math.Abs(press-r.press) + math.Abs(shove-r.shove)
		total += press + shove
		r.press, r.shove = press, shove
	}
	return change <= converged*total
}

// positive returns x, or 0 if it is negative, with no branch to mispredict.
func positive(x float64) float64 { return float64((x + math.Abs(x)) * 0.5) }
