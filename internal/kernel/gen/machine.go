package main

// gpr is an integer register, from 1 to 13; 0 is none.
type gpr int

// vec is a vector register.
type vec int

// address is base + index + offset, in bytes.
type address struct {
	base, index gpr
	offset      int
}

func (a address) plus(bytes int) address {
	a.offset += bytes
	return a
}

// target describes an instruction set.
type target struct {
	name, arch string
	lanes      int
	// registers is the number of vector registers left to the kernels.
	registers int
	// heights lists the rows of the tallest tile of one vector, two vectors and so on.
	// Besides the sums, a row of B and an element of A need registers.
	heights []int
	// blockCols is the most columns of a product in one call. It is larger where calls cost more.
	blockCols int
	// fused says that fma rounds only once.
	fused bool
}

func (t target) bytes() int { return 4 * t.lanes }

// machine emits instructions. Destinations come first. A field is one of the
// struct that the kernel's argument points to.
type machine interface {
	target() target
	begin(name, args string)
	end()
	// declare returns the Go declaration of the kernel that begins next.
	declare(name, args string) string
	// file returns all the kernels.
	file() (extension string, content []byte)

	integers
	vectors
}

type integers interface {
	get(r gpr, field string)
	put(field string, r gpr)
	pointTo(r gpr, field string)
	set(r gpr, n int)
	sum(r, a, b gpr)
	addConst(r gpr, n int)
	loadInt32(r, base gpr, offset int)
	prefetch(at gpr)
	// addFloats advances r by n floats.
	addFloats(r, base, n gpr)

	label(name string)
	jump(label string)
	jumpIfBelow(r gpr, n int, label string)
	jumpIfZero(r gpr, label string)
	// countDown decrements r, and jumps unless it reaches zero.
	countDown(r gpr, label string)
}

type vectors interface {
	// setTail makes partial loads and stores touch the first r lanes. It destroys r and temp.
	setTail(r, temp gpr)
	load(v vec, from address, partial bool)
	store(to address, v vec, partial bool)
	// loadBytes reads a byte for each lane, as a float from 0 to 255.
	loadBytes(v vec, from address)
	// constant may use r.
	constant(v vec, value float32, r gpr)
	broadcastField(v vec, field string)
	zero(v vec)
	// loadScalar reads float number index after base, for addScaled to multiply by.
	loadScalar(v vec, base, index gpr)
	addScaled(sum, v, scalar vec)

	binary(op binaryOp, d, a, b vec)
	// fma sets d to a*b + c.
	fma(d, a, b, c vec)
	sqrt(d, a vec)
	// toExponent shifts the low bits of a into a float's exponent.
	toExponent(d, a vec)

	// loadQuad reads four floats into group number quad of v, starting with group 0.
	loadQuad(v vec, quad int, from address)
	// sumQuads adds all of v's groups of four into the first.
	sumQuads(v, temp vec)
	// repeatLane copies lane 0 to every lane, given that the first four are equal.
	repeatLane(v vec)
	storeLane(to gpr, v vec, lane int)
}

type binaryOp int

const (
	add binaryOp = iota
	sub
	mul
	div
	maximum // a NaN in a comes through
	minimum
	zipLow // interleaves the low halves of each group of four lanes
	zipHigh
)

// assembler is the part of a machine that writes Go assembly.
type assembler struct{}

func (assembler) declare(name, args string) string {
	return "//go:noescape\nfunc " + name + "(args *" + args + ")"
}

func (assembler) source(functions string) (extension string, content []byte) {
	return ".s", []byte(header + "#include \"go_asm.h\"\n#include \"textflag.h\"\n" + functions)
}
