package policy

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Normalizer gives each observed number a mean of 0 and a deviation of 1, clipped to ±5.
type Normalizer struct {
	// Moments are those of all observations so far.
	Moments Moments
	// Mean and Scale follow from Moments: x becomes clip((x - Mean) * Scale, -5, 5).
	Mean, Scale []float32
}

// Moments sums up rows of numbers, column by column.
type Moments struct {
	Count int64
	// Squares is the sum of squared distances from Mean.
	Mean, Squares []float64
}

// NewNormalizer returns a normaliser that has seen nothing, and so only clips.
func NewNormalizer(size int) *Normalizer {
	n := &Normalizer{
		Moments: Moments{Mean: make([]float64, size), Squares: make([]float64, size)},
		Mean:    make([]float32, size), Scale: make([]float32, size),
	}
	n.refresh()
	return n
}

// RestoreNormalizer returns the normaliser that has seen m, or false if no observations could give m.
func RestoreNormalizer(m Moments) (*Normalizer, bool) {
	n := NewNormalizer(len(m.Mean))
	n.Moments = m
	n.refresh()
	return n, m.Count >= 0 && m.Count != math.MaxInt64 && kernel.Finite(n.Mean) && kernel.Finite(n.Scale)
}

// Apply normalises rows of src into dst, which may be src.
func (n *Normalizer) Apply(dst, src []float32) { kernel.Normalize(dst, src, n.Mean, n.Scale) }

// Set makes m the moments of rows of the given size.
func (m *Moments) Set(rows []float32, size int) {
	m.Count = int64(len(rows) / size)
	m.Mean = buffer.Zeros(m.Mean, size)
	m.Squares = buffer.Zeros(m.Squares, size)
	sums, squares := m.Mean, m.Squares[:len(m.Mean)]
	if m.Count == 0 {
		return
	}
	// Measuring from the first row keeps a small spread around a huge mean.
	first := rows[:len(sums)]
	for at := 0; at < len(rows); at += size {
		for i, x := range rows[at:][:len(sums)] {
			d := float64(x) - float64(first[i])
			sums[i] += d
			squares[i] += d * d
		}
	}
	for i, sum := range sums {
		m.Mean[i] = float64(first[i]) + sum/float64(m.Count)
		m.Squares[i] = max(squares[i]-sum*sum/float64(m.Count), 0)
	}
}

// Add takes more observations into account.
func (n *Normalizer) Add(more *Moments) {
	if more.Count == 0 {
		return
	}
	m := &n.Moments
	share := float64(more.Count) / float64(m.Count+more.Count)
	for i := range m.Mean {
		d := more.Mean[i] - m.Mean[i]
		m.Mean[i] += d * share
		m.Squares[i] += more.Squares[i] + d*d*share*float64(m.Count)
	}
	m.Count += more.Count
	n.refresh()
}

func (n *Normalizer) refresh() {
	m := &n.Moments
	for i := range m.Mean {
		n.Mean[i] = float32(m.Mean[i])
		// One imagined observation of variance 1 keeps a constant input from dividing by zero.
		n.Scale[i] = float32(math.Sqrt(float64(m.Count+1) / (m.Squares[i] + 1)))
	}
}

func (n *Normalizer) clone() *Normalizer {
	m := n.Moments
	return &Normalizer{Moments{m.Count, slices.Clone(m.Mean), slices.Clone(m.Squares)}, slices.Clone(n.Mean), slices.Clone(n.Scale)}
}
