package main

import "fmt"

// An elementwise loop has a register for the current row of each operand, and these.
const (
	rColumn gpr = 5 + iota
	rLeft
	rRows
	rTemp
)

// value is a constant or, if it has more than one register, one for each vector
// that the loop has in flight.
type value []vec

func (v value) at(i int) vec { return v[i%len(v)] }

// loop builds a kernel that visits every element of up to four matrices.
type loop struct {
	m        machine
	next     vec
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

func (l *loop) place(operand, i int) address {
	return address{gpr(1 + operand), rColumn, i * l.m.target().bytes()}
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

// run emits the loop around body, which gets temps values to work in. It keeps
// as many vectors in flight as the registers allow, up to four.
func (l *loop) run(operands, temps int, body func(v []value)) {
	m, t := l.m, l.m.target()
	unroll := 4
	for unroll > 1 && unroll*temps > t.registers-int(l.next) {
		unroll /= 2
	}
	values := make([]value, temps)
	for i := range values {
		values[i] = l.allocate(unroll)
	}
	m.get(rLeft, "tail")
	m.setTail(rLeft, rTemp)
	m.get(rRows, "rows")
	for i := range operands {
		m.get(gpr(1+i), fmt.Sprintf("data+%d", 8*i))
	}
	m.label("row")
	m.set(rColumn, 0)
	m.get(rLeft, "cols")
	for l.inFlight = unroll; l.inFlight > 0; l.inFlight /= 2 {
		again, after := fmt.Sprint("vectors", l.inFlight), fmt.Sprint("after", l.inFlight)
		m.label(again)
		m.jumpIfBelow(rLeft, l.inFlight*t.lanes, after)
		body(values)
		m.addConst(rColumn, l.inFlight*t.bytes())
		m.addConst(rLeft, -l.inFlight*t.lanes)
		if l.inFlight == unroll {
			m.jump(again)
		}
		m.label(after)
	}
	m.jumpIfZero(rLeft, "next")
	l.inFlight = 1
	l.partial = true
	body(values)
	m.label("next")
	for i := range operands {
		m.get(rTemp, fmt.Sprintf("stride+%d", 8*i))
		m.sum(gpr(1+i), gpr(1+i), rTemp)
	}
	m.countDown(rRows, "row")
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
	emit("MulAdd", mulAdd)
	emit("Blend", blend)
	emit("Normalize", normalize)
	emit("Adam", adam)
	s.dispatcher("Apply", "operation", "applyArgs", cases)
}
