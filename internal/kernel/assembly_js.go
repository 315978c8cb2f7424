package kernel

import (
	_ "embed" // for the module
	"sync"
	"syscall/js"
	"unsafe"
)

// Go's compiler emits no SIMD instructions for wasm. So the kernels are a second
// module, which works in this program's memory. The program loads it by itself,
// and runs with Go's own wasm_exec.js on a page, in a worker or under Node.

//go:embed simd128_js.wasm
var module []byte

// exports holds the module's functions, in order.
var exports []js.Value

// loaded reports whether the host runs the module.
var loaded = sync.OnceValue(func() (ok bool) {
	// A host without SIMD throws, and so does one that hides the memory.
	defer func() { _ = recover() }()
	wasm := js.Global().Get("WebAssembly")
	code := js.Global().Get("Uint8Array").New(len(module))
	js.CopyBytesToJS(code, module)
	imports := map[string]any{"go": goInstance().Get("exports")}
	instance := wasm.Get("Instance").New(wasm.Get("Module").New(code), imports)
	functions := js.Global().Get("Object").Call("values", instance.Get("exports"))
	for i := range functions.Length() {
		exports = append(exports, functions.Index(i))
	}
	return true
})

// goInstance returns this program's WebAssembly.Instance, for which package js has no
// function. The Go object of wasm_exec.js holds it, and has the reference number
// after that of the global object.
func goInstance() js.Value {
	runner := js.Global()
	*(*uint64)(unsafe.Pointer(&runner))++
	return runner.Get("_inst")
}

func assemblyFamilies() []family {
	if !loaded() {
		return nil
	}
	return []family{simd128}
}

// slot holds a kernel's arguments during a call. Their address reaches the module as
// a plain number, so they cannot stay on a stack, which Go may move on the way there.
type slot[T any] struct {
	lock sync.Mutex
	args T
}

func (s *slot[T]) call(function int, args *T) {
	s.lock.Lock()
	s.args = *args
	exports[function].Invoke(float64(uintptr(unsafe.Pointer(&s.args))))
	*args = s.args
	s.lock.Unlock()
}

var (
	tileArgsSlot      slot[tileArgs]
	applyArgsSlot     slot[applyArgs]
	dotsArgsSlot      slot[dotsArgs]
	transposeArgsSlot slot[transposeArgs]
	finiteArgsSlot    slot[finiteArgs]
	bytesArgsSlot     slot[bytesArgs]
)

func tileKernel(key int, args *tileArgs)        { simd128Tile(key, args) }
func applyKernel(op operation, args *applyArgs) { simd128Apply(op, args) }
func dotsKernel(args *dotsArgs)                 { simd128Dots(args) }
func transposeKernel(args *transposeArgs)       { simd128Transpose(args) }
func finiteKernel(args *finiteArgs)             { simd128Finite(args) }
func bytesKernel(args *bytesArgs)               { simd128Bytes(args) }

// WebAssembly cannot prefetch.
func prefetchKernel(*prefetchArgs) {}

// It has no pairs either, so these are never called.

func pairTileKernel(int, *tileArgs) {}
func pairKernel(*pairArgs)          {}
