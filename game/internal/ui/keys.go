package ui

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
)

const keyRow = 28.0

// keysPanel lists each person's keys. The mouse can press them too.
func (a *App) keysPanel(p *play, area *geom.Rect) {
	people, rows := p.People(), 0
	for _, s := range people {
		rows = max(rows, len(s.Controller.Controls))
	}
	if rows == 0 || float64(rows)*keyRow+cardMargins > area.Size().Y {
		return
	}
	inside := a.card(area, "Keys", float64(rows)*keyRow-4)
	for person, s := range people {
		list := column(inside, person, len(people), 6)
		for i := range s.Controller.Controls {
			control := &s.Controller.Controls[i]
			row := cutTop(&list, keyRow-4, 4)
			p.keyRows[control] = row
			for _, key := range control.Shown() {
				row.Min.X += a.keyCap(key, row.Min, canvas.Team(s.Team), control.Held) + 4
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
	label := keyLabel(key)
	arrow := slices.Index(input.PadButtons[:input.Directions], label)
	if arrow >= 0 {
		label = ""
	}
	r := box(at.X, at.Y, max(style.Width(label)+12, 26), keyRow-4)
	a.c.RoundRect(r, 6, fill)
	a.c.Write(label, r.Center(), style)
	if arrow >= 0 {
		chevronIcon.at(a.c, r.Center(), pointing(arrow), 0.75, style.Color)
	}
	return r.Size().X
}

// keysInWords lists each person's keys on a line, for a dialog.
func keysInWords(m *match.Match) (lines []string) {
	for i, s := range m.Seats {
		if s.Controller == nil {
			continue
		}
		var parts []string
		for _, control := range s.Controller.Controls {
			shown := control.Shown()
			if len(shown) > 0 {
				parts = append(parts, keyLabel(shown[0])+": "+control.Name)
			}
		}
		line := strings.Join(parts, " · ")
		if len(m.People()) > 1 {
			line = seatName(m, i) + " · " + line
		}
		lines = append(lines, line)
	}
	return lines
}

func keyLabel(key string) string {
	return strings.TrimPrefix(strings.TrimPrefix(key, "Digit"), "Arrow")
}
