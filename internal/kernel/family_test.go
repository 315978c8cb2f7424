package kernel

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// eachFamily runs test on every family that the CPU has.
func eachFamily[T interface{ Run(string, func(T)) bool }](t T, test func(T, *rand.Rand)) {
	defer func(chosen family) { active = chosen }(active)
	for _, active = range families() {
		t.Run(active.name, func(t T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// sentinel is a NaN, so that it also spoils any sum that reads it.
const sentinel = 0x7fc12345

// guarded is a random matrix at an odd address, with sentinels around each row.
type guarded struct {
	Matrix
	all []float32
}

func newGuarded(r *rand.Rand, rows, cols int) guarded {
	before, stride := 20+r.IntN(16), cols+r.IntN(3)
	all := make([]float32, before+rows*stride+20)
	for i := range all {
		all[i] = math.Float32frombits(sentinel)
	}
	m := Matrix{all[before:][:(rows-1)*stride+cols], rows, cols, stride}
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = 2*r.Float32() - 1
		}
	}
	return guarded{m, all}
}

func (g guarded) clone() Matrix {
	m := Dense(make([]float32, g.Rows*g.Cols), g.Rows, g.Cols)
	for i := range g.Rows {
		copy(m.Row(i), g.Row(i))
	}
	return m
}

// expect checks every element against want, and that the sentinels are intact.
func (g guarded) expect(t *testing.T, tolerance float64, want func(i, j int) float64) {
	t.Helper()
	for i := range g.Rows {
		for j, got := range g.Row(i) {
			if w := want(i, j); !(math.Abs(float64(got)-w) <= tolerance*max(1, math.Abs(w))) {
				t.Fatalf("%dx%d: element (%d, %d) is %v, want %v", g.Rows, g.Cols, i, j, got, w)
			}
		}
	}
	intact := 0
	for _, x := range g.all {
		if math.Float32bits(x) == sentinel {
			intact++
		}
	}
	if intact != len(g.all)-g.Rows*g.Cols {
		t.Fatalf("%dx%d: a sentinel was overwritten", g.Rows, g.Cols)
	}
}

func (m Matrix) at(i, j int) float64 { return float64(m.Data[i*m.Stride+j]) }

func TestChoosingAFamily(t *testing.T) {
	for _, want := range families() {
		if got, err := choose(" " + strings.ToUpper(want.name)); err != nil || got != want {
			t.Errorf("forcing %s gave %s, %v", want.name, got.name, err)
		}
	}
	if got, err := choose(""); err != nil || got != families()[0] {
		t.Errorf("the default is %s, %v", got.name, err)
	}
	got, err := choose("sse9")
	if got != families()[0] || err == nil || !strings.Contains(err.Error(), `"sse9"`) || !strings.Contains(err.Error(), "portable") {
		t.Errorf("an unknown name gave %s, %v", got.name, err)
	}
}
