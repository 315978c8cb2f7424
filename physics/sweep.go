package physics

import "github.com/gymkhana/gymkhana/geom"

// A step may not carry the core of a dynamic shape, a circle half as thick as the shape, into anything
// solid. The move is cut short there. The shapes then overlap, the velocity is untouched, and so the
// ordinary contact follows with its full bounce. Shallower overlaps are left as Chipmunk would have them.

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
	case !b.offCenter:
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
	for _, shape := range b.shapes {
		shape.transform()
		shape.loosen()
	}
}

// sweep notes whether one shape of a pair is in the other's way.
func (s *Space) sweep(p *pair, maySlide bool) {
	mover, other := p.a, p.b
	if mover.body.kind != Dynamic || other.body.kind == Dynamic && other.core < mover.core {
		mover, other = other, mover
	}
	own, others := mover.center.Sub(mover.lastCenter), geom.Vec{}
	if other.body.kind != Static {
		others = other.center.Sub(other.lastCenter)
	}
	move, radius := own.Sub(others), mover.core+other.radius
	touching := p.contact != nil && p.contact.touching
	if other.body.kind == Dynamic {
		// Between slow bodies the solver has time to act. Tangled ones would freeze if they were stopped.
		if square(move) <= mover.core*mover.core || touching && !maySlide {
			return
		}
		radius -= float64(other.radius / 2)
	}
	if move == (geom.Vec{}) || !canPush(mover, other) || touching && !p.contact.solid() ||
		mover.Filter.rejects(other.Filter) || mover.absent() || other.absent() {
		return
	}

	// The other shape stands at the end of its move, and the core comes to it.
	from, length := mover.lastCenter.Add(others), move.Len()
	_, _, clearance := closestOn(other.edges, from)
	if clearance-radius > length {
		return
	}
	direction := move.Scale(1 / length)
	distance := other.reach(from, direction, radius)
	if distance >= length-tiny {
		return
	}
	_, normal, _ := closestOn(other.edges, from.Add(direction.Scale(distance)))
	excess := -float64((length - distance) * direction.Dot(normal))
	if excess <= 0 {
		return
	}

	// Shapes that the solver has already seen slide along each other. So does one that a
	// kinematic body runs into, since that body will not stop.
	o := obstacle{body: mover.body, fraction: distance / length}
	o.slides = maySlide && (touching || other.body.kind == Kinematic && others != geom.Vec{})
	retreat := normal.Scale(excess + float64(4*tiny*length))
	o.retreat = retreat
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
