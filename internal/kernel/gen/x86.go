package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is AVX-512 with 16 lanes, and AVX2 with 8. AX holds the argument. The
// tail's mask is in K1, or for AVX2 in the last vector register.
type x86 struct {
	assembler
	*build.Context
	t    target
	wide bool
	args string
}

func newX86(name string, lanes int) *x86 {
	t := target{name: name, arch: "amd64", lanes: lanes, registers: 32, heights: []int{8, 8, 8, 6}, blockCols: 64, fused: true}
	wide := lanes == 16
	if !wide {
		t.registers = 15
		t.heights = []int{8, 6}
	}
	return &x86{Context: build.NewContext(), t: t, wide: wide}
}

var x86Integers = []reg.GPPhysical{
	1: reg.RBX, reg.RCX, reg.RDX, reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14, reg.R15,
}

func (r gpr) x86() reg.GPPhysical { return x86Integers[r] }

func (v vec) sized(size reg.Spec) reg.Register {
	return reg.FamilyOfKind(reg.KindVector).Lookup(reg.Index(v), size)
}

func (m *x86) v(v vec) reg.Register {
	if m.wide {
		return v.sized(reg.S512)
	}
	return v.sized(reg.S256)
}

func (m *x86) mask() reg.Register { return reg.Y15 }

func (a address) x86() operand.Mem {
	mem := operand.Mem{Base: a.base.x86(), Disp: a.offset}
	if a.index != 0 {
		mem.Index, mem.Scale = a.index.x86(), 1
	}
	return mem
}

func (m *x86) field(name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: m.args + "_" + name}, Base: reg.RAX}
}

func (m *x86) target() target { return m.t }

func (m *x86) begin(name, args string) {
	m.args = args
	m.Function(name)
	m.Attributes(attr.NOSPLIT)
	m.SignatureExpr("func(args *struct{})")
	m.Load(m.Param("args"), reg.RAX)
}

func (m *x86) end() {
	m.VZEROUPPER()
	m.RET()
}

func (m *x86) file() (string, []byte) {
	file, err := m.Result()
	check(err)
	check(pass.Compile.Execute(file))
	text, err := printer.NewGoAsm(printer.Config{}).Print(file)
	check(err)
	_, functions, _ := strings.Cut(string(text), "#include \"textflag.h\"\n")
	return m.source(functions)
}

func (m *x86) pointTo(r gpr, field string) { m.LEAQ(m.field(field), r.x86()) }

func (m *x86) get(r gpr, field string) { m.MOVQ(m.field(field), r.x86()) }
func (m *x86) put(field string, r gpr) { m.MOVQ(r.x86(), m.field(field)) }
func (m *x86) set(r gpr, n int)        { m.MOVQ(operand.I32(n), r.x86()) }
func (m *x86) sum(r, a, b gpr)         { m.LEAQ(address{base: a, index: b}.x86(), r.x86()) }
func (m *x86) addConst(r gpr, n int)   { m.ADDQ(operand.I32(n), r.x86()) }
func (m *x86) label(name string)       { m.Label(name) }
func (m *x86) jump(label string)       { m.JMP(operand.LabelRef(label)) }

func (m *x86) loadInt32(r, base gpr, offset int) {
	m.MOVLQSX(address{base: base, offset: offset}.x86(), r.x86())
}

func (m *x86) prefetch(at gpr) { m.PREFETCHT0(address{base: at}.x86()) }

func floatAt(base, index gpr) operand.Mem {
	return operand.Mem{Base: base.x86(), Index: index.x86(), Scale: 4}
}

func (m *x86) addFloats(r, base, n gpr) { m.LEAQ(floatAt(base, n), r.x86()) }

func (m *x86) jumpIfBelow(r gpr, n int, label string) {
	m.CMPQ(r.x86(), operand.I32(n))
	m.JLT(operand.LabelRef(label))
}

func (m *x86) jumpIfZero(r gpr, label string) {
	m.TESTQ(r.x86(), r.x86())
	m.JEQ(operand.LabelRef(label))
}

func (m *x86) countDown(r gpr, label string) {
	m.DECQ(r.x86())
	m.JNE(operand.LabelRef(label))
}

func (m *x86) setTail(r, temp gpr) {
	m.MOVQ(operand.I32(-1), temp.x86())
	if m.wide {
		m.BZHIQ(r.x86(), temp.x86(), temp.x86())
		m.KMOVW(temp.x86().As32(), reg.K1)
		return
	}
	// One byte of ones for each lane, widened to the lane.
	m.SHLQ(operand.U8(3), r.x86())
	m.BZHIQ(r.x86(), temp.x86(), temp.x86())
	m.VMOVQ(temp.x86(), reg.X15)
	m.VPMOVSXBD(reg.X15, m.mask())
}

func (m *x86) load(v vec, from address, partial bool) {
	switch {
	case !partial:
		m.VMOVUPS(from.x86(), m.v(v))
	case m.wide:
		m.VMOVUPS_Z(from.x86(), reg.K1, m.v(v))
	default:
		m.VMASKMOVPS(from.x86(), m.mask(), m.v(v))
	}
}

func (m *x86) store(to address, v vec, partial bool) {
	switch {
	case !partial:
		m.VMOVUPS(m.v(v), to.x86())
	case m.wide:
		m.VMOVUPS(m.v(v), reg.K1, to.x86())
	default:
		m.VMASKMOVPS(m.v(v), m.mask(), to.x86())
	}
}

func (m *x86) loadBytes(v vec, from address) {
	m.VPMOVZXBD(from.x86(), m.v(v))
	m.VCVTDQ2PS(m.v(v), m.v(v))
}

func (m *x86) constant(v vec, value float32, r gpr) {
	m.Comment(fmt.Sprint(value))
	m.MOVL(operand.U32(math.Float32bits(value)), r.x86().As32())
	if m.wide {
		m.VPBROADCASTD(r.x86().As32(), m.v(v))
		return
	}
	m.VMOVD(r.x86().As32(), v.sized(reg.S128))
	m.VPBROADCASTD(v.sized(reg.S128), m.v(v))
}

func (m *x86) broadcastField(v vec, field string) { m.VBROADCASTSS(m.field(field), m.v(v)) }
func (m *x86) zero(v vec)                         { m.VXORPS(m.v(v), m.v(v), m.v(v)) }
func (m *x86) loadScalar(v vec, base, index gpr)  { m.VBROADCASTSS(floatAt(base, index), m.v(v)) }
func (m *x86) addScaled(sum, v, scalar vec)       { m.fma(sum, v, scalar, sum) }
func (m *x86) sqrt(d, a vec)                      { m.VSQRTPS(m.v(a), m.v(d)) }
func (m *x86) toExponent(d, a vec)                { m.VPSLLD(operand.U8(23), m.v(a), m.v(d)) }

func (m *x86) binary(op binaryOp, d, a, b vec) {
	if op == maximum || op == minimum {
		a, b = b, a // given a NaN, these return their second operand
	}
	emit := [...]func(...operand.Op){
		add: m.VADDPS, sub: m.VSUBPS, mul: m.VMULPS, div: m.VDIVPS,
		maximum: m.VMAXPS, minimum: m.VMINPS, zipLow: m.VUNPCKLPS, zipHigh: m.VUNPCKHPS,
	}
	emit[op](m.v(b), m.v(a), m.v(d))
}

func (m *x86) fma(d, a, b, c vec) {
	switch d {
	case c:
		m.VFMADD231PS(m.v(a), m.v(b), m.v(d))
	case a:
		m.VFMADD213PS(m.v(c), m.v(b), m.v(d))
	case b:
		m.fma(d, b, a, c)
	default:
		m.VMOVAPS(m.v(c), m.v(d))
		m.fma(d, a, b, d)
	}
}

func (m *x86) loadQuad(v vec, quad int, from address) {
	switch {
	case quad == 0:
		m.VMOVUPS(from.x86(), v.sized(reg.S128))
	case m.wide:
		m.VINSERTF32X4(operand.U8(quad), from.x86(), m.v(v), m.v(v))
	default:
		m.VINSERTF128(operand.U8(quad), from.x86(), m.v(v), m.v(v))
	}
}

func (m *x86) sumQuads(v, temp vec) {
	if m.wide {
		m.VEXTRACTF64X4(operand.U8(1), m.v(v), temp.sized(reg.S256))
		m.VADDPS(temp.sized(reg.S256), v.sized(reg.S256), v.sized(reg.S256))
	}
	m.VEXTRACTF128(operand.U8(1), v.sized(reg.S256), temp.sized(reg.S128))
	m.VADDPS(temp.sized(reg.S128), v.sized(reg.S128), v.sized(reg.S128))
}

func (m *x86) storeLane(to gpr, v vec, lane int) {
	m.VEXTRACTPS(operand.U8(lane), v.sized(reg.S128), address{base: to}.x86())
}

func (m *x86) repeatLane(v vec) { m.VBROADCASTSS(v.sized(reg.S128), m.v(v)) }
