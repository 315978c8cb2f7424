// Package canvas is what a scene draws on.
package canvas

// Canvas records one frame.
type Canvas struct{}
