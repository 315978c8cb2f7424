package physics

import (
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

// Contact is two shapes that touch: Chipmunk's arbiter. The space reuses it after OnSeparate.
type Contact struct {
	// A is the shape that was added first, and B the other, except in the callbacks of a [Handler].
	A, B *Shape
	// Normal is the unit vector along which A pushes B.
	Normal geom.Vec
	// Elasticity and Friction are set from the shapes at each step. OnBegin and OnPreSolve may change them.
	Elasticity, Friction float64

	points [2]point
	count  int

	touching bool // between OnBegin and OnSeparate
	began    bool // in this step
	ignored  bool // until the shapes part
	skipped  bool // for this step
	idle     bool // in this step, another part of the same surface does the pushing
	passing  bool // the shapes met during the step, and are apart again

	// Who hears of it.
	tagA, tagB   string // as it began
	handlersTold int
	spaceTold    bool
}

// point is one place where two shapes touch.
type point struct {
	onA, onB                      geom.Vec // on each surface, in the space
	feature                       int      // names the edges that made it, to recognise it at the next step
	normalImpulse, tangentImpulse float64  // the solver's impulses, along the normal and across it
}

// Other returns the shape of the contact that is not on body.
func (c *Contact) Other(body *Body) *Shape {
	if c.A.body == body {
		return c.B
	}
	return c.A
}

// Began reports whether the contact began in the latest step.
func (c *Contact) Began() bool { return c.began }

// Count returns the number of points at which the shapes touch: 1 or 2, or 0 in OnSeparate.
func (c *Contact) Count() int { return c.count }

// Point returns where the shapes touch, for i below Count, and how deeply they overlap there.
func (c *Contact) Point(i int) (at geom.Vec, depth float64) {
	p := &c.points[:c.count][i]
	return p.onA.Lerp(p.onB, 0.5), p.onA.Sub(p.onB).Dot(c.Normal)
}

// Impulse returns the impulse that A gave B, friction included. Read it in OnPostSolve or after the step.
// In a step whose impulses were scaled down so as to add no energy, it is the impulse before scaling.
func (c *Contact) Impulse() geom.Vec {
	var sum geom.Vec
	for _, p := range c.points[:c.count] {
		sum = sum.Add(geom.V(p.normalImpulse, p.tangentImpulse).Rotate(c.Normal))
	}
	return sum
}

// Ignore lets the shapes pass through each other until they part, as on a one-way platform.
// OnPreSolve is not called for them again; OnSeparate is.
func (c *Contact) Ignore() { c.ignored = true }

// Skip keeps the shapes from pushing each other in this step alone. Call it from OnBegin or OnPreSolve.
func (c *Contact) Skip() { c.skipped = true }

// solid reports whether the solver should act on the contact.
func (c *Contact) solid() bool {
	return c.touching && !c.ignored && !c.skipped && !c.idle && canPush(c.A, c.B)
}

func canPush(a, b *Shape) bool {
	if a.Sensor || b.Sensor {
		return false
	}
	// A character finds its own way among the shapes that it cannot move.
	if a.body.kind == Dynamic {
		return a.body.character == nil || b.body.kind == Dynamic
	}
	return b.body.kind == Dynamic && b.body.character == nil
}

// findContacts lists the contacts that touch, and those that have just parted. It calls no callbacks,
// so that it sees every shape at one instant.
func (s *Space) findContacts() {
	var m manifold
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.contact != nil && p.contact.passing {
			s.part(p)
		}
		m.count, m.passing = 0, false
		if !p.a.Filter.rejects(p.b.Filter) && !p.a.absent() && !p.b.absent() {
			m.collide(p.a, p.b)
			if m.count == 0 && !canPush(p.a, p.b) && !p.touching() {
				m.collideInPassing(p.a, p.b)
			}
		}
		if m.count == 0 {
			if p.contact != nil {
				s.part(p)
			}
			continue
		}
		if p.contact == nil {
			p.contact = s.newContact(p.a, p.b)
		}
		p.contact.update(&m)
		s.contacts = append(s.contacts, p.contact)
	}
}

// part takes away a pair's contact, and leaves a copy for OnSeparate.
func (s *Space) part(p *pair) {
	c := p.contact
	c.count, p.contact = 0, nil
	s.spare = append(s.spare, c)
	if c.touching {
		s.parted = append(s.parted, *c)
		c.unlink()
	}
}

func (s *Space) newContact(a, b *Shape) *Contact {
	if len(s.spare) == 0 {
		batch := make([]Contact, 4+len(s.pairs)/16)
		for i := range batch {
			s.spare = append(s.spare, &batch[len(batch)-1-i])
		}
	}
	c := s.spare[len(s.spare)-1]
	s.spare = s.spare[:len(s.spare)-1]
	*c = Contact{A: a, B: b}
	return c
}

// update takes this step's points. Those seen before keep their impulses, as the solver's first guess.
func (c *Contact) update(m *manifold) {
	for i := range m.count {
		p := &m.points[i]
		p.normalImpulse, p.tangentImpulse = 0, 0
		for j := range c.count {
			old := &c.points[j]
			if old.feature == p.feature {
				p.normalImpulse, p.tangentImpulse = old.normalImpulse, old.tangentImpulse
			}
		}
	}
	c.Normal, c.points, c.count = m.normal, m.points, m.count
	c.Elasticity, c.Friction = c.A.Elasticity*c.B.Elasticity, c.A.Friction*c.B.Friction
	c.began, c.passing = !c.touching, m.passing
	c.skipped, c.idle = false, false
}

// announceContacts calls OnSeparate, then OnBegin and OnPreSolve.
func (s *Space) announceContacts() {
	for i := range s.parted {
		s.notify(&s.parted[i], separate, s.OnSeparate)
	}
	s.parted = s.parted[:0]
	for _, c := range s.contacts {
		if c.count == 0 || c.A.absent() || c.B.absent() { // a callback has ended it
			c.count = 0
			continue
		}
		if !c.touching {
			s.begin(c)
		}
		if c.touching && !c.ignored {
			s.notify(c, preSolve, s.OnPreSolve)
		}
	}
}

func (s *Space) begin(c *Contact) {
	c.touching = true
	c.ignored = !c.A.stopsFrom(c.Normal) || !c.B.stopsFrom(c.Normal.Neg())
	c.tagA, c.tagB, c.handlersTold, c.spaceTold = c.A.Tag, c.B.Tag, 0, false
	c.A.body.contacts = append(c.A.body.contacts, c)
	c.B.body.contacts = append(c.B.body.contacts, c)
	s.callHandlers(c, begin, s.OnBegin)
}

// end ends a contact whether or not its shapes have parted.
func (s *Space) end(c *Contact) {
	if !c.touching {
		return
	}
	c.unlink()
	s.notify(c, separate, s.OnSeparate)
}

func (c *Contact) unlink() {
	c.touching, c.count = false, 0
	for _, b := range [...]*Body{c.A.body, c.B.body} {
		i := slices.Index(b.contacts, c)
		b.contacts = slices.Delete(b.contacts, i, i+1)
	}
}
