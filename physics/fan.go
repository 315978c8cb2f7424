package physics

import "github.com/gymkhana/gymkhana/geom"

const (
	// fewShapes is the most shapes for which it does not pay to leave out those beyond the rays' reach.
	fewShapes = 32
	// fanShapes is the most shapes for which trying every ray on every shape beats searching the index.
	fanShapes = 128
	// fanLanes is the most rays that vector code casts at once.
	fanLanes = 8
)

// Fan casts many rays from one point. Where it can reach few shapes, it is many times faster
// than [Space.Cast], and it gives the same shapes and fractions. Make one with [NewFan].
type Fan struct {
	// Shapes holds nil, then each shape that the last Cast may have hit.
	Shapes []*Shape
	// Hits has the place in Shapes of what each ray hit, which is 0 for a miss.
	Hits []int
	// Fractions has the share of its length that each ray travelled.
	Fractions []float64

	turnX, turnY []float64 // like the two above, with room for whole vectors
}

// NewFan returns a fan whose ray i is turned from the ray that it is given by the unit vector turns[i].
func NewFan(turns []geom.Vec) *Fan {
	n, room := len(turns), len(turns)+fanLanes
	f := &Fan{Hits: make([]int, n, room), Fractions: make([]float64, n, room), turnX: make([]float64, n, room), turnY: make([]float64, n, room)}
	for i, turn := range turns {
		f.turnX[i], f.turnY[i] = turn.X, turn.Y
	}
	return f
}

// Direction returns where ray i points when the fan points along forward.
func (f *Fan) Direction(i int, forward geom.Vec) geom.Vec {
	return forward.Rotate(geom.V(f.turnX[i], f.turnY[i]))
}

// Cast casts the fan about a ray, and sets its fields.
func (f *Fan) Cast(s *Space, ray *Ray) {
	f.Shapes, f.Hits, f.Fractions = append(f.Shapes[:0], nil), f.Hits[:len(f.turnX)], f.Fractions[:len(f.turnX)]
	shapes := s.shapes.items
	if len(shapes) > fewShapes {
		shapes = s.candidates(geom.Rect{Min: ray.From, Max: ray.From}.Grow(ray.Length+ray.Radius+skin), ray.Filter)
	}
	if len(shapes) > fanShapes || ray.Length == 0 {
		f.search(s, *ray)
		return
	}
	targets := s.targets[:0]
	for _, shape := range shapes {
		if ray.notices(shape) && !ray.Filter.rejects(shape.Filter) {
			targets = shape.appendTargets(targets, ray.From, shape.radius+ray.Radius, len(f.Shapes))
			f.Shapes = append(f.Shapes, shape)
		}
	}
	s.targets = targets
	if f.castInBulk(ray, targets) {
		return
	}
	for i := range f.Hits {
		hit, distance := firstTarget(targets, f.Direction(i, ray.Direction), ray.Length)
		f.set(i, hit, distance/ray.Length)
	}
}

// search takes each ray through the space's index.
func (f *Fan) search(s *Space, ray Ray) {
	forward := ray.Direction
	for i := range f.Hits {
		ray.Direction = f.Direction(i, forward)
		shape, distance := s.first(&ray)
		if shape == nil {
			f.set(i, 0, 1)
		} else {
			f.set(i, len(f.Shapes), distance/ray.span())
			f.Shapes = append(f.Shapes, shape)
		}
	}
}

func (f *Fan) set(i, hit int, fraction float64) {
	f.Hits[i], f.Fractions[i] = hit, fraction
	if hit == 0 {
		f.Fractions[i] = 1
	}
}
