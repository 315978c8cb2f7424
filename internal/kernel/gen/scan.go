package main

import "fmt"

// bytesToFloats turns args.vectors vectors' worth of bytes into floats from 0 to 1.
// A fused product with 1/255 in two parts gives the same bits as a division, and sooner.
func bytesToFloats(m machine) {
	const (
		dst, src, count       gpr = 1, 2, 3
		x, y, high, low, most vec = 0, 1, 2, 3, 4
		coarse                    = float32(1. / 255)
	)
	m.constant(high, coarse, count)
	m.constant(low, float32(1./255-float64(coarse)), count)
	m.constant(most, 255, count)
	m.get(dst, "dst")
	m.get(src, "src")
	m.get(count, "vectors")
	m.label("vector")
	m.loadBytes(x, address{base: src})
	if m.target().fused {
		m.binary(mul, y, x, low)
		m.fma(y, x, high, y)
	} else {
		m.binary(div, y, x, most)
	}
	m.store(address{base: dst}, y, false)
	m.addConst(src, m.target().lanes)
	m.addConst(dst, m.target().bytes())
	m.countDown(count, "vector")
}

// finite adds up zero times each of args.count floats, into four lanes. The sum is zero unless a float is not finite.
func finite(m machine) {
	const (
		src, count, temp gpr = 1, 2, 3
		x, zero          vec = 4, 5
	)
	t := m.target()
	for v := range zero + 1 {
		m.zero(v)
	}
	m.get(src, "src")
	m.get(count, "count")
	for _, vectors := range []int{4, 1} {
		again, after := fmt.Sprint("vectors", vectors), fmt.Sprint("after", vectors)
		m.label(again)
		m.jumpIfBelow(count, vectors*t.lanes, after)
		for v := range vectors {
			m.load(x, address{base: src, offset: v * t.bytes()}, false)
			m.fma(vec(v), x, zero, vec(v))
		}
		m.addConst(src, vectors*t.bytes())
		m.addConst(count, -vectors*t.lanes)
		m.jump(again)
		m.label(after)
	}
	m.jumpIfZero(count, "reduce")
	m.setTail(count, temp)
	m.load(x, address{base: src}, true)
	m.fma(3, x, zero, 3)
	m.label("reduce")
	m.binary(add, 0, 0, 1)
	m.binary(add, 2, 2, 3)
	m.binary(add, 0, 0, 2)
	m.sumQuads(0, x)
	m.pointTo(src, "sums")
	for lane := range 4 {
		m.storeLane(src, 0, lane)
		m.addConst(src, 4)
	}
}

// prefetch asks for args.lines cache lines.
func prefetch(m machine) {
	const src, lines gpr = 1, 2
	m.get(src, "src")
	m.get(lines, "lines")
	m.label("line")
	m.prefetch(src)
	m.addConst(src, 64)
	m.countDown(lines, "line")
}
