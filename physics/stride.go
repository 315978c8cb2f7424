package physics

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

// stride moves one character through one step, after all other bodies have moved.
//
// A character rests sunk into surfaces by a margin, so that it has contacts with them, and only what it
// would enter by twice the margin is in its way. So it never meets the side of a shape that lies flush.
type stride struct {
	*Character
	dt        float64
	up, right geom.Vec
	margin    float64
	flattest  float64 // the least upward part of a normal that can be stood on
	searched  geom.Rect
}

// mostSlides is how many surfaces a character may meet in one move.
const mostSlides = 8

func (c *Character) step(dt float64) {
	s := stride{Character: c, dt: dt, up: c.space.up(), searched: nowhere}
	s.right = s.up.Perp()
	if s.right.X < 0 {
		s.right = s.right.Neg()
	}
	s.margin = max(min(c.space.Slop, c.Shape.core)/4, 10*skin)
	s.flattest = max(geom.Cos(c.MaxSlope)-skin, 0.01)

	c.startStep()
	c.bias, c.biasSpin, c.wall = geom.Vec{}, 0, nil
	if !c.Grounded() || s.liftsOff() {
		c.ground = nil
	}
	if c.ground != nil {
		s.ride()
	}
	s.leaveOverlaps()
	if c.dropping && c.ground != nil && c.ground.OneWay != (geom.Vec{}) {
		c.ground = nil
		s.advance(s.up.Scale(-4*s.margin), nil)
	}
	if c.ground != nil {
		s.walk(1)
	} else {
		s.fly()
	}
	if c.ground != nil {
		c.foot = c.position.Sub(s.up.Scale(c.Shape.support(s.up.Neg()) + c.position.Dot(s.up)))
		c.footOnGround = c.ground.body.ToLocal(c.foot)
	}
	c.speed, c.walking, c.dropping = 0, false, false
	for _, shape := range c.shapes.items {
		shape.place()
	}
}

func (c *Character) startStep() {
	c.lastPosition, c.lastAngle = c.position, c.angle
	for _, shape := range c.shapes.items {
		shape.lastCenter = shape.center
	}
}

// liftsOff reports whether something has sent the character upward since the last step.
func (s *stride) liftsOff() bool {
	under := s.groundVelocity
	if s.ground.body.kind == Dynamic {
		under = s.ground.body.VelocityAt(s.foot)
	}
	return s.velocity.Sub(under).Dot(s.groundNormal) > skin+float64(s.space.Gravity.Len()*s.dt)
}

// ride moves the character as far as its ground has moved, whether by a velocity or by SetPosition.
func (s *stride) ride() {
	platform := s.ground.body
	move := platform.ToWorld(s.footOnGround).Sub(s.foot)
	if square(move) <= tiny*tiny {
		return
	}
	unexplained := move.Sub(platform.VelocityAt(s.foot).Scale(s.dt))
	if square(unexplained) > square(s.Shape.Bounds().Size()) { // the platform was teleported
		s.ground = nil
		return
	}
	s.slide(move, platform)
}

// leaveOverlaps pushes the character out of what has moved into it, deepest first.
func (s *stride) leaveOverlaps() {
	for range mostSlides {
		var deepest *Shape
		var out geom.Vec
		most := 1.5 * s.margin
		bounds := s.Shape.Bounds()
		for _, shape := range s.obstaclesIn(bounds) {
			if shape.body.kind == Dynamic || !shape.loose.Overlaps(bounds) {
				continue
			}
			radius := shape.radius + s.Shape.radius
			distance, normal := separation(shape.edges, s.Shape.edges, radius-most)
			if radius-distance > most && s.blockedBy(shape, normal, radius-distance) {
				deepest, out, most = shape, normal, radius-distance
			}
		}
		s.crushed = deepest != nil && most > 4*s.margin
		if deepest == nil {
			return
		}
		s.slide(out.Scale(most-s.margin), deepest.body)
		if s.ground == nil && s.velocity.Sub(deepest.body.velocity).Dot(out) < 0 && !s.walkable(out) {
			s.velocity = s.deflect(s.velocity, out)
		}
	}
}

// slide makes a move, or as much of it as runs along what is in the way.
func (s *stride) slide(move geom.Vec, ignore *Body) {
	for range mostSlides {
		shape, hit := s.advance(move, ignore)
		if shape == nil {
			return
		}
		move = move.Scale(1 - hit.fraction)
		move = move.Sub(hit.normal.Scale(move.Dot(hit.normal)))
	}
}

// fly moves a character that is in the air, until it lands.
func (s *stride) fly() {
	if s.walking {
		s.velocity = s.up.Scale(s.velocity.Dot(s.up)).Add(s.right.Scale(s.speed + s.momentum))
	}
	velocity, left := s.velocity, 1.0
	for range mostSlides {
		shape, hit := s.advance(velocity.Scale(s.dt*left), nil)
		if shape == nil {
			if velocity.Dot(s.up) <= 0 && s.descend(4*s.margin) {
				s.walk(0)
			}
			return
		}
		left *= 1 - hit.fraction
		if s.walkable(hit.normal) {
			s.ground, s.groundNormal = shape, hit.normal
			s.walk(left)
			return
		}
		if math.Abs(hit.normal.Dot(s.up)) < s.flattest {
			s.wall, s.momentum = shape, 0
		}
		velocity = s.deflect(velocity, hit.normal)
		if shape.body.kind != Dynamic { // the solver shares the blow with one that is
			s.velocity = velocity
		}
	}
	// It is wedged between steep slopes, and may jump out.
	s.velocity = geom.Vec{}
	if velocity.Dot(s.up) < 0 {
		s.ground, s.groundNormal, s.groundVelocity = s.wall, s.up, geom.Vec{}
	}
}

// deflect returns what is left of a velocity that runs into a ceiling, a wall or a steep slope.
// The last two change only the sideways part, or a character could run up them.
func (s *stride) deflect(velocity, normal geom.Vec) geom.Vec {
	into := min(velocity.Dot(normal), 0)
	if normal.Dot(s.up) < 0 {
		return velocity.Sub(normal.Scale(into))
	}
	return velocity.Sub(s.right.Scale(into / normal.Dot(s.right)))
}

// walk moves the character along the ground for a share of the step.
func (s *stride) walk(share float64) {
	belt := s.ground.SurfaceVelocity
	s.groundVelocity = s.ground.body.VelocityAt(s.position).Add(belt)
	if s.ground.body.kind == Static {
		belt = s.groundVelocity
	}
	distance := float64((s.speed + belt.Dot(s.right)) * s.dt * share)
	steepest := math.Sqrt(1-float64(s.flattest*s.flattest)) / s.flattest
	reach := max(s.StepHeight, float64(2*math.Abs(distance)*steepest)) + float64(4*s.margin)

	for range mostSlides {
		shape, hit := s.advance(s.alongGround(distance), nil)
		if shape == nil {
			break
		}
		distance = float64(distance * (1 - hit.fraction))
		if s.walkable(hit.normal) {
			s.groundNormal = hit.normal
			continue
		}
		onto := math.Copysign(4*s.margin, distance)
		if !s.climb(onto) {
			s.wall = shape
			break
		}
		distance = math.Copysign(positive(math.Abs(distance)-math.Abs(onto)), distance)
	}
	if !s.descend(reach) {
		s.ground = nil
	}

	s.momentum, s.velocity = s.groundVelocity.Dot(s.right), s.groundVelocity
	if s.wall == nil || s.wall.body.kind == Dynamic { // the solver pushes one that is
		s.velocity = s.velocity.Add(s.alongGround(s.speed))
	}
}

// alongGround returns the vector along the ground that goes some distance sideways.
func (s *stride) alongGround(distance float64) geom.Vec {
	rise := -distance * s.groundNormal.Dot(s.right) / s.groundNormal.Dot(s.up)
	return s.right.Scale(distance).Add(s.up.Scale(rise))
}

// climb tries to go up, a little way sideways, and down on to a step. If it cannot, it stays where it was.
func (s *stride) climb(sideways float64) bool {
	start := s.position
	s.advance(s.up.Scale(s.StepHeight+float64(8*s.margin)), nil)
	risen := s.position.Sub(start).Dot(s.up)
	wall, hit := s.advance(s.right.Scale(sideways), nil)
	if (wall == nil || s.walkable(hit.normal)) && s.descend(risen+float64(4*s.margin)) {
		return true
	}
	s.moveTo(start)
	return false
}

// descend puts the character on the ground, if there is some within a distance below, and reports whether there is.
func (s *stride) descend(distance float64) bool {
	move := s.up.Scale(-distance)
	shape, hit := s.cast(move, nil)
	if shape == nil || !s.walkable(hit.normal) {
		return false
	}
	s.moveTo(s.position.Add(move.Scale(hit.fraction)))
	s.ground, s.groundNormal = shape, hit.normal
	return true
}

func (s *stride) walkable(normal geom.Vec) bool { return normal.Dot(s.up) >= s.flattest }

// advance makes a move as far as the first shape in the way, which it returns, or nil.
func (s *stride) advance(move geom.Vec, ignore *Body) (*Shape, impact) {
	shape, hit := s.cast(move, ignore)
	s.moveTo(s.position.Add(move.Scale(hit.fraction)))
	return shape, hit
}

func (s *stride) moveTo(position geom.Vec) {
	s.position = position
	s.Shape.transform()
}

// cast returns the first shape in the way of a move, or nil, and how much of the move brings the character to rest on it.
func (s *stride) cast(move geom.Vec, ignore *Body) (*Shape, impact) {
	var first *Shape
	best := impact{fraction: 1}
	if move == (geom.Vec{}) {
		return nil, best
	}
	path := s.Shape.Bounds()
	path = union(path, shifted(path, move))
	for _, shape := range s.obstaclesIn(path) {
		if shape.body == ignore || !shape.loose.Overlaps(path) {
			continue
		}
		radius := shape.radius + s.Shape.radius
		hit, ok := s.space.firstImpact(shape.edges, s.Shape.edges, geom.Vec{}, move, radius-float64(2*s.margin))
		if ok && hit.fraction < best.fraction && move.Dot(hit.normal) < -tiny && s.blockedBy(shape, hit.normal, radius-hit.distance) {
			first, best = shape, hit
		}
	}
	if first != nil {
		best.fraction = positive(best.fraction + s.margin/move.Dot(best.normal))
	}
	return first, best
}

// blockedBy reports whether a shape holds back a character that is some depth into it along a normal.
// A one-way shape does so only if the character was on its solid side before the shape moved.
func (s *stride) blockedBy(shape *Shape, normal geom.Vec, depth float64) bool {
	if shape.OneWay == (geom.Vec{}) {
		return true
	}
	return !s.dropping && shape.stopsFrom(normal) && depth <= float64(3*s.margin)+positive(shape.stepMove().Dot(normal))
}

// obstaclesIn returns, oldest first, the solid shapes that may overlap a box, and perhaps others.
func (s *stride) obstaclesIn(box geom.Rect) []*Shape {
	if !holds(&s.searched, box) {
		// There is room for the whole step, so one search is nearly always enough.
		s.searched = box.Grow(s.StepHeight + float64(3*s.dt*(s.velocity.Len()+math.Abs(s.speed))) + float64(16*s.margin))
		s.nearby = append(s.nearby[:0], s.space.candidates(s.searched, s.Shape.Filter)...)
		s.nearby = slices.DeleteFunc(s.nearby, func(shape *Shape) bool { return shape.Sensor || shape.body == s.Body })
	}
	return s.nearby
}
