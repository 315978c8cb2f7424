package ui

import (
	"slices"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
)

const touchSize = 72.0

// touchButton is a control on a touch screen.
type touchButton struct {
	seat    match.Seat
	control *input.Control
	place   geom.Rect // in a keypad, its column and its row from the bottom are Min
}

// keypad is the buttons in one of the screen's lower corners.
type keypad struct {
	buttons       []touchButton
	columns, rows int
}

// addColumn adds those of the buttons that a seat has, from the bottom up.
func (k *keypad) addColumn(seat match.Seat, buttons ...int) {
	row := 0
	for _, button := range buttons {
		i := slices.IndexFunc(seat.Controller.Controls, func(c input.Control) bool { return c.Button == button })
		if i >= 0 {
			k.buttons = append(k.buttons, touchButton{seat, &seat.Controller.Controls[i], box(float64(k.columns), float64(row), 1, 1)})
			row++
		}
	}
	k.columns += min(row, 1)
	k.rows = max(k.rows, row)
}

// keypads gives one person's left and right to the left thumb, and the rest to the other. Two people get a corner each.
func keypads(people []match.Seat) (pads [2]keypad) {
	for person, seat := range people[:min(len(people), len(pads))] {
		steering, rest := &pads[person], &pads[person]
		if len(people) == 1 {
			rest = &pads[1]
		}
		steering.addColumn(seat, input.Left)
		steering.addColumn(seat, input.Right)
		var others []int
		for _, c := range seat.Controller.Controls {
			if c.Button >= input.Directions && !slices.Contains(others, c.Button) {
				others = append(others, c.Button)
			}
		}
		upDown := rest
		if steering.columns == 0 {
			upDown = steering
		}
		for column := range slices.Chunk(others, 2+len(others)/5) {
			rest.addColumn(seat, column...)
		}
		upDown.addColumn(seat, input.Down, input.Up)
	}
	return pads
}

// buttonSize returns the largest at which both keypads fit side by side.
func buttonSize(pads [2]keypad, width, height float64) float64 {
	columns, rows := pads[0].columns+pads[1].columns, max(pads[0].rows, pads[1].rows)
	return min(touchSize, (width-gap)/float64(max(columns, 1)), height/float64(max(rows, 1)))
}

func (k *keypad) size(button float64) geom.Vec {
	return geom.V(float64(k.columns), float64(k.rows)).Scale(button)
}

// place appends the buttons as they lie on the screen, from a top left corner.
func (k *keypad) place(dst []touchButton, corner geom.Vec, size float64) []touchButton {
	for _, b := range k.buttons {
		cell := b.place.Min
		b.place = box(corner.X+cell.X*size, corner.Y+(float64(k.rows-1)-cell.Y)*size, size, size).Grow(-0.5)
		dst = append(dst, b)
	}
	return dst
}

func (a *App) showTouchButtons(p *play) {
	for _, b := range p.layout.buttons {
		r, team := b.place.Grow(-3), canvas.Team(b.seat.Team)
		fill, color := canvas.Slate.Mix(team, 0.18), canvas.White
		if b.control.Held {
			fill, color = team, canvas.Ink
		}
		a.c.RoundRect(r, r.Size().X/3.4, fill)
		label := r.Center()
		if b.control.Button < input.Directions {
			chevronIcon.at(a.c, label.Sub(geom.V(0, r.Size().Y/9)), pointing(b.control.Button), r.Size().Y/44, color)
			label.Y += r.Size().Y / 3.8
		}
		a.write(b.control.Name, label, r.Size().X-2, canvas.Style{Size: min(11, r.Size().X/5), Color: color, Align: canvas.Center})
	}
}
