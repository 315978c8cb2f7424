package ui

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/geom"
)

const (
	keyRow     = 28.0
	touchSize  = 72.0
	directions = 4 // the first of input.PadButtons
)

// keysPanel lists each person's keys. The mouse can press them too.
func (a *App) keysPanel(p *play, area *geom.Rect) {
	people, rows := p.people(), 0
	for _, s := range people {
		rows = max(rows, len(s.Controller.Controls))
	}
	if rows == 0 || float64(rows)*keyRow+50 > area.Size().Y {
		return
	}
	inside := a.card(area, "Keys", float64(rows)*keyRow-4)
	for person, s := range people {
		list := column(inside, person, len(people), 6)
		for i := range s.Controller.Controls {
			control := &s.Controller.Controls[i]
			row := cutTop(&list, keyRow-4, 4)
			p.keyRows[control] = row
			for _, key := range control.Keys {
				if !strings.HasPrefix(key, "Pad") {
					row.Min.X += a.keyCap(key, row.Min, canvas.Team(s.Team), control.Held) + 4
				}
			}
			a.write(control.Name, geom.V(row.Min.X+5, row.Center().Y), row.Size().X-5, plain)
		}
	}
}

// keyCap draws a key, and returns its width.
func (a *App) keyCap(key string, at geom.Vec, lit canvas.Color, held bool) float64 {
	style, fill := sized(aligned(strong, canvas.Center), 12), canvas.Slate
	if held {
		style.Color, fill = canvas.Ink, lit
	}
	label := strings.TrimPrefix(key, "Digit")
	arrow := slices.Index(input.PadButtons[:directions], strings.TrimPrefix(key, "Arrow"))
	if arrow >= 0 {
		label = ""
	}
	r := box(at.X, at.Y, max(style.Width(label)+12, 26), keyRow-4)
	a.c.RoundRect(r, 6, fill)
	if a.c.Write(label, r.Center(), style); arrow >= 0 {
		chevronIcon.at(a.c, r.Center(), pointing(arrow), 0.75, style.Color)
	}
	return r.Size().X
}

// touchPlace gives left and right to the left thumb, and the rest to the right one.
func (a *App) touchPlace(c *input.Control) geom.Rect {
	room := a.screen.Grow(-gap)
	cell := func(x float64, up int) geom.Rect {
		return box(x, room.Max.Y-touchSize*float64(up+1), touchSize, touchSize).Grow(-4)
	}
	switch other := c.Button - directions; {
	case other >= 0:
		return cell(room.Max.X-touchSize*float64(2+other/2), other%2)
	case c.Button%2 == 1:
		return cell(room.Min.X+touchSize*float64(c.Button/2), 0)
	}
	return cell(room.Max.X-touchSize, 1-c.Button/2)
}

func (a *App) touchControls(p *play) {
	people := p.people()
	if len(people) == 0 {
		return
	}
	for i := range people[0].Controller.Controls {
		control := &people[0].Controller.Controls[i]
		r, fill, color := a.touchPlace(control), canvas.Slate, canvas.White
		if control.Held {
			fill, color = canvas.Team(people[0].Team), canvas.Ink
		}
		a.c.RoundRect(r, 20, fill.Fade(0.9))
		label := r.Center()
		if control.Button < directions {
			chevronIcon.at(a.c, label.Sub(geom.V(0, 7)), pointing(control.Button), 1.5, color)
			label.Y += 17
		}
		a.write(control.Name, label, r.Size().X-4, canvas.Style{Size: 11, Color: color, Align: canvas.Center})
	}
}
