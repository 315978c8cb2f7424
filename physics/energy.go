package physics

import "github.com/gymkhana/gymkhana/geom"

// Sequential impulses can make energy from nothing: a bounce with friction does, and so does a first
// guess that the passes fail to take back. So each island of touching bodies keeps an energy budget, and where
// its impulses would add energy they are all scaled down until they add none. Momentum is unharmed.

// budget follows the energy of one dynamic body through the solver.
type budget struct {
	body   *Body
	parent int32 // toward the budget that holds the island's sums
	exempt bool  // a joint, a moving surface or an elasticity above 1 may rightly add energy

	before, after motion // around gravity, forces and damping
	// Impulses scaled by x add an energy of linear*x + quadratic*x*x.
	linear, quadratic float64
}

type motion struct {
	velocity geom.Vec
	spin     float64
}

func (b *Body) motion() motion { return motion{b.velocity, b.spin} }

func (m motion) sub(n motion) motion { return motion{m.velocity.Sub(n.velocity), m.spin - n.spin} }

// work returns the dot product of two motions, weighted by the body's mass and moment.
func (b *Body) work(m, n motion) float64 {
	work := float64(b.mass * m.velocity.Dot(n.velocity))
	if b.invMoment != 0 {
		work += float64(b.moment * m.spin * n.spin)
	}
	return work
}

type budgets []budget

// openBudgets opens those of this step, unless none could be overspent.
func (s *Space) openBudgets() {
	if len(s.rows) == 1 && s.rows[0].friction == 0 && s.joints.count() == 0 { // that is solved exactly
		return
	}
	for i := range s.rows {
		r := &s.rows[i]
		if r.a.unjointed() || r.b.unjointed() {
			for _, c := range s.contacts {
				if c.solid() {
					s.budgets.open(c)
				}
			}
			return
		}
	}
}

func (b *Body) unjointed() bool { return b.kind == Dynamic && b.joints.count() == 0 }

// open gives each dynamic body of a contact a budget, and joins their islands.
func (l *budgets) open(c *Contact) {
	root := int32(-1)
	for _, b := range [...]*Body{c.A.body, c.B.body} {
		if b.kind != Dynamic {
			continue
		}
		if b.budget == 0 {
			*l = append(*l, budget{body: b, parent: int32(len(*l)), before: b.motion()})
			b.budget = int32(len(*l))
		}
		island := l.island(b)
		if c.Elasticity > 1 || c.A.SurfaceVelocity != c.B.SurfaceVelocity {
			island.exempt = true
		}
		if root >= 0 {
			island.parent = root
		}
		root = island.parent
	}
}

// island returns the budget that holds the sums for a body's island.
func (l budgets) island(b *Body) *budget {
	i := b.budget - 1
	for l[i].parent != i {
		l[i].parent = l[l[i].parent].parent
		i = l[i].parent
	}
	return &l[i]
}

// scale returns the largest share of an island's impulses that adds no energy.
func (a *budget) scale() float64 {
	if a.exempt || a.quadratic == 0 || a.linear+a.quadratic <= tiny*a.quadratic {
		return 1
	}
	return positive(-a.linear / a.quadratic)
}

// limitEnergy scales down the impulses of each island that is over its budget.
func (s *Space) limitEnergy() {
	l := s.budgets
	for _, j := range s.working {
		for _, b := range [...]*Body{j.a, j.b} {
			if b.budget != 0 {
				l.island(b).exempt = true
			}
		}
	}
	for i := range l {
		a, b := &l[i], l[i].body
		island, change := l.island(b), b.motion().sub(a.after)
		island.exempt = island.exempt || a.exempt
		// A bounce returns the speed from before gravity acted, as off a ceiling. That is not a gain.
		island.linear += b.work(change, a.after) - float64(positive(b.work(change, a.after.sub(a.before)))/2)
		island.quadratic += float64(b.work(change, change) / 2)
	}
	for i := range s.rows { // nor is the work of a moving platform
		r := &s.rows[i]
		if r.a.budget == 0 {
			l.island(r.b).linear -= r.workOf(r.a, r.normalArmA, r.tangentArmA)
		} else if r.b.budget == 0 {
			l.island(r.a).linear += r.workOf(r.b, r.normalArmB, r.tangentArmB)
		}
	}
	for i := range l {
		a, b := &l[i], l[i].body
		scale := l.island(b).scale()
		if scale < 1 {
			b.velocity = a.after.velocity.Lerp(b.velocity, scale)
			b.spin = a.after.spin + float64((b.spin-a.after.spin)*scale)
		}
	}
	for i := range l {
		l[i].body.budget = 0
	}
	s.budgets = l[:0]
}

// workOf returns the work of the row's impulses at the velocity of one of its bodies.
func (r *row) workOf(b *Body, normalArm, tangentArm float64) float64 {
	impulse := geom.V(r.normalImpulse, r.tangentImpulse)
	return impulse.Rotate(r.normal).Dot(b.velocity) + float64(b.spin*impulse.Dot(geom.V(normalArm, tangentArm)))
}
