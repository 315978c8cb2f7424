package main

import (
	"fmt"
	"slices"
)

// WebAssembly has no labels. A branch names a construct around it, and goes to
// the start of a loop or to the end of a block. This file nests those so that
// they do what a kernel's labels and jumps say.

// segment is straight code, followed by a label, a jump or nothing.
type segment struct {
	code   wasmCode
	label  string
	branch byte // opBr or opBrIf
	to     string
}

// span is a loop, from the segment with its label to the one with its last jump.
type span struct{ label, jump int }

// loopsOf finds the outermost loops in segments.
func loopsOf(segments []segment) []span {
	var loops []span
	for i := 0; i < len(segments); i++ {
		for j := len(segments) - 1; j > i && segments[i].label != ""; j-- {
			if segments[j].to == segments[i].label {
				loops = append(loops, span{label: i, jump: j})
				i = j
			}
		}
	}
	return loops
}

// nest appends segments to code, inside the open constructs, which are listed by their labels.
func nest(code wasmCode, segments []segment, open []string) wasmCode {
	loops := loopsOf(segments)
	// Each label outside those loops ends a block. They all start here, the last to end first.
	for i, s := range slices.Backward(segments) {
		inLoop := slices.ContainsFunc(loops, func(l span) bool { return l.label < i && i <= l.jump })
		if s.label != "" && !inLoop {
			code = append(code, opBlock, emptyResult)
			open = append(open, s.label)
		}
	}
	for i := 0; i < len(segments); i++ {
		s := segments[i]
		code = append(code, s.code...)
		if s.to != "" {
			code = append(code, s.branch).number(depthOf(s.to, open))
		}
		if s.label != "" {
			code = append(code, opEnd)
			open = open[:len(open)-1]
		}
		if len(loops) > 0 && loops[0].label == i {
			code = append(code, opLoop, emptyResult)
			code = nest(code, segments[i+1:loops[0].jump+1], append(slices.Clip(open), s.label))
			code = append(code, opEnd)
			i = loops[0].jump
			loops = loops[1:]
		}
	}
	return code
}

// depthOf counts the constructs that a jump to label leaves.
func depthOf(label string, open []string) int {
	for i, name := range slices.Backward(open) {
		if name == label {
			return len(open) - 1 - i
		}
	}
	panic(fmt.Sprintf("the jump to %s enters a loop from outside", label))
}
