package main

func (l *loop) clear(v value) {
	for _, register := range v {
		l.m.zero(register)
	}
}

// total sets every lane of result to factor times the sum of all the lanes of sums, which it destroys.
func (l *loop) total(result, sums, factor value) {
	m := l.m
	for half := len(sums) / 2; half > 0; half /= 2 {
		for i := range half {
			m.binary(add, sums[i], sums[i], sums[i+half])
		}
	}
	sum, temp := sums[0], result[0]
	m.sumQuads(sum, temp)
	for range 2 {
		m.binary(zipLow, temp, sum, sum)
		m.binary(zipHigh, sum, sum, sum)
		m.binary(add, sum, sum, temp)
	}
	m.repeatLane(sum)
	m.binary(mul, result[0], sum, factor[0])
}

// layerNorm finds each row's mean, then its variance around that, and then scales it.
func layerNorm(l *loop) {
	const x, standard, inverse, gain, shift = a, b, c, d, e
	perColumn := l.scalar("s")
	epsilon := l.scalar("t")
	one := l.constant(1)
	mean, scale := l.allocate(1), l.allocate(1)
	v := l.temporaries(3)
	sums, z := v[0], v[1]
	l.eachRow(5, func() {
		l.clear(sums)
		l.alongRow("mean", func() {
			l.load(z, x)
			l.do(add, sums, sums, z)
		})
		l.total(mean, sums, perColumn)

		l.clear(sums)
		l.alongRow("variance", func() {
			l.load(z, x)
			l.do(sub, z, z, mean)
			l.store(standard, z)
			if l.partial {
				l.load(z, standard) // with zeros past the tail
			}
			l.fma(sums, z, z, sums)
		})
		l.total(scale, sums, perColumn)
		l.m.binary(add, scale[0], scale[0], epsilon[0])
		l.m.sqrt(scale[0], scale[0])
		l.m.binary(div, scale[0], one[0], scale[0])
		l.m.storeLane(rowOf(inverse), scale[0], 0)

		factor, y := v[0], v[2]
		l.alongRow("output", func() {
			l.load(z, standard)
			l.do(mul, z, z, scale)
			l.store(standard, z)
			l.load(factor, gain)
			l.load(y, shift)
			l.fma(y, z, factor, y)
			l.store(x, y)
		})
	})
}

// layerNormBackward is given minus one over the columns as s, so that its means are added.
func layerNormBackward(l *loop) {
	const grad, standard, inverse, gain = a, b, c, d
	perColumn := l.scalar("s")
	one := l.constant(1)
	mean, meanProduct, scale := l.allocate(1), l.allocate(1), l.allocate(1)
	v := l.temporaries(4)
	sums, products, g, z := v[0], v[1], v[2], v[3]
	l.eachRow(4, func() {
		l.clear(sums)
		l.clear(products)
		l.alongRow("means", func() {
			l.load(g, grad)
			l.load(z, gain)
			l.do(mul, g, g, z)
			l.store(grad, g)
			l.do(add, sums, sums, g)
			l.load(z, standard)
			l.fma(products, g, z, products)
		})
		l.total(mean, sums, perColumn)
		l.total(meanProduct, products, perColumn)
		l.m.set(rTemp, 0)
		l.m.loadScalar(g[0], rowOf(inverse), rTemp)
		l.clear(scale)
		l.m.addScaled(scale[0], one[0], g[0])

		l.alongRow("output", func() {
			l.load(g, grad)
			l.load(z, standard)
			l.do(add, g, g, mean)
			l.fma(g, z, meanProduct, g)
			l.do(mul, g, g, scale)
			l.store(grad, g)
		})
	})
}
