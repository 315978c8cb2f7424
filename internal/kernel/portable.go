package kernel

import (
	"math"
	"unsafe"
)

// pair is one column of the two rows of A in a tile.
type pair struct{ x, y float32 }

// blockPortable works in tiles of 2 rows by 4 columns, which fit the 16 float
// registers of the smallest target. An odd last row is computed twice.
func blockPortable(a *View, b *block) {
	var buffer [2 * blockDepth]pair
	pairs := buffer[:b.depth]
	for i := 0; i < b.rows; i += 2 {
		rows := [2]int{i, min(i+1, b.rows-1)}
		a0 := a.Data[a.rowOffset(b.row+rows[0]):]
		a1 := a.Data[a.rowOffset(b.row+rows[1]):]
		for k := range pairs {
			col := a.colOffset(b.k + k)
			pairs[k] = pair{a0[col], a1[col]}
		}
		var sums [2][portableWidth]float32
		if b.start.Data != nil {
			copy(sums[0][:], b.start.Row(rows[0]))
			copy(sums[1][:], b.start.Row(rows[1]))
		}
		j := 0
		for ; j+4 <= b.c.Cols; j += 4 {
			tilePortable((*[4]float32)(sums[0][j:]), (*[4]float32)(sums[1][j:]), pairs, b.b.Data[j:], b.b.Stride)
		}
		for ; j < b.c.Cols; j++ {
			s0, s1 := sums[0][j], sums[1][j]
			for k, p := range pairs {
				w := b.b.Data[k*b.b.Stride+j]
				s0, s1 = s0+p.x*w, s1+p.y*w
			}
			sums[0][j], sums[1][j] = s0, s1
		}
		copy(b.c.Row(rows[0]), sums[0][:])
		copy(b.c.Row(rows[1]), sums[1][:])
	}
	if b.scale.Data != nil && b.relu {
		ReLUBackward(b.c, b.c, b.scale)
	} else if b.scale.Data != nil {
		Mul(b.c, b.c, b.scale)
	}
}

// ReLUBackward sets dst to src where outputs, those of a ReLU, are positive, and to zero elsewhere.
func ReLUBackward(dst, src, outputs Matrix) {
	for i := range dst.Rows {
		to, from := dst.Row(i), src.Row(i)
		for j, y := range outputs.Row(i) {
			positive := uint32(-int32(math.Float32bits(y)&^(1<<31)) >> 31) // all ones, without a branch to guess
			to[j] = math.Float32frombits(math.Float32bits(from[j]) & positive)
		}
	}
}

// tilePortable is unrolled, and checks b's bounds only once. Together those
// double its speed, natively and as wasm.
func tilePortable(sums0, sums1 *[4]float32, a []pair, b []float32, stride int) {
	_ = b[(len(a)-1)*stride+3]
	s00, s01, s02, s03 := sums0[0], sums0[1], sums0[2], sums0[3]
	s10, s11, s12, s13 := sums1[0], sums1[1], sums1[2], sums1[3]
	var w *[4]float32
	base, at := unsafe.Pointer(&b[0]), 0
	for ; len(a) >= 4; a = a[4:] {
		w, at = (*[4]float32)(unsafe.Add(base, at)), at+4*stride
		s00, s01, s02, s03 = s00+a[0].x*w[0], s01+a[0].x*w[1], s02+a[0].x*w[2], s03+a[0].x*w[3]
		s10, s11, s12, s13 = s10+a[0].y*w[0], s11+a[0].y*w[1], s12+a[0].y*w[2], s13+a[0].y*w[3]
		w, at = (*[4]float32)(unsafe.Add(base, at)), at+4*stride
		s00, s01, s02, s03 = s00+a[1].x*w[0], s01+a[1].x*w[1], s02+a[1].x*w[2], s03+a[1].x*w[3]
		s10, s11, s12, s13 = s10+a[1].y*w[0], s11+a[1].y*w[1], s12+a[1].y*w[2], s13+a[1].y*w[3]
		w, at = (*[4]float32)(unsafe.Add(base, at)), at+4*stride
		s00, s01, s02, s03 = s00+a[2].x*w[0], s01+a[2].x*w[1], s02+a[2].x*w[2], s03+a[2].x*w[3]
		s10, s11, s12, s13 = s10+a[2].y*w[0], s11+a[2].y*w[1], s12+a[2].y*w[2], s13+a[2].y*w[3]
		w, at = (*[4]float32)(unsafe.Add(base, at)), at+4*stride
		s00, s01, s02, s03 = s00+a[3].x*w[0], s01+a[3].x*w[1], s02+a[3].x*w[2], s03+a[3].x*w[3]
		s10, s11, s12, s13 = s10+a[3].y*w[0], s11+a[3].y*w[1], s12+a[3].y*w[2], s13+a[3].y*w[3]
	}
	for _, p := range a {
		w, at = (*[4]float32)(unsafe.Add(base, at)), at+4*stride
		s00, s01, s02, s03 = s00+p.x*w[0], s01+p.x*w[1], s02+p.x*w[2], s03+p.x*w[3]
		s10, s11, s12, s13 = s10+p.y*w[0], s11+p.y*w[1], s12+p.y*w[2], s13+p.y*w[3]
	}
	*sums0, *sums1 = [4]float32{s00, s01, s02, s03}, [4]float32{s10, s11, s12, s13}
}

func dotsPortable(c, a, b *Matrix, bias []float32) {
	for i := range c.Rows {
		x := a.Row(i)
		for j := range c.Cols {
			w := b.Row(j)[:len(x)]
			var even, odd float32
			k := 0
			for ; k+1 < len(x); k += 2 {
				even, odd = even+x[k]*w[k], odd+x[k+1]*w[k+1]
			}
			if k < len(x) {
				even += x[k] * w[k]
			}
			c.Data[i*c.Stride+j] = even + odd + bias[j]
		}
	}
}

// transposePortable transposes rows [from, to) of src, from column col on.
func transposePortable(dst, src *Matrix, from, to, col int) {
	if to-from < src.Cols-col { // the inner loop takes the longer side
		for i := from; i < to; i++ {
			for j, x := range src.Row(i)[col:] {
				dst.Data[(col+j)*dst.Stride+i] = x
			}
		}
		return
	}
	for j := col; j < src.Cols; j++ {
		at := from*src.Stride + j
		row := dst.Row(j)[from:to]
		for i := range row {
			row[i] = src.Data[at]
			at += src.Stride
		}
	}
}
