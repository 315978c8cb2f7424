package main

// dots computes, for args.groups groups of four rows of A, the dot product of
// each with each of args.outputs rows of B.
func dots(m machine) {
	const (
		a0, b, offset, count, outputs, c, stride, out, bias gpr = 1, 5, 6, 7, 8, 9, 10, 11, 12
		x, w                                                vec = 4, 5
	)
	t := m.target()
	step := func(partial bool) {
		m.load(w, address{base: b, index: offset}, partial)
		for row := range 4 {
			m.load(x, address{base: a0 + gpr(row), index: offset}, partial)
			m.fma(vec(row), x, w, vec(row))
		}
	}
	// fold leaves in d the pairwise sums of d's lanes, interleaved with those of e's.
	fold := func(d, e vec) {
		m.binary(zipLow, x, d, e)
		m.binary(zipHigh, d, d, e)
		m.binary(add, d, d, x)
	}
	m.get(count, "tail")
	m.setTail(count, offset)

	m.label("group")
	m.get(a0, "a")
	m.get(stride, "aStride")
	for row := range gpr(4) {
		m.sum(a0+row+1, a0+row, stride)
	}
	m.put("a", a0+4)
	m.get(b, "b")
	m.get(c, "c")
	m.get(bias, "bias")
	m.get(outputs, "outputs")

	m.label("output")
	for row := range vec(4) {
		m.zero(row)
	}
	m.set(offset, 0)
	m.get(count, "vectors")
	m.jumpIfZero(count, "rest")
	m.label("vector")
	step(false)
	m.addConst(offset, t.bytes())
	m.countDown(count, "vector")
	m.label("rest")
	m.get(count, "tail")
	m.jumpIfZero(count, "reduce")
	step(true)

	m.label("reduce")
	fold(0, 2)
	fold(1, 3)
	fold(0, 1)
	m.sumQuads(0, x)
	m.set(offset, 0)
	m.loadScalar(w, bias, offset)
	m.constant(x, 1, out)
	m.addScaled(0, x, w)
	m.get(stride, "cStride")
	m.sum(out, c, offset)
	for row := range 4 {
		m.storeLane(out, 0, row)
		m.sum(out, out, stride)
	}
	m.addConst(c, 4)
	m.addConst(bias, 4)
	m.get(count, "bStride")
	m.sum(b, b, count)
	m.countDown(outputs, "output")

	m.get(c, "c")
	m.addFloats(c, c, stride) // four rows down
	m.put("c", c)
	m.get(count, "groups")
	m.addConst(count, -1)
	m.put("groups", count)
	m.jumpIfZero(count, "done")
	m.jump("group")
	m.label("done")
	m.put("a", count)
	m.put("c", count)
}

// transpose turns a strip of rows, as many as a vector has lanes, into columns,
// args.quads times four columns at a time.
func transpose(m machine) {
	const src, stride, dst, count, quadOffset gpr = 1, 5, 6, 7, 8
	quads := m.target().lanes / 4
	m.get(src, "src")
	m.get(stride, "srcStride")
	for row := range gpr(3) {
		m.sum(src+row+1, src+row, stride)
	}
	m.set(quadOffset, 0)
	for quad := range gpr(quads - 1) {
		m.addFloats(quadOffset+quad+1, quadOffset+quad, stride) // four rows down
	}
	m.get(dst, "dst")
	m.get(stride, "dstStride")
	m.get(count, "quads")
	m.label("quad")
	for row := range 4 {
		for quad := range quads {
			m.loadQuad(vec(row), quad, address{base: src + gpr(row), index: quadOffset + gpr(quad)})
		}
		m.addConst(src+gpr(row), 16)
	}
	// Two perfect shuffles transpose four groups of four.
	for _, from := range []vec{0, 4} {
		for i := range vec(4) {
			m.binary(zipLow+binaryOp(i%2), 4-from+i, from+i/2, from+i/2+2)
		}
	}
	for row := range vec(4) {
		m.store(address{base: dst}, row, false)
		m.sum(dst, dst, stride)
	}
	m.countDown(count, "quad")
}
