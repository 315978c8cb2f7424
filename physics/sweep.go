package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// A step may not carry the core of a dynamic shape, a circle half as thick as the shape, into anything
// solid. The move is cut short there. The shapes then overlap, the velocity is untouched, and so the
// ordinary contact follows with its full bounce. Shallower overlaps are left as Chipmunk would have them.
// That circle is only the middle of a long shape. So the whole of one is swept too, where it could cross something.

// obstacle is the first thing in a body's way.
type obstacle struct {
	body     *Body
	fraction float64  // of the move, before it is reached
	slides   bool     // keep the part of the move that runs along the obstacle
	retreat  geom.Vec // which is the move plus this
}

// A changed move is checked again. The first rounds may redirect it. Later ones only shorten it,
// which cannot lead a core that travels straight into a static shape.
const (
	slidingRounds = 3
	lastRound     = 7
)

func (s *Space) preventTunnelling() {
	for round := 0; round <= lastRound; round++ {
		for i := range s.pairs {
			s.sweep(&s.pairs[i], round < slidingRounds)
		}
		if len(s.blocked) == 0 {
			return
		}
		for _, o := range s.blocked {
			o.stopBody(round)
		}
		s.blocked = s.blocked[:0]
		s.updatePairs()
	}
}

// stopBody changes the body's move so that it ends at the obstacle.
func (o obstacle) stopBody(round int) {
	b := o.body
	switch {
	case o.slides:
		b.position = b.position.Add(o.retreat)
		// With a whole turn in each step it could meet the obstacle in the same pose for ever.
		if b.offCenterShapes > 0 && math.Abs(b.angle-b.lastAngle) > math.Pi {
			b.spin = float64(b.spin / 2)
		}
	case b.offCenterShapes == 0:
		b.position, _ = b.Between(o.fraction)
	case round < slidingRounds && o.fraction > 0.001:
		b.position, b.angle = b.Between(o.fraction)
	default:
		// Its cores travel on arcs, of which only the start is known to be safe. Its spin is what
		// wedges it, and would wedge it again at every step.
		b.spin = float64(b.spin / 2)
		b.position, b.angle = b.Between(min(o.fraction, float64(lastRound-round)/lastRound))
	}
	b.obstacle = 0
	for _, shape := range b.shapes.items {
		shape.transform()
		shape.loosen()
	}
}

// sweep notes whether one shape of a pair is in the other's way.
func (s *Space) sweep(p *pair, maySlide bool) {
	mover, other := p.a, p.b
	if mover.Filter.rejects(other.Filter) {
		return
	}
	if mover.body.kind != Dynamic || other.body.kind == Dynamic && other.core < mover.core {
		mover, other = other, mover
	}
	move := mover.stepMove()
	if other.body.kind != Static {
		move = move.Sub(other.stepMove())
	}
	touching := p.touching()
	// Between slow bodies the solver has time to act. Tangled ones would freeze if they were stopped.
	if other.body.kind == Dynamic && (square(move) <= mover.core*mover.core || touching && !maySlide) {
		return
	}
	if move == (geom.Vec{}) || !canPush(mover, other) || touching && (p.contact.ignored || p.contact.skipped) ||
		mover.absent() || other.absent() {
		return
	}
	stop, coreMeets := sweepCore(mover, other, move)
	if coreMeets {
		s.stopAt(stop, mover, other, touching, maySlide)
	}
	// Turning is not swept. Where it goes on in contact, the solver knows better.
	turnsInContact := touching && (mover.turned() || other.turned())
	if len(mover.edges) > 1 && maySlide && !turnsInContact {
		stop, ok := s.sweepOutline(mover, other, move, coreMeets)
		if ok {
			s.stopAt(stop, mover, other, touching, maySlide)
		}
	}
}

// stopping is where a move must end.
type stopping struct {
	fraction float64
	normal   geom.Vec // out of the obstacle
	retreat  float64  // how far along normal the end of the whole move is from safety
}

// sweepCore brings the mover's core to the other shape, which stands at the end of its own move.
func sweepCore(mover, other *Shape, move geom.Vec) (stopping, bool) {
	from, radius := mover.lastCenter, mover.core+other.radius
	if other.body.kind != Static {
		from = from.Add(other.stepMove())
	}
	if other.body.kind == Dynamic {
		radius -= float64(other.radius / 2)
	}
	if !other.loose.Overlaps(geom.Rect{Min: from, Max: from}.Grow(mover.core + math.Abs(move.X) + math.Abs(move.Y))) {
		return stopping{}, false
	}
	length := move.Len()
	_, _, clearance := closestOn(other.edges, from)
	if clearance-radius > length {
		return stopping{}, false
	}
	direction := move.Scale(1 / length)
	distance := other.reach(from, direction, radius)
	if distance >= length-tiny {
		return stopping{}, false
	}
	_, normal, _ := closestOn(other.edges, from.Add(direction.Scale(distance)))
	excess := -float64((length - distance) * direction.Dot(normal))
	return stopping{distance / length, normal, excess + float64(4*tiny*length)}, excess > 0
}

// sweepOutline stops a move that would take one shape over half-way through another, or past it.
// It ends where they overlap, a little before the core would stop it.
func (s *Space) sweepOutline(mover, other *Shape, move geom.Vec, coreMeets bool) (stopping, bool) {
	safe := mover.core + other.core // half of the way to where they would be pushed through each other
	if square(move) <= safe*safe {
		return stopping{}, false
	}
	reach := mover.radius + other.radius - float64(0.9*mover.core)
	hit, ok := s.firstImpact(other.edges, mover.edges, move.Neg(), move, reach)
	excess := -float64((1 - hit.fraction) * move.Dot(hit.normal))
	if !ok || excess <= skin || mover.shieldedFrom(other, hit.normal) {
		return stopping{}, false
	}
	// The outlines are tried at the angles that they end with, so an overlap at the start may never have been.
	if hit.fraction == 0 && (mover.turned() || other.turned()) {
		return stopping{}, false
	}
	var end manifold
	end.collide(other, mover)
	if !coreMeets && end.count > 0 && end.normal.Dot(hit.normal) > sameSide { // the solver will push it back
		return stopping{}, false
	}
	return stopping{hit.fraction, hit.normal, excess}, true
}

// sameSide is the cosine of the widest angle between two normals that push a shape the same way.
const sameSide = 0.9999

// stopAt notes an obstacle for the mover, and for the other shape if that can give way.
func (s *Space) stopAt(stop stopping, mover, other *Shape, touching, maySlide bool) {
	normal := stop.normal
	if !other.stopsFrom(normal) || !mover.stopsFrom(normal.Neg()) {
		return
	}
	own, others := mover.stepMove(), other.stepMove()

	// Shapes that the solver has already seen slide along each other. One that a
	// kinematic body runs into is carried along, since that body will not stop.
	o := obstacle{body: mover.body, fraction: stop.fraction}
	o.slides = maySlide && (touching || other.body.kind == Kinematic && others != geom.Vec{})
	retreat := normal.Scale(stop.retreat)
	o.retreat = retreat
	if other.body.kind == Kinematic && !touching { // they must still meet when it has gone on
		o.retreat = others.Sub(own).Scale(1 - stop.fraction + 4*tiny)
	}
	if other.body.kind == Dynamic { // each gives way by its share of the approach
		mine, theirs := positive(-own.Dot(normal)), positive(others.Dot(normal))
		if mine+theirs == 0 {
			return
		}
		o.retreat = retreat.Scale(mine / (mine + theirs))
		s.block(obstacle{other.body, o.fraction, o.slides, o.retreat.Sub(retreat)})
	}
	s.block(o)
}

func (s *Space) block(o obstacle) {
	if o.body.obstacle == 0 {
		s.blocked = append(s.blocked, o)
		o.body.obstacle = int32(len(s.blocked))
		return
	}
	first := &s.blocked[o.body.obstacle-1]
	if o.fraction < first.fraction {
		*first = o
	}
}
