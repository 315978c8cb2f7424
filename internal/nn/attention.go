package nn

import "github.com/gymkhana/gymkhana/internal/kernel"

// chunkRows is about how many rows, present or not, go through the embedding at
// a time. That many stay in cache from one layer to the next.
const chunkRows = 512

// scoreRange is how far a score may fall below the best. Weights stop there, and
// so keep clear of denormals.
const scoreRange = 30

// attentionPass runs an entities encoder. Its matrices have a row for each
// present entity. Those that the backward pass reads hold the whole batch, and
// the others one chunk.
type attentionPass struct {
	*entities
	chunk    int // inputs in a chunk
	training bool
	// The rows of input i are those from starts[i] to starts[i+1]. For inference,
	// each chunk starts again at row 0.
	starts      []int32
	rowFeatures kernel.Matrix
	embedded    [2]stage
	weights     stage // the softmax, and the gradient of the scores
}

func (e *entities) newPass(a *allocator, inputs int) encoderPass {
	p := &attentionPass{entities: e, chunk: max(1, chunkRows/e.rows), training: a.training}
	chunk := min(p.chunk, inputs) * e.rows
	kept := chunk
	if a.training {
		kept = inputs * e.rows
	}
	if a.take(inputs+1, 1) {
		p.starts = make([]int32, inputs+1)
	}
	p.rowFeatures = a.dense(kept, e.embed[0].in)
	for i := range p.embedded {
		p.embedded[i] = stage{
			value: a.dense(kept, e.Width),
			slope: a.forTraining(a.dense, kept, e.Width),
			grad:  a.forTraining(a.dense, chunk, e.Width),
		}
	}
	p.weights = stage{value: a.dense(kept, e.Heads), grad: a.forTraining(a.dense, chunk, e.Heads)}
	return p
}

// span returns the rows of inputs [from, to).
func (p *attentionPass) span(from, to int) (first, count int) {
	return int(p.starts[from]), int(p.starts[to] - p.starts[from])
}

func (p *attentionPass) forward(w *workspace, x, y kernel.Matrix) {
	for from := 0; from < x.Rows; from += p.chunk {
		to := min(from+p.chunk, x.Rows)
		if !p.training {
			p.starts[from] = 0
		}
		for i := from; i < to; i++ {
			present := p.writeFeatures(p.rowFeatures.Slice(int(p.starts[i]), p.rows), x.Row(i))
			p.starts[i+1] = p.starts[i] + int32(present)
		}
		first, count := p.span(from, to)
		in := p.rowFeatures.Slice(first, count)
		for l, d := range p.embed {
			out := p.embedded[l].value.Slice(first, count)
			d.forward(w, in, out, p.embedded[l].slope.Slice(first, count))
			in = out
		}
		p.score.forward(w, in, p.weights.value.Slice(first, count), kernel.Matrix{})
		p.softmax(from, to)
		for i := from; i < to; i++ {
			p.pool(i, y.Row(i))
			copy(y.Row(i)[p.Heads*p.Width:], x.Row(i))
		}
	}
}

// weightsOf returns the weights of inputs [from, to): Heads for each row.
func (p *attentionPass) weightsOf(from, to int) []float32 {
	return p.weights.value.Data[int(p.starts[from])*p.Heads : int(p.starts[to])*p.Heads]
}

// softmax turns the scores of inputs [from, to) into weights.
func (p *attentionPass) softmax(from, to int) {
	heads := p.Heads
	for i := from; i < to; i++ {
		s := p.weightsOf(i, i+1)
		for head := range min(heads, len(s)) {
			least := -s[head] // a chain of min is shorter than one of max
			for j := head + heads; j < len(s); j += heads {
				least = min(least, -s[j])
			}
			for j := head; j < len(s); j += heads {
				s[j] += least
				if s[j] < -scoreRange {
					s[j] = -scoreRange
				}
			}
		}
	}
	all := p.weightsOf(from, to)
	kernel.Exp(all, all)
	for i := from; i < to; i++ {
		s := p.weightsOf(i, i+1)
		for head := range min(heads, len(s)) {
			var sum float32
			for j := head; j < len(s); j += heads {
				sum += s[j]
			}
			scale := 1 / sum
			for j := head; j < len(s); j += heads {
				s[j] *= scale
			}
		}
	}
}

// pool starts y with each head's weighted mean of input i's embeddings.
func (p *attentionPass) pool(i int, y []float32) {
	first, count := p.span(i, i+1)
	means := kernel.Dense(y, p.Heads, p.Width)
	if count == 0 {
		clear(means.Data)
		return
	}
	product := kernel.Product{
		A: p.weights.value.Slice(first, count).View().T(),
		B: p.embedded[1].value.Slice(first, count).Panels(),
		C: means,
	}
	product.Run()
}

func (p *attentionPass) backward(w *workspace, g gradient, x, dy kernel.Matrix) {
	if !g.add {
		for _, d := range []*dense{p.embed[0], p.embed[1], p.score} {
			clear(d.weights(g.data).Data)
			clear(d.bias(g.data))
		}
		g.add = true
	}
	for from := 0; from < x.Rows; from += p.chunk {
		to := min(from+p.chunk, x.Rows)
		first, count := p.span(from, to)
		if count == 0 {
			continue
		}
		for i := from; i < to; i++ {
			p.poolBackward(i, first, kernel.Dense(dy.Row(i), p.Heads, p.Width))
		}
		inner, outer := &p.embedded[0], &p.embedded[1]
		dScores := p.weights.grad.Slice(0, count)
		dInner := inner.grad.Slice(0, count)
		dOuter := outer.grad.Slice(0, count)
		p.score.accumulate(w, g, outer.value.Slice(first, count), dScores)
		join := kernel.Product{A: dScores.View(), B: w.transposed(p.score), C: dOuter, Add: true, Scale: outer.slope.Slice(first, count)}
		join.Run()
		p.embed[1].accumulate(w, g, inner.value.Slice(first, count), dOuter)
		p.embed[1].backward(w, dOuter, stage{grad: dInner, slope: inner.slope.Slice(first, count)})
		p.embed[0].accumulate(w, g, p.rowFeatures.Slice(first, count), dInner)
	}
}

// poolBackward takes the gradient of input i's means back to its embeddings and its
// scores, in a chunk that starts at row chunkStart.
func (p *attentionPass) poolBackward(i, chunkStart int, dMeans kernel.Matrix) {
	first, count := p.span(i, i+1)
	if count == 0 {
		return
	}
	dScores := p.weights.grad.Slice(first-chunkStart, count)
	kernel.Dots(dScores, p.embedded[1].value.Slice(first, count), dMeans, nil)
	product := kernel.Product{
		A: p.weights.value.Slice(first, count).View(),
		B: dMeans.Panels(),
		C: p.embedded[1].grad.Slice(first-chunkStart, count),
	}
	product.Run()
	weights, heads := p.weightsOf(i, i+1), p.Heads
	d := dScores.Data[:len(weights)]
	for head := range heads {
		var mean float32
		for j := head; j < len(d); j += heads {
			mean += weights[j] * d[j]
		}
		for j := head; j < len(d); j += heads {
			d[j] = weights[j] * (d[j] - mean)
		}
	}
}
