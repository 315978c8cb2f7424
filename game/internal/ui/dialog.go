package ui

import (
	"slices"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

const (
	dialogPadding = 22.0
	buttonHeight  = 44.0
	buttonRow     = buttonHeight + 10
)

// dialogWidth returns the width inside a dialog.
func (k *kit) dialogWidth() float64 { return min(k.screen.Max.X-2*gap, 480) - 2*dialogPadding }

// dialog dims the screen, and returns the space inside a panel in its middle.
// It zooms out if it must, for the rest of the frame.
func (k *kit) dialog(height float64) geom.Rect {
	size := geom.V(k.dialogWidth(), height)
	fits := k.screen.Max.Y / (height + 2*dialogPadding + 2*gap)
	if fits < 1 {
		k.zoom(k.scale * fits)
	}
	inside := canvas.Around(k.screen.Center(), size)
	k.c.Clear(canvas.Ink.Fade(0.6))
	k.c.Shadow(inside.Grow(dialogPadding+8), 30, 60, canvas.Black.Fade(0.5))
	k.c.RoundRect(inside.Grow(dialogPadding), 20, canvas.Navy)
	k.c.Outline(inside.Grow(dialogPadding), 20, 1.5, canvas.Slate)
	return inside
}

// choice is one of a dialog's buttons.
type choice struct {
	label string
	do    func()
}

// choiceRows gives the first choice a row of its own, and the others rows of two or three.
func (k *kit) choiceRows(choices []choice) [][]choice {
	across := 2
	if len(choices)%2 == 0 && k.dialogWidth() > 400 {
		across = 3
	}
	return slices.AppendSeq([][]choice{choices[:1]}, slices.Chunk(choices[1:], across))
}

func heightOfChoices(rows [][]choice) float64 { return float64(len(rows)-1)*buttonRow + buttonHeight }

// choose draws rows of choices, and returns what to do for the one that was chosen, if any was.
func (k *kit) choose(area geom.Rect, rows [][]choice) (do func()) {
	do = func() {}
	for i, row := range rows {
		line := cutTop(&area, buttonHeight, buttonRow-buttonHeight)
		for j, c := range row {
			if k.button(column(line, j, len(row), 10), c.label, i == 0) {
				do = c.do
			}
		}
	}
	return do
}
