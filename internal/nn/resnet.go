package nn

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// ResidualBlocks is the number of blocks in each stack of ResNet.
const ResidualBlocks = 2

// resNet is IMPALA's trunk, as ML-Agents has it: three stacks, and then swish.
type resNet []resStack

// resStack is a convolution, max pooling and residual blocks. A block adds
// second(swish(first(swish(x)))) to x.
type resStack struct {
	opening *convolution
	blocks  [ResidualBlocks]struct{ first, second *convolution }
}

func (n *Net) addResNet(name string, from grid) (trunk, grid) {
	var stacks resNet
	for i, f := range ResNet.Filters() {
		s := resStack{opening: n.addConvolution(fmt.Sprint(name, ".conv.", i), from, f, kernel.Identity)}
		from = pooled(s.opening.to)
		for j := range s.blocks {
			block := fmt.Sprint(name, ".block.", i*ResidualBlocks+j)
			s.blocks[j].first = n.addConvolution(block+".conv.0", from, f, kernel.Swish)
			s.blocks[j].second = n.addConvolution(block+".conv.1", from, f, kernel.Identity)
		}
		stacks = append(stacks, s)
	}
	return stacks, from
}

type resNetPass []resStackPass

type resStackPass struct {
	opening convolutionPass
	pool    maxPool
	blocks  [ResidualBlocks]resBlockPass
	// The values after the opening convolution, the pooling and the blocks.
	opened, pooled, output kernel.Matrix
	// These hold one chunk: the gradients of opened and of the sum that the blocks
	// add to, and what a block works in.
	dOpened, dSum, inner, residual kernel.Matrix
}

type resBlockPass struct {
	first, second convolutionPass
	// in is swish(x), and middle the input of second. Neither has a grad.
	in, middle stage
}

func (stacks resNet) newPass(a *allocator, chunk chunking) trunkPass {
	passes := make(resNetPass, len(stacks))
	kept := chunk.kept(a)
	for i, s := range stacks {
		p := &passes[i]
		p.opening = s.opening.newPass(a, chunk)
		p.pool = newMaxPool(a, s.opening.to)
		large, small := p.pool.from.size(), p.pool.to.size()
		p.opened = a.dense(kept, large)
		p.pooled = a.dense(kept, small)
		p.output = a.dense(kept, small)
		p.dOpened = a.forTraining(a.dense, chunk.images, large)
		p.dSum = a.forTraining(a.dense, chunk.images, small)
		p.inner = a.forTraining(a.dense, chunk.images, small)
		p.residual = a.dense(chunk.images, small)
		for j, b := range s.blocks {
			p.blocks[j] = resBlockPass{
				first:  b.first.newPass(a, chunk),
				second: b.second.newPass(a, chunk),
				in:     stage{value: a.dense(kept, small), slope: a.forTraining(a.dense, kept, small)},
				middle: stage{value: a.dense(kept, small), slope: a.forTraining(a.dense, kept, small)},
			}
		}
	}
	return passes
}

func swish(x kernel.Matrix, out stage) {
	kernel.Copy(out.value, x)
	kernel.Activate(kernel.Swish, out.value, out.slope)
}

func (passes resNetPass) forward(w *workspace, first int, x kernel.Matrix, out stage) {
	for i := range passes {
		x = passes[i].forward(w, first, x)
	}
	swish(x, out)
}

func (p *resStackPass) forward(w *workspace, first int, x kernel.Matrix) kernel.Matrix {
	count := x.Rows
	opened := p.opened.Slice(first, count)
	sum := p.pooled.Slice(first, count)
	p.opening.forward(w, x, opened, kernel.Matrix{})
	for i := range count {
		p.pool.forward(opened.Row(i), sum.Row(i))
	}
	output := p.output.Slice(first, count)
	residual := p.residual.Slice(0, count)
	for i := range p.blocks {
		b := &p.blocks[i]
		in, middle := b.in.slice(first, count), b.middle.slice(first, count)
		swish(sum, in)
		b.first.forward(w, in.value, middle.value, middle.slope)
		b.second.forward(w, middle.value, residual, kernel.Matrix{})
		kernel.Add(output, sum, residual)
		sum = output
	}
	return output
}

func (passes resNetPass) backward(w *workspace, g gradient, first int, x, dOut kernel.Matrix) {
	count := x.Rows
	kernel.Copy(passes[len(passes)-1].dSum.Slice(0, count), dOut)
	for i := len(passes) - 1; i > 0; i-- {
		p, before := &passes[i], &passes[i-1]
		dOpened := p.backward(w, g, first, count)
		p.opening.accumulate(w, g, before.output.Slice(first, count), dOpened)
		p.opening.backward(w, dOpened, before.dSum.Slice(0, count), kernel.Matrix{})
	}
	passes[0].opening.accumulate(w, g, x, passes[0].backward(w, g, first, count))
}

// backward takes dSum through the blocks and the pooling, and returns the gradient of opened.
func (p *resStackPass) backward(w *workspace, g gradient, first, count int) kernel.Matrix {
	dSum := p.dSum.Slice(0, count)
	dMiddle := p.inner.Slice(0, count)
	dIn := p.residual.Slice(0, count)
	for i := range slices.Backward(p.blocks[:]) {
		b := &p.blocks[i]
		in, middle := b.in.slice(first, count), b.middle.slice(first, count)
		b.second.accumulate(w, g, middle.value, dSum)
		b.second.backward(w, dSum, dMiddle, middle.slope)
		b.first.accumulate(w, g, in.value, dMiddle)
		b.first.backward(w, dMiddle, dIn, in.slope)
		kernel.Add(dSum, dSum, dIn)
	}
	dOpened := p.dOpened.Slice(0, count)
	for i := range count {
		p.pool.backward(p.opened.Row(first+i), p.pooled.Row(first+i), dOpened.Row(i), dSum.Row(i))
	}
	return dOpened
}
