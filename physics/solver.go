package physics

import "github.com/gymkhana/gymkhana/geom"

// row is one contact point, laid out for the solver.
type row struct {
	a, b   *Body
	normal geom.Vec
	// The torque on each body of a unit impulse along the normal, and across it.
	normalArmA, normalArmB, tangentArmA, tangentArmB float64
	normalMass, tangentMass                          float64
	bounce                                           float64 // the speed at which the shapes should part
	bias                                             float64 // the bias velocity that undoes their overlap
	surfaceSpeed                                     float64 // the slip at which the surfaces move together
	friction                                         float64
	normalImpulse, tangentImpulse, biasImpulse       float64 // impulses so far
	point                                            *point
	island                                           int32
}

// converged is the share of the impulses below which a pass has changed nothing but rounding.
const converged = 1e-12

// solve finds, by sequential impulses, velocities that respect every contact and joint.
func (s *Space) solve(dt float64) {
	s.rows = s.rows[:0]
	for _, c := range s.contacts {
		solid := c.solid()
		for i := range c.count {
			p := &c.points[i]
			if solid {
				s.addRow(c, p)
			} else {
				p.normalImpulse, p.tangentImpulse = 0, 0
			}
		}
	}
	s.openBudgets()
	s.prepareJoints(dt)
	s.accelerate(dt)
	for i := range s.budgets {
		s.budgets[i].after = s.budgets[i].body.motion()
	}

	// The last step's impulses are the first guess.
	ratio := 0.0
	if s.lastStep != 0 {
		ratio = dt / s.lastStep
	}
	rows := s.rows
	for i := range rows {
		rows[i].warmStart(ratio)
	}
	for _, j := range s.working {
		j.warmStart(ratio)
	}
	if len(rows) >= manyRows && s.joints.count() == 0 {
		s.relaxIslands()
	} else {
		relax(rows, s.working, s.Iterations)
	}
	if len(s.budgets) > 0 {
		s.limitEnergy()
	}
	if len(s.working) > 0 {
		s.holdStrictLimits(dt)
	}
	for i := range s.rows {
		r := &s.rows[i]
		r.point.normalImpulse, r.point.tangentImpulse = r.normalImpulse, r.tangentImpulse
	}

	for _, c := range s.contacts {
		if (s.OnPostSolve != nil || len(s.handlers) > 0) && c.solid() {
			s.notify(c, postSolve, s.OnPostSolve)
		}
	}
	s.contacts = s.contacts[:0]
}

func (s *Space) addRow(c *Contact, p *point) {
	a, b, normal := c.A.body, c.B.body, c.Normal
	armA, armB := p.onA.Sub(a.position), p.onB.Sub(b.position)
	s.rows = append(s.rows, row{})
	r := &s.rows[len(s.rows)-1]
	r.a, r.b, r.normal, r.point, r.friction, r.normalImpulse = a, b, normal, p, c.Friction, p.normalImpulse
	r.normalArmA, r.normalArmB = armA.Cross(normal), armB.Cross(normal)
	r.normalMass = 1 / inverseMass(a, b, r.normalArmA, r.normalArmB)
	if r.friction != 0 {
		r.tangentArmA, r.tangentArmB, r.tangentImpulse = armA.Dot(normal), armB.Dot(normal), p.tangentImpulse
		r.tangentMass = 1 / inverseMass(a, b, r.tangentArmA, r.tangentArmB)
		if c.A.SurfaceVelocity != c.B.SurfaceVelocity {
			r.surfaceSpeed = normal.Cross(c.A.SurfaceVelocity.Sub(c.B.SurfaceVelocity))
		}
	}
	r.bounce = -float64(c.Elasticity * b.armVelocity(armB).Sub(a.armVelocity(armA)).Dot(normal))
	excess := p.onA.Sub(p.onB).Dot(normal) - s.Slop
	if excess > 0 {
		r.bias = excess * s.rates.correction
	}
}

// inverseMass returns the relative speed that a unit impulse gives two bodies, if it has these torques on them.
func inverseMass(a, b *Body, torqueA, torqueB float64) float64 {
	return a.invMass + b.invMass + float64(a.invMoment*torqueA*torqueA) + float64(b.invMoment*torqueB*torqueB)
}

func (r *row) warmStart(ratio float64) {
	r.normalImpulse, r.tangentImpulse = float64(r.normalImpulse*ratio), float64(r.tangentImpulse*ratio)
	impulse := geom.V(r.normalImpulse, r.tangentImpulse)
	push := impulse.Rotate(r.normal)
	r.a.applyImpulse(push.Neg(), -impulse.Dot(geom.V(r.normalArmA, r.tangentArmA)))
	r.b.applyImpulse(push, impulse.Dot(geom.V(r.normalArmB, r.tangentArmB)))
}

// A pass works through several lanes of a long list side by side. Neighbouring rows tend
// to share a body, so in plain order each would wait for the result of the one before.
const (
	lanes    = 4
	longList = 128
)

// relax makes the solver's passes over some rows and joints. With no joints, it stops once a pass changes nothing.
func relax(rows []row, joints []*Joint, passes int) {
	if len(rows) == 1 && rows[0].friction == 0 && len(joints) == 0 { // one equation is solved exactly by one pass
		passes = min(passes, 1)
	}
	for range passes {
		settled := relaxRows(rows)
		if len(joints) > 0 {
			relaxJoints(joints)
		} else if settled {
			return
		}
	}
}

// relaxRows makes one pass over the rows, and reports whether it left them as they were.
// Skipping the parts that a row does not need costs a pile more than it saves a small scene.
func relaxRows(rows []row) bool {
	var change, total float64
	stride := 1
	if len(rows) >= longList {
		stride = (len(rows) + lanes - 1) / lanes
	}
	for first := range stride {
		for i := first; i < len(rows); i += stride {
			r := &rows[i]
			a, b, normal := r.a, r.b, r.normal

			// Undo overlap, by a bias velocity that lasts one step.
			biasSpeed := b.bias.Sub(a.bias).Dot(normal) + (float64(b.biasSpin*r.normalArmB) - float64(a.biasSpin*r.normalArmA))
			biasImpulse := positive(r.biasImpulse + float64((r.bias-biasSpeed)*r.normalMass))
			biasChange := biasImpulse - r.biasImpulse
			push := normal.Scale(biasChange)
			a.bias, b.bias = a.bias.Sub(push.Scale(a.invMass)), b.bias.Add(push.Scale(b.invMass))
			a.biasSpin -= float64(a.invMoment * r.normalArmA * biasChange)
			b.biasSpin += float64(b.invMoment * r.normalArmB * biasChange)

			// Stop the approach, then the slip as far as friction can.
			speed := b.velocity.Sub(a.velocity).Unrotate(normal)
			speed.X += float64(b.spin*r.normalArmB) - float64(a.spin*r.normalArmA)
			speed.Y += float64(b.spin*r.tangentArmB) - float64(a.spin*r.tangentArmA)
			normalImpulse := positive(r.normalImpulse + float64((r.bounce-speed.X)*r.normalMass))
			maxFriction := float64(r.friction * normalImpulse)
			tangentImpulse := clamp(r.tangentImpulse-float64((speed.Y-r.surfaceSpeed)*r.tangentMass), -maxFriction, maxFriction)
			normalChange, tangentChange := normalImpulse-r.normalImpulse, tangentImpulse-r.tangentImpulse
			push = geom.V(normalChange, tangentChange).Rotate(normal)
			a.applyImpulse(push.Neg(), -(float64(r.normalArmA*normalChange) + float64(r.tangentArmA*tangentChange)))
			b.applyImpulse(push, float64(r.normalArmB*normalChange)+float64(r.tangentArmB*tangentChange))

			r.normalImpulse, r.tangentImpulse, r.biasImpulse = normalImpulse, tangentImpulse, biasImpulse
			change += float64(normalChange*normalChange) + float64(tangentChange*tangentChange) + float64(biasChange*biasChange)
			total += normalImpulse + biasImpulse
		}
	}
	return change <= converged*converged*total*total
}
