package main

import "math"

// The operands of an elementwise kernel.
const a, b, c, d, e = 0, 1, 2, 3, 4

// Adding roundingShift to a float leaves its nearest integer in the low bits.
const roundingShift = 3 << 22

// series holds the terms of the minimax polynomial for 2^x on [-1/2, 1/2] that
// is exact at 0. Its relative error is about 1e-7.
var series = []float32{1, 0.693146978, 0.240222421, 0.0555073374, 0.00967151265, 0.00132647271}

func (l *loop) terms(scale float32) []value {
	var terms []value
	for _, term := range series {
		terms = append(terms, l.constant(term*scale))
	}
	return terms
}

func (l *loop) polynomial(p, x value, terms []value) {
	last := len(terms) - 1
	l.fma(p, x, terms[last], terms[last-1])
	for i := last - 2; i >= 0; i-- {
		l.fma(p, p, x, terms[i])
	}
}

// logistic loads the constants for 1/(1 + e^(-gain*z)). The function it returns
// loads z from a into v[0], no lower than where the curve saturates, and leaves
// the curve in v[1]. It works in v[2] and v[3].
func (l *loop) logistic(gain float32) (one value, curve func(v []value)) {
	const saturation = 30 // keeps gradients clear of denormals
	low, high := l.constant(-saturation/gain), l.constant(saturation/gain)
	slope, shift := l.constant(-gain*math.Log2E), l.constant(roundingShift+127)
	terms := l.terms(1)
	return terms[0], func(v []value) {
		z, p, power, rest := v[0], v[1], v[2], v[3]
		l.load(z, a)
		l.do(maximum, z, z, low)
		l.do(minimum, p, z, high)
		l.fma(power, p, slope, shift)
		l.do(sub, rest, shift, power)
		l.fma(rest, p, slope, rest)
		l.unary(l.m.toExponent, power, power)
		l.polynomial(p, rest, terms)
		l.fma(p, p, power, terms[0])
		l.do(div, p, terms[0], p)
	}
}

// operandsFor counts the operands of an activation.
func operandsFor(slope bool) int {
	if slope {
		return 2
	}
	return 1
}

func swish(l *loop, slope bool) {
	one, curve := l.logistic(1)
	l.run(operandsFor(slope), 4, func(v []value) {
		curve(v)
		y, s, t := v[0], v[1], v[2]
		l.do(mul, y, y, s)
		l.store(a, y)
		if slope {
			l.do(sub, t, one, s)
			l.fma(s, y, t, s)
			l.store(b, s)
		}
	})
}

func tanh(l *loop, slope bool) {
	one, curve := l.logistic(2)
	l.run(operandsFor(slope), 4, func(v []value) {
		curve(v)
		y := v[1]
		l.do(add, y, y, y)
		l.do(sub, y, y, one)
		l.store(a, y)
		if slope {
			l.do(mul, y, y, y)
			l.do(sub, y, one, y)
			l.store(b, y)
		}
	})
}

func sigmoid(l *loop, slope bool) {
	one, curve := l.logistic(1)
	l.run(operandsFor(slope), 4, func(v []value) {
		curve(v)
		y, t := v[1], v[2]
		l.store(a, y)
		if slope {
			l.do(sub, t, one, y)
			l.do(mul, t, t, y)
			l.store(b, t)
		}
	})
}

func leaky(l *loop, slope bool) {
	leak, one, huge := l.scalar("s"), l.constant(1), l.constant(math.MaxFloat32)
	l.run(operandsFor(slope), 2, func(v []value) {
		z, t := v[0], v[1]
		l.load(z, a)
		l.do(mul, t, z, leak)
		l.do(maximum, t, z, t)
		l.store(a, t)
		if slope {
			// Any positive z is scaled past one, and any other stays below the leak.
			l.do(mul, z, z, huge)
			l.do(maximum, z, z, leak)
			l.do(minimum, z, z, one)
			l.store(b, z)
		}
	})
}

// exp builds half the power of two and doubles the series, so that the power
// becomes zero just before the result would be denormal.
func exp(l *loop) {
	const log2High = float32(math.Log2E)
	low, high := l.constant(-87.3), l.constant(88)
	slope := l.constant(log2High)
	// addExponent adds x times log2(e) to rest, which holds minus the nearest integer to that.
	var addExponent func(rest, x value)
	if l.m.target().fused {
		log2Low := l.constant(float32(math.Log2E - float64(log2High)))
		addExponent = func(rest, x value) {
			l.fma(rest, x, slope, rest)
			l.fma(rest, x, log2Low, rest)
		}
	} else {
		const short = 0.693359375 // so few bits of ln 2 that its products with integers are exact
		ln2High, ln2Low := l.constant(short), l.constant(math.Ln2-short)
		addExponent = func(rest, x value) {
			l.fma(x, rest, ln2High, x)
			l.fma(x, rest, ln2Low, x)
			l.do(mul, rest, x, slope)
		}
	}
	shift, terms := l.constant(roundingShift+126), l.terms(2)
	l.run(2, 3, func(v []value) {
		x, power, rest := v[0], v[1], v[2]
		l.load(x, b)
		l.do(maximum, x, x, low)
		l.do(minimum, x, x, high)
		l.fma(power, x, slope, shift)
		l.do(sub, rest, shift, power)
		addExponent(rest, x)
		l.unary(l.m.toExponent, power, power)
		l.polynomial(x, rest, terms)
		l.do(mul, x, x, power)
		l.store(a, x)
	})
}

func copyValues(l *loop) {
	l.run(2, 1, func(v []value) {
		l.load(v[0], b)
		l.store(a, v[0])
	})
}

func combine(l *loop, op binaryOp, operands int) {
	l.run(operands, 2, func(v []value) {
		l.load(v[0], b)
		for operand := c; operand < operands; operand++ {
			l.load(v[1], operand)
			l.do(op, v[0], v[0], v[1])
		}
		l.store(a, v[0])
	})
}

func mulAdd(l *loop) {
	l.run(3, 3, func(v []value) {
		for operand := range v {
			l.load(v[operand], operand)
		}
		l.fma(v[a], v[b], v[c], v[a])
		l.store(a, v[a])
	})
}

func maxBackward(l *loop) {
	one, huge := l.constant(1), l.constant(math.MaxFloat32)
	l.run(4, 3, func(v []value) {
		left, grad, t := v[0], v[1], v[2]
		// left is first 0 where the candidate is the maximum, and 1 elsewhere.
		l.load(left, d)
		l.load(t, c)
		l.do(sub, left, left, t)
		l.do(mul, left, left, huge)
		l.do(minimum, left, left, one)
		l.load(grad, b)
		l.do(mul, left, left, grad)
		l.store(b, left)
		l.do(sub, grad, grad, left)
		l.load(t, a)
		l.do(add, t, t, grad)
		l.store(a, t)
	})
}

func blend(l *loop) {
	keep, take := l.scalar("s"), l.scalar("t")
	l.run(2, 2, func(v []value) {
		l.load(v[a], a)
		l.load(v[b], b)
		l.do(mul, v[a], v[a], keep)
		l.do(mul, v[b], v[b], take)
		l.do(add, v[a], v[a], v[b])
		l.store(a, v[a])
	})
}

func normalize(l *loop) {
	low, high := l.constant(-5), l.constant(5)
	l.run(4, 2, func(v []value) {
		x, t := v[0], v[1]
		l.load(x, b)
		l.load(t, c)
		l.do(sub, x, x, t)
		l.load(t, d)
		l.do(mul, x, x, t)
		l.do(maximum, x, x, low)
		l.do(minimum, x, x, high)
		l.store(a, x)
	})
}

// adam follows the portable kernel, where its constants are explained.
func adam(l *loop) {
	const beta1, beta2 = 0.9, 0.999
	keep1, take1 := l.constant(beta1), l.constant(1-beta1)
	keep2, take2 := l.constant(beta2), l.constant(1-beta2)
	quantum, floor := l.constant(1e-20), l.constant(1e-30)
	rate, epsilon := l.scalar("s"), l.scalar("t")
	l.run(4, 3, func(v []value) {
		g, mean, variance := v[0], v[1], v[2]
		l.load(g, d)
		l.load(variance, c)
		l.do(mul, variance, variance, keep2)
		l.do(mul, mean, g, take2)
		l.fma(variance, mean, g, variance)
		l.do(maximum, variance, variance, floor)
		l.store(c, variance)
		l.load(mean, b)
		l.fma(mean, mean, keep1, quantum)
		l.fma(mean, g, take1, mean)
		l.do(sub, mean, mean, quantum)
		l.store(b, mean)
		l.unary(l.m.sqrt, variance, variance)
		l.do(add, variance, variance, epsilon)
		l.do(div, mean, mean, variance)
		l.load(g, a)
		l.fma(g, mean, rate, g)
		l.store(a, g)
	})
}
