package main

import (
	"fmt"
	"math"
	"strings"
)

// neon is arm64's vector unit. R0 holds the argument, R14 the tail's length and
// R15 an address; V31 is scratch.
type neon struct {
	assembler
	out    strings.Builder
	args   string
	labels int
}

const neonScratch vec = 31

func (m *neon) printf(format string, args ...any) { _, _ = fmt.Fprintf(&m.out, format+"\n", args...) }
func (m *neon) op(format string, args ...any)     { m.printf("\t"+format, args...) }

func (m *neon) target() target {
	return target{name: "neon", arch: "arm64", lanes: 4, registers: 31, heights: []int{8, 8, 8, 6}, blockCols: 64, fused: true}
}

func (m *neon) file() (string, []byte) { return m.source(m.out.String()) }
func (m *neon) end()                   { m.op("RET") }

func (m *neon) begin(name, args string) {
	m.args, m.labels = args, 0
	m.printf("\n// func %s(args *%s)\nTEXT ·%s(SB), NOSPLIT, $0-8", name, args, name)
	m.op("MOVD args+0(FP), R0")
}

func (m *neon) get(r gpr, field string)           { m.op("MOVD %s_%s(R0), R%d", m.args, field, r) }
func (m *neon) put(field string, r gpr)           { m.op("MOVD R%d, %s_%s(R0)", r, m.args, field) }
func (m *neon) pointTo(r gpr, field string)       { m.op("ADD $%s_%s, R0, R%d", m.args, field, r) }
func (m *neon) set(r gpr, n int)                  { m.op("MOVD $%d, R%d", n, r) }
func (m *neon) sum(r, a, b gpr)                   { m.op("ADD R%d, R%d, R%d", b, a, r) }
func (m *neon) addConst(r gpr, n int)             { m.op("ADD $%d, R%d", n, r) }
func (m *neon) loadInt32(r, base gpr, offset int) { m.op("MOVW %d(R%d), R%d", offset, base, r) }
func (m *neon) addFloats(r, base, n gpr)          { m.op("ADD R%d<<2, R%d, R%d", n, base, r) }
func (m *neon) prefetch(at gpr)                   { m.op("PRFM (R%d), PLDL1KEEP", at) }
func (m *neon) label(name string)                 { m.printf("\n%s:", name) }
func (m *neon) jump(label string)                 { m.op("B %s", label) }
func (m *neon) jumpIfZero(r gpr, label string)    { m.op("CBZ R%d, %s", r, label) }
func (m *neon) setTail(r, _ gpr)                  { m.op("MOVD R%d, R14", r) }

func (m *neon) jumpIfBelow(r gpr, n int, label string) {
	m.op("CMP $%d, R%d", n, r)
	m.op("BLT %s", label)
}

func (m *neon) countDown(r gpr, label string) {
	m.op("SUBS $1, R%d", r)
	m.op("BNE %s", label)
}

func (m *neon) memory(a address) string {
	if a.index == 0 {
		return fmt.Sprintf("%d(R%d)", a.offset, a.base)
	}
	m.sum(15, a.base, a.index)
	return fmt.Sprintf("%d(R15)", a.offset)
}

// tail repeats an instruction on a lane at (R15) for each of the 1 to 3 lanes of
// the tail, as NEON has no masks.
func (m *neon) tail(a address, format string, v vec) {
	m.labels++
	m.op("MOVD $%s, R15", m.memory(a))
	for lane := range 3 {
		if lane > 0 {
			m.jumpIfBelow(14, lane+1, fmt.Sprint("tail", m.labels))
		}
		m.op(format, v, lane)
	}
	m.label(fmt.Sprint("tail", m.labels))
}

func (m *neon) load(v vec, from address, partial bool) {
	if partial {
		m.zero(v)
		m.tail(from, "VLD1.P 4(R15), V%d.S[%d]", v)
		return
	}
	m.op("FMOVQ %s, F%d", m.memory(from), v)
}

func (m *neon) store(to address, v vec, partial bool) {
	if partial {
		m.tail(to, "VST1.P V%d.S[%d], 4(R15)", v)
		return
	}
	m.op("FMOVQ F%d, %s", v, m.memory(to))
}

func (m *neon) loadBytes(v vec, from address) {
	m.op("FMOVS %s, F%d", m.memory(from), v)
	m.op("VUXTL V%d.B8, V%[1]d.H8", v)
	m.op("VUXTL V%d.H4, V%[1]d.S4", v)
	m.op("WORD $%#08x // ucvtf v%d, v%[2]d", 0x6e21d800|uint32(v<<5|v), v)
}

func (m *neon) constant(v vec, value float32, r gpr) {
	m.op("MOVD $%#x, R%d // %v", math.Float32bits(value), r, value)
	m.op("VDUP R%d, V%d.S4", r, v)
}

func (m *neon) broadcastField(v vec, field string) {
	m.op("MOVWU %s_%s(R0), R15", m.args, field)
	m.op("VDUP R15, V%d.S4", v)
}

// word encodes an instruction on four floats that Go's assembler lacks.
func (m *neon) word(name string, code uint32, d, a, b vec) {
	m.op("WORD $%#08x // %s v%d, v%d, v%d", code|uint32(b<<16|a<<5|d), name, d, a, b)
}

func (m *neon) zero(v vec)                          { m.op("VMOVI $0, V%d.B16", v) }
func (m *neon) move(d, a vec)                       { m.op("VMOV V%d.B16, V%d.B16", a, d) }
func (m *neon) loadScalar(v vec, base, index gpr)   { m.op("FMOVS (R%d)(R%d<<2), F%d", base, index, v) }
func (m *neon) addScaled(sum, v, scalar vec)        { m.word("fmla by lane 0", 0x4f801000, sum, v, scalar) }
func (m *neon) toExponent(d, a vec)                 { m.op("VSHL $23, V%d.S4, V%d.S4", a, d) }
func (m *neon) loadQuad(v vec, _ int, from address) { m.load(v, from, false) }
func (m *neon) sumQuads(_, _ vec)                   {}
func (m *neon) repeatLane(vec)                      {}
func (m *neon) storeLane(to gpr, v vec, lane int)   { m.op("VST1 V%d.S[%d], (R%d)", v, lane, to) }

func (m *neon) sqrt(d, a vec) {
	m.op("WORD $%#08x // fsqrt v%d, v%d", 0x6ea1f800|uint32(a<<5|d), d, a)
}

var neonBinary = [...]struct {
	name string
	code uint32
}{
	add: {"fadd", 0x4e20d400}, sub: {"fsub", 0x4ea0d400}, mul: {"fmul", 0x6e20dc00}, div: {"fdiv", 0x6e20fc00},
	maximum: {"fmax", 0x4e20f400}, minimum: {"fmin", 0x4ea0f400}, zipLow: {"zip1", 0x4e803800}, zipHigh: {"zip2", 0x4e807800},
}

func (m *neon) binary(op binaryOp, d, a, b vec) {
	m.word(neonBinary[op].name, neonBinary[op].code, d, a, b)
}

func (m *neon) fma(d, a, b, c vec) {
	switch d {
	case c:
		m.op("VFMLA V%d.S4, V%d.S4, V%d.S4", a, b, d)
	case a, b:
		m.fma(neonScratch, a, b, c)
		m.move(d, neonScratch)
	default:
		m.move(d, c)
		m.fma(d, a, b, d)
	}
}
