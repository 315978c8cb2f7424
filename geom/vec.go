// Package geom holds vectors, random numbers and elementary functions that give
// the same bits on every platform. This takes a step of length 2 in a random direction:
//
//	random := geom.Rand(1)
//	step := geom.Heading(random.Range(0, 360) * geom.Degree).Scale(2)
//	fmt.Printf("%.1f\n", step.Len()) // 2.0
//
// Go fuses a*b + c into one instruction on arm64 and GOAMD64=v3, and the
// functions of package math differ in their last bits between platforms. A
// scene that should replay everywhere takes those functions from here, and
// rounds each product that feeds a sum: float64(a*b) + c.
package geom

import "math"

// Vec is a point or a direction. Angles are in radians and grow from +X toward +Y.
type Vec struct{ X, Y float64 }

// V returns the vector (x, y).
func V(x, y float64) Vec { return Vec{x, y} }

// Heading returns the unit vector at the given angle.
func Heading(angle float64) Vec {
	sin, cos := SinCos(angle)
	return Vec{cos, sin}
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Neg returns -v.
func (v Vec) Neg() Vec { return Vec{-v.X, -v.Y} }

// Scale returns v times s.
func (v Vec) Scale(s float64) Vec { return Vec{float64(v.X * s), float64(v.Y * s)} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// Cross returns the z component of the cross product: positive when w lies at a greater angle than v.
func (v Vec) Cross(w Vec) float64 { return float64(v.X*w.Y) - float64(v.Y*w.X) }

// Perp returns v turned a quarter turn toward greater angles.
func (v Vec) Perp() Vec { return Vec{-v.Y, v.X} }

// Rotate returns v turned by the angle of the unit vector by.
func (v Vec) Rotate(by Vec) Vec {
	return Vec{float64(v.X*by.X) - float64(v.Y*by.Y), float64(v.X*by.Y) + float64(v.Y*by.X)}
}

// Unrotate undoes Rotate: it gives v in the frame whose X axis is the unit vector by.
func (v Vec) Unrotate(by Vec) Vec { return Vec{by.Dot(v), by.Cross(v)} }

// Len returns the length of v.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance from v to w.
func (v Vec) Dist(w Vec) float64 { return v.Sub(w).Len() }

// Unit returns v scaled to length 1, or the zero vector if v is zero.
func (v Vec) Unit() Vec {
	length := v.Len()
	if length == 0 {
		return Vec{}
	}
	return v.Scale(1 / length)
}

// Angle returns the angle of v, from -π to π.
func (v Vec) Angle() float64 { return Atan2(v.Y, v.X) }

// Lerp returns the point a fraction t of the way from v to w.
func (v Vec) Lerp(w Vec, t float64) Vec { return v.Add(w.Sub(v).Scale(t)) }

// Rect is an upright rectangle, edges included.
type Rect struct{ Min, Max Vec }

// R returns the rectangle with corners (x0, y0) and (x1, y1), in either order.
func R(x0, y0, x1, y1 float64) Rect {
	return Rect{Vec{min(x0, x1), min(y0, y1)}, Vec{max(x0, x1), max(y0, y1)}}
}

// Size returns the width and height.
func (r Rect) Size() Vec { return r.Max.Sub(r.Min) }

// Center returns the middle of r.
func (r Rect) Center() Vec { return r.Min.Add(r.Max).Scale(0.5) }

// Grow returns r with each edge moved outward by margin.
func (r Rect) Grow(margin float64) Rect {
	return Rect{r.Min.Sub(Vec{margin, margin}), r.Max.Add(Vec{margin, margin})}
}

// Contains reports whether p lies in r.
func (r Rect) Contains(p Vec) bool {
	return r.Min.X <= p.X && p.X <= r.Max.X && r.Min.Y <= p.Y && p.Y <= r.Max.Y
}

// Overlaps reports whether r and s share a point.
func (r Rect) Overlaps(s Rect) bool {
	return r.Min.X <= s.Max.X && s.Min.X <= r.Max.X && r.Min.Y <= s.Max.Y && s.Min.Y <= r.Max.Y
}
