// Package buffer sizes slices that are used again and again, so that a hot loop allocates nothing.
package buffer

import "slices"

// Resize returns s with length n, keeping what it held. New entries hold whatever was there.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return slices.Grow(s, n-len(s))[:n]
}

// Zeros returns n zeros, in s's memory if they fit.
func Zeros[T any](s []T, n int) []T {
	s = Resize(s[:0], n)
	clear(s)
	return s
}

// Row returns one row of a table whose rows have the given size.
func Row[T any, I int | int32](table []T, row I, size int) []T {
	return table[int(row)*size:][:size]
}
