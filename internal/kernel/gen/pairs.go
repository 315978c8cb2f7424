package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pairs is AVX-512 whose products read two bfloat16 values in the place of each float.
type pairs struct{ *x86 }

func newPairs() pairs { return pairs{newX86("bf16", 16)} }

// evex encodes an instruction on three registers that Go's assembler lacks.
// prefix is 2 for F3 and 3 for F2; the opcode is in the map 0F38.
func (m pairs) evex(name string, prefix, opcode uint32, d, a, b vec) {
	not := func(v vec, bit int) uint32 { return ^uint32(v) >> bit & 1 }
	p0 := not(d, 3)<<7 | not(b, 4)<<6 | not(b, 3)<<5 | not(d, 4)<<4 | 2
	p1 := ^uint32(a)&15<<3 | 4 | prefix
	p2 := 0x40 | not(a, 4)<<3
	m.Comment(fmt.Sprintf("%s Z%d, Z%d, Z%d", name, b, a, d))
	m.Instruction(&ir.Instruction{Opcode: "LONG", Operands: []operand.Op{operand.U32(0x62 | p0<<8 | p1<<16 | p2<<24)}})
	m.Instruction(&ir.Instruction{Opcode: "WORD", Operands: []operand.Op{operand.U16(opcode | uint32(0xc0|d&7<<3|b&7)<<8)}})
}

func (m pairs) addScaled(sum, v, scalar vec) { m.evex("VDPBF16PS", 2, 0x52, sum, v, scalar) }

// pair rounds two vectors of floats into one of pairs, for args.rows rows.
func (m pairs) pair() {
	const (
		dst, src, high, step, rows, count, to, from gpr = 1, 2, 3, 4, 5, 6, 7, 8
		x, y, order                                 vec = 0, 1, 2
	)
	m.get(from, "order")
	m.load(order, address{base: from}, false)
	for i, k := range []reg.Register{reg.K1, reg.K2, reg.K3, reg.K4} {
		m.KMOVW(m.field(fmt.Sprint("masks+", 2*i)), k)
	}
	round := func() {
		m.evex("VCVTNE2PS2BF16", 3, 0x72, x, y, x)
		m.VPERMW(m.v(x), m.v(order), m.v(x))
	}
	second := address{base: from, index: high}.x86()
	m.get(dst, "dst")
	m.get(src, "src")
	m.get(high, "high")
	m.get(step, "step")
	m.get(rows, "rows")

	m.label("row")
	m.MOVQ(dst.x86(), to.x86())
	m.MOVQ(src.x86(), from.x86())
	m.get(count, "vectors")
	m.jumpIfZero(count, "rest")
	m.label("vector")
	m.load(x, address{base: from}, false)
	m.VMOVUPS_Z(second, reg.K4, m.v(y))
	round()
	m.store(address{base: to}, x, false)
	m.addConst(to, m.t.bytes())
	m.sum(from, from, step)
	m.countDown(count, "vector")
	m.label("rest")
	m.KORTESTW(reg.K1, reg.K1)
	m.JEQ(operand.LabelRef("next"))
	m.VMOVUPS_Z(address{base: from}.x86(), reg.K2, m.v(x))
	m.VMOVUPS_Z(second, reg.K3, m.v(y))
	round()
	m.store(address{base: to}, x, true)
	m.label("next")
	m.ADDQ(m.field("dstStride"), dst.x86())
	m.ADDQ(m.field("srcStride"), src.x86())
	m.countDown(rows, "row")
}
