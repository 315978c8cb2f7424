package main

import "fmt"

// A tile has one integer register for each row of A, and these.
const (
	maxTileRows     = 8
	rOffset     gpr = maxTileRows + iota
	rStep
	rB
	rStride
	rCount
)

// tile is a block of C whose sums stay in registers for the whole depth.
type tile struct {
	machine
	rows, vectors int
	partial       bool // the last vector is the tail
}

// tiles emits every shape of tile.
func tiles(s *stubs) {
	var cases []string
	for i, height := range s.m.target().heights {
		vectors := i + 1
		for rows := 1; rows <= height; rows++ {
			for partial, suffix := range []string{"", "Partial"} {
				shape := tile{machine: s.m, rows: rows, vectors: vectors, partial: partial == 1}
				name := s.function(fmt.Sprintf("Tile%dx%d%s", rows, vectors, suffix), "tileArgs", shape.emit)
				key := fmt.Sprintf("%d*keyVector + %d*keyRow + %d", vectors, rows, partial)
				cases = append(cases, dispatchCase(key, name))
			}
		}
	}
	s.dispatcher("Tile", "int", "tileArgs", cases)
}

func (t tile) sums(row, v int) vec { return vec(row*t.vectors + v) }
func (t tile) spare(n int) vec     { return vec(t.rows*t.vectors + n) }
func (t tile) isTail(v int) bool   { return t.partial && v == t.vectors-1 }
func (t tile) at(v int) address    { return address{base: rB, offset: v * t.target().bytes()} }

// emit computes args.tiles tiles, one below another.
func (t tile) emit() {
	if t.partial {
		t.get(rCount, "tail")
		t.setTail(rCount, rB)
	}
	t.label("tile")
	t.get(rB, "start")
	t.jumpIfZero(rB, "zero")
	t.walk("start", func(sum vec, v int) { t.load(sum, t.at(v), t.isTail(v)) })
	t.jump("multiply")
	t.label("zero")
	for v := range t.spare(0) {
		t.zero(v)
	}

	t.label("multiply")
	t.get(rB, "b")
	t.get(rStride, "bStride")
	t.get(rCount, "depth")
	t.get(rStep, "rowIndex")
	t.jumpIfZero(rStep, "strided")
	t.gathered()
	t.jump("scale")
	t.label("strided")
	t.strided()

	t.label("scale")
	t.get(rB, "scale")
	t.jumpIfZero(rB, "rectify")
	factor, gain, limit := t.spare(0), t.spare(1), t.spare(2)
	t.broadcastField(gain, "gain")
	t.broadcastField(limit, "limit")
	t.walk("scale", func(sum vec, v int) {
		t.load(factor, t.at(v), t.isTail(v))
		t.binary(mul, factor, factor, gain)
		t.binary(minimum, factor, factor, limit)
		t.binary(mul, sum, sum, factor)
	})
	t.label("rectify")
	t.get(rB, "rectify")
	t.jumpIfZero(rB, "store")
	t.zero(t.spare(0))
	for sum := range t.spare(0) {
		t.binary(maximum, sum, sum, t.spare(0))
	}
	t.label("store")
	t.get(rB, "c")
	t.walk("c", func(sum vec, v int) { t.store(t.at(v), sum, t.isTail(v)) })

	t.get(rCount, "tiles")
	t.addConst(rCount, -1)
	t.put("tiles", rCount)
	t.jumpIfZero(rCount, "bottom")
	t.jump("tile")
	t.label("bottom")
	if t.vectors == len(t.target().heights) && !t.partial {
		t.nextPanel()
	}
	for _, field := range []string{"a", "rowIndex", "c", "start", "scale"} {
		t.put(field, rCount)
	}
}

// nextPanel starts again from the top, one panel to the right, if args.morePanels says so.
func (t tile) nextPanel() {
	t.get(rCount, "morePanels")
	t.jumpIfZero(rCount, "done")
	t.addConst(rCount, -1)
	t.put("morePanels", rCount)
	for _, field := range []string{"a", "rowIndex", "b", "c", "start", "scale", "tiles"} {
		t.get(rB, field)
		t.get(rStep, field+"Next")
		t.sum(rB, rB, rStep)
		t.put(field, rB)
	}
	t.jump("tile")
	t.label("done")
}

// walk visits the tile's place in the matrix that rB points to, and moves field past it.
func (t tile) walk(field string, visit func(sum vec, v int)) {
	t.get(rStride, field+"Stride")
	for row := range t.rows {
		for v := range t.vectors {
			visit(t.sums(row, v), v)
		}
		t.sum(rB, rB, rStride)
	}
	t.put(field, rB)
}

func rowOfA(row int) gpr { return gpr(1 + row) }

// strided multiplies by an A whose rows and columns are evenly spaced.
func (t tile) strided() {
	t.get(rowOfA(0), "a")
	t.get(rStep, "rowStride")
	for row := 1; row < t.rows; row++ {
		t.addFloats(rowOfA(row), rowOfA(row-1), rStep)
	}
	t.addFloats(rOffset, rowOfA(t.rows-1), rStep)
	t.put("a", rOffset)
	t.set(rOffset, 0)
	t.get(rStep, "colStride")
	t.loop("stridedStep", func(first vec) {
		t.step(first)
		t.sum(rOffset, rOffset, rStep)
	})
}

// gathered multiplies by an A whose rows and columns are listed.
func (t tile) gathered() {
	t.get(rOffset, "a")
	for row := range t.rows {
		t.loadInt32(rowOfA(row), rStep, 4*row)
		t.addFloats(rowOfA(row), rOffset, rowOfA(row))
	}
	t.addConst(rStep, 4*t.rows)
	t.put("rowIndex", rStep)
	t.get(rStep, "colIndex")
	t.loop("gatheredStep", func(first vec) {
		t.loadInt32(rOffset, rStep, 0)
		t.step(first)
		t.addConst(rStep, 4)
	})
}

// loop repeats a step rCount times. A product of pairs takes so long that the sums of
// a tile one vector wide would wait for it, so every other step goes to a second set.
func (t tile) loop(name string, step func(first vec)) {
	_, paired := t.machine.(pairs)
	if !paired || t.vectors > 1 {
		t.label(name)
		step(0)
		t.countDown(rCount, name)
		return
	}
	second := t.spare(2)
	for sum := range t.spare(0) {
		t.zero(second + sum)
	}
	t.label(name)
	step(0)
	t.addConst(rCount, -1)
	t.jumpIfZero(rCount, name+"Done")
	step(second)
	t.countDown(rCount, name)
	t.label(name + "Done")
	for sum := range t.spare(0) {
		t.binary(add, sum, sum, second+sum)
	}
}

// step adds the outer product of one column of A and one row of B to the sums that start at first.
func (t tile) step(first vec) {
	for v := range t.vectors {
		t.load(t.spare(v), t.at(v), t.isTail(v))
	}
	scalar := t.spare(t.vectors)
	for row := range t.rows {
		t.loadScalar(scalar, rowOfA(row), rOffset)
		for v := range t.vectors {
			t.addScaled(first+t.sums(row, v), t.spare(v), scalar)
		}
	}
	t.sum(rB, rB, rStride)
}
