package main

import "fmt"

// An elementwise loop has a register for the current row of each operand, and these.
const (
	rColumn gpr = 6 + iota
	rLeft
	rRows
	rTemp
)

// value is a constant or, if it has more than one register, one for each vector
// that the loop has in flight.
type value []vec

func (v value) at(i int) vec { return v[i%len(v)] }

// loop builds a kernel that visits every element of up to five matrices.
type loop struct {
	m        machine
	next     vec
	unroll   int // the most vectors in flight
	inFlight int
	partial  bool
}

func (l *loop) allocate(n int) value {
	v := make(value, n)
	for i := range v {
		v[i] = l.next
		l.next++
	}
	if int(l.next) > l.m.target().registers {
		panic("out of vector registers")
	}
	return v
}

func (l *loop) constant(x float32) value {
	v := l.allocate(1)
	l.m.constant(v[0], x, rTemp)
	return v
}

func (l *loop) scalar(field string) value {
	v := l.allocate(1)
	l.m.broadcastField(v[0], field)
	return v
}

// rowOf is the register that points to an operand's current row.
func rowOf(operand int) gpr { return gpr(1 + operand) }

func (l *loop) place(operand, i int) address {
	return address{rowOf(operand), rColumn, i * l.m.target().bytes()}
}

func (l *loop) load(d value, operand int) {
	for i := range l.inFlight {
		l.m.load(d.at(i), l.place(operand, i), l.partial)
	}
}

func (l *loop) store(operand int, v value) {
	for i := range l.inFlight {
		l.m.store(l.place(operand, i), v.at(i), l.partial)
	}
}

func (l *loop) do(op binaryOp, d, a, b value) {
	for i := range l.inFlight {
		l.m.binary(op, d.at(i), a.at(i), b.at(i))
	}
}

func (l *loop) fma(d, a, b, c value) {
	for i := range l.inFlight {
		l.m.fma(d.at(i), a.at(i), b.at(i), c.at(i))
	}
}

func (l *loop) unary(op func(d, a vec), d, a value) {
	for i := range l.inFlight {
		op(d.at(i), a.at(i))
	}
}

// run emits the loops around body, which gets temps values to work in.
func (l *loop) run(operands, temps int, body func(v []value)) {
	values := l.temporaries(temps)
	l.eachRow(operands, func() {
		l.alongRow("row", func() { body(values) })
	})
}

// temporaries takes the registers that are left for count values, with as many
// vectors in flight as fit, up to four.
func (l *loop) temporaries(count int) []value {
	l.unroll = 4
	for l.unroll > 1 && l.unroll*count > l.m.target().registers-int(l.next) {
		l.unroll /= 2
	}
	values := make([]value, count)
	for i := range values {
		values[i] = l.allocate(l.unroll)
	}
	return values
}

// eachRow emits the loop over the operands' rows.
func (l *loop) eachRow(operands int, body func()) {
	m := l.m
	m.get(rLeft, "tail")
	m.setTail(rLeft, rTemp)
	m.get(rRows, "rows")
	for i := range operands {
		m.get(rowOf(i), fmt.Sprintf("data+%d", 8*i))
	}
	m.label("row")
	body()
	for i := range operands {
		m.get(rTemp, fmt.Sprintf("stride+%d", 8*i))
		m.sum(rowOf(i), rowOf(i), rTemp)
	}
	m.countDown(rRows, "row")
}

// alongRow emits one walk along the current row, with labels that start with name.
func (l *loop) alongRow(name string, body func()) {
	m := l.m
	t := m.target()
	m.set(rColumn, 0)
	m.get(rLeft, "cols")
	for l.inFlight = l.unroll; l.inFlight > 0; l.inFlight /= 2 {
		again := fmt.Sprint(name, "Vectors", l.inFlight)
		after := fmt.Sprint(name, "After", l.inFlight)
		m.label(again)
		m.jumpIfBelow(rLeft, l.inFlight*t.lanes, after)
		body()
		m.addConst(rColumn, l.inFlight*t.bytes())
		m.addConst(rLeft, -l.inFlight*t.lanes)
		if l.inFlight == l.unroll {
			m.jump(again)
		}
		m.label(after)
	}
	m.jumpIfZero(rLeft, name+"Done")
	l.inFlight = 1
	l.partial = true
	body()
	l.partial = false
	m.label(name + "Done")
}

// elementwise emits a kernel for each of the package's operations.
func elementwise(s *stubs) {
	var cases []string
	emit := func(name string, kernel func(*loop)) {
		function := s.function(name, "applyArgs", func() { kernel(&loop{m: s.m}) })
		cases = append(cases, dispatchCase("op"+name, function))
	}
	activation := func(name string, kernel func(*loop, bool)) {
		emit(name, func(l *loop) { kernel(l, false) })
		emit(name+"Slope", func(l *loop) { kernel(l, true) })
	}
	activation("Swish", swish)
	activation("Tanh", tanh)
	activation("Sigmoid", sigmoid)
	activation("Leaky", leaky)
	emit("Copy", copyValues)
	emit("Exp", exp)
	emit("Add", func(l *loop) { combine(l, add, 3) })
	emit("Add3", func(l *loop) { combine(l, add, 4) })
	emit("Mul", func(l *loop) { combine(l, mul, 3) })
	emit("Max3", func(l *loop) { combine(l, maximum, 4) })
	emit("MaxBackward", maxBackward)
	emit("MulAdd", mulAdd)
	emit("Blend", blend)
	emit("Normalize", normalize)
	emit("Adam", adam)
	emit("LayerNorm", layerNorm)
	emit("LayerNormBackward", layerNormBackward)
	s.dispatcher("Apply", "operation", "applyArgs", cases)
}
