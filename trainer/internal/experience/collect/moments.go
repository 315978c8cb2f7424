package collect

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/sensors"
)

// imageStride thins out observations with images, whose moments would
// otherwise cost as much as running the network. It is prime, so that it does
// not keep meeting the same few worlds.
const imageStride = 37

// Span is a range of the values of an observation.
type Span struct{ From, To int }

func entitySpans(layout *agents.Layout) (spans []Span) {
	offset := 0
	for _, s := range layout.Sensors {
		if s.Kind == sensors.EntityList {
			spans = append(spans, Span{offset, offset + s.Size()})
		}
		offset += s.Size()
	}
	return spans
}

// Measure sets m to the moments that a normaliser should take from the rollout.
func (r *Rollout) Measure(m *policy.Moments) {
	rows := r.Observations
	if len(r.Images) > 0 {
		r.sample = r.sample[:0]
		for row := len(r.Rows) - 1; row >= 0; row -= imageStride {
			r.sample = r.AppendObservation(r.sample, int32(row))
		}
		rows = r.sample
	}
	m.Set(rows, r.Shape.Observation)
	// A mean of 0 and a variance of 1 leave entities as they are, so that absent ones stay zero.
	for _, span := range r.Entities {
		for i := span.From; i < span.To; i++ {
			m.Mean[i], m.Squares[i] = 0, float64(m.Count)
		}
	}
}
