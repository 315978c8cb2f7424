package main

import (
	"encoding/binary"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// wasmCode is a part of a module, in the binary format.
type wasmCode []byte

func (c wasmCode) number(n int) wasmCode { return binary.AppendUvarint(c, uint64(n)) }

func (c wasmCode) signed(n int) wasmCode {
	for n < -64 || n > 63 {
		c = append(c, byte(n)|0x80)
		n >>= 7
	}
	return append(c, byte(n)&0x7f)
}

// sized appends content after its length.
func (c wasmCode) sized(content []byte) wasmCode { return append(c.number(len(content)), content...) }

// section appends a section that lists items.
func (c wasmCode) section(id byte, items ...wasmCode) wasmCode {
	content := append(wasmCode{}.number(len(items)), slices.Concat(items...)...)
	return append(c, id).sized(content)
}

type wasmFunction struct {
	name     string
	segments []segment
}

// newWasm reads the structs of the kernels' arguments from a Go file, as the assembler gets them from go_asm.h.
func newWasm(path string) *wasm {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, 0)
	check(err)
	pkg, err := new(types.Config).Check("kernel", files, []*ast.File{file}, nil)
	check(err)
	return &wasm{structs: pkg.Scope()}
}

// offsetOf takes a field's name, perhaps with "+" and a number of bytes.
func (m *wasm) offsetOf(field string) int {
	name, suffix, _ := strings.Cut(field, "+")
	extra, _ := strconv.Atoi(suffix) // 0 if there is none
	fields := slices.Collect(m.structs.Lookup(m.args).Type().Underlying().(*types.Struct).Fields())
	i := slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == name })
	return int(types.SizesFor("gc", "wasm").Offsetsof(fields)[i]) + extra
}

// declare calls a kernel by its place among the module's exports.
func (m *wasm) declare(name, args string) string {
	return fmt.Sprintf("func %s(args *%s) { %[2]sSlot.call(%d, args) }", name, args, len(m.functions))
}

// file returns a module that imports the program's memory, and has no data or stack of its own in it.
func (m *wasm) file() (extension string, content []byte) {
	const (
		typeSection, importSection, functionSection, exportSection, codeSection = 1, 2, 3, 7, 10
		functionType, i32, v128                                                 = 0x60, 0x7f, 0x7b
		functionKind, memoryKind                                                = 0, 2
	)
	var signatures, exports, bodies []wasmCode
	for i, f := range m.functions {
		signatures = append(signatures, wasmCode{0})
		exports = append(exports, append(wasmCode{}.sized([]byte(f.name)), functionKind).number(i))
		locals := wasmCode{2, byte(tailLocal), i32, wasmVectors, v128}
		bodies = append(bodies, wasmCode{}.sized(append(nest(locals, f.segments, nil), opEnd)))
	}
	const noMaximum, leastPages = 0, 0
	memory := append(wasmCode{}.sized([]byte("go")).sized([]byte("mem")), memoryKind, noMaximum, leastPages)
	return ".wasm", wasmCode("\x00asm\x01\x00\x00\x00").
		section(typeSection, wasmCode{functionType, 1, i32, 0}).
		section(importSection, memory).
		section(functionSection, signatures...).
		section(exportSection, exports...).
		section(codeSection, bodies...)
}
