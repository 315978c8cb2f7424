package nn

import (
	"fmt"
	"math"
	"testing"
	"time"
)

func mlp(inputs, hidden, outputs int) Spec {
	return Spec{Inputs: vectors(inputs), Hidden: hidden, Layers: 2, Outputs: outputs}
}

func imageSpec(encoder Encoder, shape ...int) Spec {
	return Spec{Inputs: []Input{{Kind: Image, Shape: shape, Encoder: encoder}}, Hidden: 128, Outputs: 6}
}

var (
	frames       = []int{4, 84, 84}
	natureSpec   = Spec{Inputs: []Input{{Kind: Image, Shape: frames, Encoder: NatureCNN}}, Hidden: 512, Outputs: 6}
	simpleSpec   = Spec{Inputs: []Input{{Kind: Image, Shape: frames}}, Hidden: 128, Outputs: 6}
	entitiesSpec = Spec{Inputs: []Input{observerInput}, Hidden: 128, Layers: 2, Outputs: 6}
)

// multiplies counts the multiply-adds for one row: those of the forward pass, and
// those of the backward pass, which takes no gradient of the input.
func (n *Net) multiplies() (forward, backward int) {
	uses := map[*dense]int{}
	switch e := n.encoders[0].encoder.(type) {
	case *image:
		layers, _ := e.trunk.(convNet)
		stacks, _ := e.trunk.(resNet)
		for _, s := range stacks {
			layers = append(layers, s.opening)
			for _, b := range s.blocks {
				layers = append(layers, b.first, b.second)
			}
		}
		for _, c := range layers {
			uses[c.dense] = c.to.pixels()
		}
	case *entities:
		uses[e.embed[0]], uses[e.embed[1]], uses[e.score] = 12, 12, 12
	}
	for i, d := range n.layers {
		count := max(uses[d], 1) * d.in * d.out
		forward += count
		backward += count * min(i+1, 2)
	}
	return forward, backward
}

// measure also reports the fastest run, which other work on the machine disturbs least.
func measure(b *testing.B, multiplies int, run func()) {
	best := time.Duration(math.MaxInt64)
	for b.Loop() {
		start := time.Now()
		run()
		best = min(best, time.Since(start))
	}
	b.ReportMetric(float64(best), "best-ns")
	if multiplies > 0 {
		b.ReportMetric(2*float64(multiplies)/float64(best), "best-GFLOP/s")
	}
}

func benchmarkTraining(b *testing.B, name string, spec Spec, steps, batch int) {
	b.Run(fmt.Sprintf("%s/rows=%d", name, steps*batch), func(b *testing.B) {
		f := newFixture(b, spec, steps, batch).forTraining()
		grad := make([]float32, f.Size())
		forward, backward := f.multiplies()
		measure(b, (forward+backward)*steps*batch, func() {
			f.pass.ForwardSequence(f.w, f.x, steps, batch, nil)
			f.pass.Backward(f.w, f.dOut, grad, false)
		})
	})
}

func BenchmarkTraining(b *testing.B) {
	for _, rows := range []int{128, 256} {
		for _, inputs := range []int{4, 62} {
			benchmarkTraining(b, fmt.Sprintf("reference/actor%d", inputs), mlp(inputs, 128, 5), 1, rows)
			benchmarkTraining(b, fmt.Sprintf("reference/critic%d", inputs), mlp(inputs, 128, 1), 1, rows)
		}
	}
	for _, hidden := range []int{32, 100, 256, 512} {
		for _, inputs := range []int{3, 62, 3000} {
			benchmarkTraining(b, fmt.Sprintf("dense/%dx%d", inputs, hidden), mlp(inputs, hidden, 5), 1, 128)
		}
	}
	normalized := mlp(62, 128, 5)
	normalized.LayerNorm = true
	benchmarkTraining(b, "layernorm", normalized, 1, 128)
	recurrent := mlp(62, 128, 5)
	recurrent.Memory = 128
	benchmarkTraining(b, "lstm/64", recurrent, 16, 8)
	benchmarkTraining(b, "entities", entitiesSpec, 1, 128)
	for _, rows := range []int{8, 16, 32} {
		benchmarkTraining(b, "image/nature", natureSpec, 1, rows)
		benchmarkTraining(b, "image/simple", simpleSpec, 1, rows)
		benchmarkTraining(b, "image/resnet", imageSpec(ResNet, 3, 84, 84), 1, rows)
	}
	for _, encoder := range []Encoder{Match3, FullyConnected, Board} {
		benchmarkTraining(b, "grid/"+string(encoder), imageSpec(encoder, 6, 9, 9), 1, 128)
	}
}

func BenchmarkInference(b *testing.B) {
	for _, c := range []struct {
		name string
		spec Spec
	}{{"reference", mlp(62, 128, 5)}, {"entities", entitiesSpec}, {"nature", natureSpec}, {"simple", simpleSpec}} {
		for _, rows := range []int{1, 16, 32} {
			b.Run(fmt.Sprintf("%s/rows=%d", c.name, rows), func(b *testing.B) {
				f := newFixture(b, c.spec, 1, rows)
				pass := f.NewPass(rows, false)
				forward, _ := f.multiplies()
				measure(b, forward*rows, func() { pass.Forward(f.w, f.x, rows) })
			})
		}
	}
}

func BenchmarkAdam(b *testing.B) {
	for _, c := range []struct {
		name   string
		spec   Spec
		shards int
	}{{"reference", mlp(62, 128, 5), 8}, {"nature", natureSpec, 2}} {
		b.Run(c.name, func(b *testing.B) {
			f := newFixture(b, c.spec, 1, 2).forTraining()
			grads := make([][]float32, c.shards)
			f.forward()
			for i := range grads {
				grads[i] = make([]float32, f.Size())
				f.pass.Backward(f.w, f.dOut, grads[i], false)
			}
			opt := NewAdam(f.w)
			measure(b, 0, func() { opt.stepAll(1e-6, grads) })
		})
	}
}

func (a *Adam) stepAll(learningRate float64, grads [][]float32) {
	a.Begin(learningRate)
	for part := range a.Parts() {
		a.Apply(part, grads)
	}
}
