package main

import (
	"encoding/binary"
	"go/types"
	"math"
)

// wasm is WebAssembly with 128-bit SIMD. Its registers are a function's locals,
// which the host maps to real ones. Go's pointers and integers take eight bytes
// there too, but only the low four are ever in use.
type wasm struct {
	structs   *types.Scope // those of the arguments
	functions []wasmFunction
	args      string
	code      wasmCode // since the last label or jump
}

// The locals are the argument, the integer registers, the tail's length and the vector registers.
const (
	argsLocal        gpr = 0
	tailLocal        gpr = 14
	firstVectorLocal     = 15
	wasmVectors          = 18
)

// Opcodes, as the WebAssembly specification names them.
const (
	opBlock     = 0x02
	opLoop      = 0x03
	opIf        = 0x04
	opEnd       = 0x0b
	opBr        = 0x0c
	opBrIf      = 0x0d
	localGet    = 0x20
	localSet    = 0x21
	i32Load     = 0x28
	i32Store    = 0x36
	i32Const    = 0x41
	i32Eqz      = 0x45
	i32LtS      = 0x48
	i32GtS      = 0x4a
	i32Add      = 0x6a
	i32Shl      = 0x74
	simdPrefix  = 0xfd
	emptyResult = 0x40
)

// The opcodes that follow simdPrefix.
const (
	v128Load             = 0
	v128Load32Splat      = 9
	v128Store            = 11
	v128Const            = 12
	i8x16Shuffle         = 13
	v128Load32Lane       = 86
	v128Store32Lane      = 90
	v128Load32Zero       = 92
	i16x8ExtendLowI8x16U = 137
	i32x4ExtendLowI16x8U = 169
	i32x4Shl             = 171
	f32x4Sqrt            = 227
	f32x4Add             = 228
	f32x4Sub             = 229
	f32x4Mul             = 230
	f32x4Div             = 231
	f32x4Pmin            = 234
	f32x4Pmax            = 235
	f32x4ConvertI32x4S   = 250
)

// target keeps a tile within the 15 vector registers that V8 has on amd64, where
// it loads a whole column of A before it multiplies.
func (m *wasm) target() target {
	return target{name: "simd128", arch: "js", lanes: 4, registers: wasmVectors, heights: []int{6, 4}, blockCols: 128}
}

func (m *wasm) begin(name, args string) {
	m.args = args
	m.functions = append(m.functions, wasmFunction{name: name})
}

func (m *wasm) end() { m.finish(segment{}) }

// finish ends a run of straight code with the label or jump of s.
func (m *wasm) finish(s segment) {
	s.code = m.code
	m.code = nil
	f := &m.functions[len(m.functions)-1]
	f.segments = append(f.segments, s)
}

func (m *wasm) op(code ...byte) { m.code = append(m.code, code...) }
func (m *wasm) simd(opcode int) { m.code = append(m.code, simdPrefix).number(opcode) }
func (m *wasm) push(r gpr)      { m.op(localGet, byte(r)) }
func (m *wasm) pop(r gpr)       { m.op(localSet, byte(r)) }
func (m *wasm) pushConst(n int) { m.code = append(m.code, i32Const).signed(n) }

func (m *wasm) pushVector(v vec) { m.op(localGet, byte(firstVectorLocal+v)) }
func (m *wasm) popVector(v vec)  { m.op(localSet, byte(firstVectorLocal+v)) }

// at completes a load or a store: it promises the alignment of a byte.
func (m *wasm) at(offset int) { m.code = m.code.number(0).number(offset) }

// pushAddress leaves out the offset, which belongs to the load or store.
func (m *wasm) pushAddress(a address) {
	m.push(a.base)
	if a.index != 0 {
		m.push(a.index)
		m.op(i32Add)
	}
}

func (m *wasm) pushFloatAddress(base, index gpr) {
	m.push(base)
	m.push(index)
	m.pushConst(2)
	m.op(i32Shl, i32Add)
}

func (m *wasm) get(r gpr, field string) { m.loadInt32(r, argsLocal, m.offsetOf(field)) }

func (m *wasm) put(field string, r gpr) {
	m.push(argsLocal)
	m.push(r)
	m.op(i32Store)
	m.at(m.offsetOf(field))
}

func (m *wasm) pointTo(r gpr, field string) {
	m.push(argsLocal)
	m.pop(r)
	m.addConst(r, m.offsetOf(field))
}

func (m *wasm) set(r gpr, n int) {
	m.pushConst(n)
	m.pop(r)
}

func (m *wasm) sum(r, a, b gpr) {
	m.pushAddress(address{base: a, index: b})
	m.pop(r)
}

func (m *wasm) addConst(r gpr, n int) {
	m.push(r)
	m.pushConst(n)
	m.op(i32Add)
	m.pop(r)
}

func (m *wasm) loadInt32(r, base gpr, offset int) {
	m.push(base)
	m.op(i32Load)
	m.at(offset)
	m.pop(r)
}

func (m *wasm) addFloats(r, base, n gpr) {
	m.pushFloatAddress(base, n)
	m.pop(r)
}

func (m *wasm) label(name string)   { m.finish(segment{label: name}) }
func (m *wasm) jump(label string)   { m.finish(segment{branch: opBr, to: label}) }
func (m *wasm) jumpIf(label string) { m.finish(segment{branch: opBrIf, to: label}) }

func (m *wasm) jumpIfBelow(r gpr, n int, label string) {
	m.push(r)
	m.pushConst(n)
	m.op(i32LtS)
	m.jumpIf(label)
}

func (m *wasm) jumpIfZero(r gpr, label string) {
	m.push(r)
	m.op(i32Eqz)
	m.jumpIf(label)
}

func (m *wasm) countDown(r gpr, label string) {
	m.addConst(r, -1)
	m.push(r)
	m.jumpIf(label)
}

func (m *wasm) setTail(r, _ gpr) {
	m.push(r)
	m.pop(tailLocal)
}

// tail emits body for each of the 1 to 3 lanes of the tail, as there are no masks.
func (m *wasm) tail(body func(lane int)) {
	body(0)
	for lane := 1; lane < 3; lane++ {
		m.push(tailLocal)
		m.pushConst(lane)
		m.op(i32GtS, opIf, emptyResult)
		body(lane)
		m.op(opEnd)
	}
}

// accessLane loads or stores one lane of v.
func (m *wasm) accessLane(opcode int, a address, v vec, lane int) {
	m.pushAddress(a)
	m.pushVector(v)
	m.simd(opcode)
	m.at(a.offset)
	m.op(byte(lane))
}

func (m *wasm) load(v vec, from address, partial bool) {
	if partial {
		m.zero(v)
		m.tail(func(lane int) {
			m.accessLane(v128Load32Lane, from.plus(4*lane), v, lane)
			m.popVector(v)
		})
		return
	}
	m.pushAddress(from)
	m.simd(v128Load)
	m.at(from.offset)
	m.popVector(v)
}

func (m *wasm) store(to address, v vec, partial bool) {
	if partial {
		m.tail(func(lane int) { m.accessLane(v128Store32Lane, to.plus(4*lane), v, lane) })
		return
	}
	m.pushAddress(to)
	m.pushVector(v)
	m.simd(v128Store)
	m.at(to.offset)
}

func (m *wasm) storeLane(to gpr, v vec, lane int) {
	m.accessLane(v128Store32Lane, address{base: to}, v, lane)
}

func (m *wasm) loadBytes(v vec, from address) {
	m.pushAddress(from)
	m.simd(v128Load32Zero)
	m.at(from.offset)
	m.simd(i16x8ExtendLowI8x16U)
	m.simd(i32x4ExtendLowI16x8U)
	m.simd(f32x4ConvertI32x4S)
	m.popVector(v)
}

func (m *wasm) constant(v vec, value float32, _ gpr) {
	m.simd(v128Const)
	for range 4 {
		m.code = binary.LittleEndian.AppendUint32(m.code, math.Float32bits(value))
	}
	m.popVector(v)
}

func (m *wasm) broadcastField(v vec, field string) {
	m.push(argsLocal)
	m.simd(v128Load32Splat)
	m.at(m.offsetOf(field))
	m.popVector(v)
}

func (m *wasm) loadScalar(v vec, base, index gpr) {
	m.pushFloatAddress(base, index)
	m.simd(v128Load32Splat)
	m.at(0)
	m.popVector(v)
}

func (m *wasm) zero(v vec)                          { m.constant(v, 0, 0) }
func (m *wasm) addScaled(sum, v, scalar vec)        { m.fma(sum, v, scalar, sum) }
func (m *wasm) loadQuad(v vec, _ int, from address) { m.load(v, from, false) }
func (m *wasm) sumQuads(_, _ vec)                   {}
func (m *wasm) repeatLane(vec)                      {}
func (m *wasm) prefetch(gpr)                        {}

// wasmBinary takes the forms of minimum and maximum that are one instruction on amd64.
var wasmBinary = [...]int{add: f32x4Add, sub: f32x4Sub, mul: f32x4Mul, div: f32x4Div, maximum: f32x4Pmax, minimum: f32x4Pmin}

func (m *wasm) binary(op binaryOp, d, a, b vec) {
	m.pushVector(a)
	m.pushVector(b)
	switch op {
	case zipLow:
		m.shuffle(0, 4, 1, 5)
	case zipHigh:
		m.shuffle(2, 6, 3, 7)
	default:
		m.simd(wasmBinary[op])
	}
	m.popVector(d)
}

// shuffle picks four of the eight lanes of two vectors.
func (m *wasm) shuffle(lanes ...byte) {
	m.simd(i8x16Shuffle)
	for _, lane := range lanes {
		m.op(4*lane, 4*lane+1, 4*lane+2, 4*lane+3)
	}
}

// fma rounds twice. Relaxed SIMD could fuse it, but would give each device its own bits.
func (m *wasm) fma(d, a, b, c vec) {
	m.pushVector(c)
	m.pushVector(a)
	m.pushVector(b)
	m.simd(f32x4Mul)
	m.simd(f32x4Add)
	m.popVector(d)
}

func (m *wasm) sqrt(d, a vec) {
	m.pushVector(a)
	m.simd(f32x4Sqrt)
	m.popVector(d)
}

func (m *wasm) toExponent(d, a vec) {
	m.pushVector(a)
	m.pushConst(23)
	m.simd(i32x4Shl)
	m.popVector(d)
}
