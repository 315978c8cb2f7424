package physics

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
)

// constraint is what the solver knows of a joint during one step.
// Joints along one axis, or about one, use only the X of impulse and target.
type constraint struct {
	armA, armB       geom.Vec
	axis             geom.Vec // along a pin, slide, spring or groove
	mass, invMass    float64
	massX, massY     geom.Vec // the rows of a pivot's or groove's mass matrix
	target           geom.Vec // the relative velocity to reach
	slowest, fastest float64  // the relative speeds that a slide or rotary limit allows
	impulse          geom.Vec
	limit            float64 // of the impulse
	stop             float64 // 1 at the start of a groove, -1 at its end, 0 between
	drag             float64 // the share of a spring's speed that a step removes
}

// prepareJoints lists the joints that have work to do in this step.
func (s *Space) prepareJoints(dt float64) {
	s.working = s.working[:0]
	for _, j := range s.joints.items {
		if j.prepare(dt, s.rates.correction) {
			s.working = append(s.working, j)
		} else {
			j.impulse = geom.Vec{}
		}
	}
}

// prepare works out what stays the same through a step's passes, and reports whether the joint can act.
func (j *Joint) prepare(dt, correction float64) bool {
	if j.removed || j.a.disabled || j.b.disabled {
		return false
	}
	j.limit = j.MaxForce * dt
	if j.kind.angular() {
		return j.prepareAngular(dt, correction)
	}
	a, b := j.a, j.b
	if a.invMass+b.invMass == 0 {
		return false
	}
	j.armA, j.armB = j.anchorA.Rotate(a.Heading()), j.anchorB.Rotate(b.Heading())
	if j.kind == groove {
		j.followGroove()
	}
	gap := b.position.Add(j.armB).Sub(a.position.Add(j.armA))
	if j.kind == pivot || j.kind == groove {
		j.target = gap.Scale(-correction)
		xx, yy := inverseMass(a, b, j.armA.Y, j.armB.Y), inverseMass(a, b, j.armA.X, j.armB.X)
		xy := -float64(a.invMoment*j.armA.X*j.armA.Y) - float64(b.invMoment*j.armB.X*j.armB.Y)
		inverse := 1 / (float64(xx*yy) - float64(xy*xy))
		j.massX, j.massY = geom.V(yy, -xy).Scale(inverse), geom.V(-xy, xx).Scale(inverse)
		return true
	}
	j.axis = gap.Unit()
	j.invMass = inverseMass(a, b, j.armA.Cross(j.axis), j.armB.Cross(j.axis))
	j.mass = 1 / j.invMass
	switch j.kind {
	case pin:
		j.target.X = (j.Length - gap.Len()) * correction
	case slide:
		return j.prepareBounds(gap.Len(), dt, correction)
	default:
		j.prepareSpring(j.Length-gap.Len(), dt)
	}
	return true
}

func (j *Joint) prepareAngular(dt, correction float64) bool {
	j.invMass = j.a.invMoment + j.b.invMoment
	if j.invMass == 0 {
		return false
	}
	j.mass = 1 / j.invMass
	switch j.kind {
	case rotaryLimit:
		return j.prepareBounds(j.b.angle-j.a.angle, dt, correction)
	case rotarySpring:
		j.prepareSpring(j.a.angle-j.b.angle-j.Angle, dt)
	}
	return true
}

// prepareBounds sets the speeds that keep a distance or an angle within bounds, and reports whether any is ruled out.
func (j *Joint) prepareBounds(value, dt, correction float64) bool {
	j.slowest, j.fastest = math.Inf(-1), math.Inf(1)
	if j.Strict {
		j.slowest, j.fastest = (j.Min-value)/dt, (j.Max-value)/dt
		if j.kind == slide && j.Min == 0 { // a rope's ends may pass each other
			j.slowest = math.Inf(-1)
		}
	}
	switch {
	case value > j.Max:
		j.fastest = (j.Max - value) * correction
	case value < j.Min:
		j.slowest = (j.Min - value) * correction
	default:
		return j.Strict
	}
	return true
}

// prepareSpring applies a spring's force, and leaves its damping to the solver.
func (j *Joint) prepareSpring(compression, dt float64) {
	j.target.X, j.drag = 0, 1-geom.Exp(-j.Damping*dt/j.mass)
	j.impulse.X = float64(compression * j.Stiffness * dt)
	j.apply(j.impulse)
}

// followGroove moves armA to the point of the groove that is nearest to b's anchor.
func (j *Joint) followGroove() {
	line := j.grooveEnd.Sub(j.anchorA)
	j.axis = line.Unit().Rotate(j.a.Heading())
	along := j.b.position.Add(j.armB).Sub(j.a.position.Add(j.armA)).Dot(j.axis)
	switch {
	case along <= 0:
		j.stop, along = 1, 0
	case along >= line.Len():
		j.stop, along = -1, line.Len()
	default:
		j.stop = 0
	}
	j.armA = j.armA.Add(j.axis.Scale(along))
}

func (j *Joint) warmStart(ratio float64) {
	if j.kind != spring && j.kind != rotarySpring {
		j.impulse = j.impulse.Scale(ratio)
		j.apply(j.impulse)
	}
}

// relaxJoints makes one pass of the solver over the joints.
func relaxJoints(joints []*Joint) {
	for _, j := range joints {
		a, b := j.a, j.b
		switch j.kind {
		case pivot, groove:
			j.relaxPoint()
		case motor:
			j.twistTo(clamp(j.impulse.X+float64((a.spin-b.spin-j.Rate)*j.mass), -j.limit, j.limit))
		case rotaryLimit:
			speed := b.spin - a.spin
			if j.impulse.X != 0 || speed < j.slowest || speed > j.fastest {
				j.twistTo(j.boundedImpulse(speed))
			}
		case rotarySpring:
			j.twistTo(j.dampedImpulse(b.spin - a.spin))
		default:
			j.relaxAlongAxis()
		}
	}
}

// holdStrictLimits takes up what the passes have left of each strict rotary limit's error.
// It uses the bias velocities, which move bodies for one step and give them no momentum.
func (s *Space) holdStrictLimits(dt float64) {
	for range s.Iterations {
		settled := true
		for _, j := range s.working {
			if j.kind != rotaryLimit || !j.Strict || math.Abs(j.impulse.X) >= j.limit {
				continue
			}
			a, b := j.a, j.b
			speed := b.spin + b.biasSpin - a.spin - a.biasSpin
			excess := speed - clamp(speed, j.slowest, j.fastest)
			a.biasSpin += float64(excess * j.mass * a.invMoment)
			b.biasSpin -= float64(excess * j.mass * b.invMoment)
			settled = settled && math.Abs(excess)*dt < 1e-4
		}
		if settled {
			return
		}
	}
}

func (j *Joint) relaxPoint() {
	a, b := j.a, j.b
	lack := j.target.Sub(b.armVelocity(j.armB).Sub(a.armVelocity(j.armA)))
	total := j.impulse.Add(geom.V(j.massX.Dot(lack), j.massY.Dot(lack)))
	if j.kind == groove || j.limit <= math.MaxFloat64 {
		total = j.allowedPart(total)
	}
	change := total.Sub(j.impulse)
	j.impulse = total
	a.velocity = a.velocity.Sub(change.Scale(a.invMass))
	a.spin -= float64(j.armA.Cross(change) * a.invMoment)
	b.applyImpulse(change, j.armB.Cross(change))
}

// allowedPart returns as much of an impulse as a pivot or a groove can give.
func (j *Joint) allowedPart(impulse geom.Vec) geom.Vec {
	along := impulse.Dot(j.axis)
	if j.kind == groove && along*j.stop <= 0 { // only its ends push along it
		impulse = impulse.Sub(j.axis.Scale(along))
	}
	if square(impulse) > j.limit*j.limit {
		impulse = impulse.Unit().Scale(j.limit)
	}
	return impulse
}

func (j *Joint) relaxAlongAxis() {
	speed := j.b.armVelocity(j.armB).Sub(j.a.armVelocity(j.armA)).Dot(j.axis)
	var total float64
	switch j.kind {
	case pin:
		total = clamp(j.impulse.X+float64((j.target.X-speed)*j.mass), -j.limit, j.limit)
	case slide:
		total = j.boundedImpulse(speed)
	default:
		total = j.dampedImpulse(speed)
	}
	j.apply(geom.V(total-j.impulse.X, 0))
	j.impulse.X = total
}

// boundedImpulse returns the whole impulse that keeps a relative speed within what the joint allows.
func (j *Joint) boundedImpulse(speed float64) float64 {
	free := speed - float64(j.impulse.X*j.invMass)
	return clamp(float64((clamp(free, j.slowest, j.fastest)-free)*j.mass), -j.limit, j.limit)
}

// dampedImpulse returns a spring's whole impulse, with its damping of a relative speed.
func (j *Joint) dampedImpulse(speed float64) float64 {
	loss := float64((j.target.X - speed) * j.drag)
	j.target.X = speed + loss
	return j.impulse.X + float64(loss*j.mass)
}

// twistTo brings an angular joint's impulse to a new total.
func (j *Joint) twistTo(total float64) {
	j.twist(total - j.impulse.X)
	j.impulse.X = total
}

func (j *Joint) twist(impulse float64) {
	j.a.spin -= float64(impulse * j.a.invMoment)
	j.b.spin += float64(impulse * j.b.invMoment)
}

// apply gives an impulse to b, and the opposite to a.
func (j *Joint) apply(impulse geom.Vec) {
	if j.kind.angular() {
		j.twist(impulse.X)
		return
	}
	if j.kind != pivot && j.kind != groove {
		impulse = j.axis.Scale(impulse.X)
	}
	j.a.applyImpulseAt(impulse.Neg(), j.armA)
	j.b.applyImpulseAt(impulse, j.armB)
}
