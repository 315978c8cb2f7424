package ui

import (
	"fmt"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
)

const (
	toolSize  = 38.0
	toolCount = 9
)

func (a *App) showToolbar(p *play) {
	if a.SkipMenu {
		byTap := !empty(p.layout.menu) && a.tool(p.layout.menu, pauseIcon, "Pause (Esc)", false)
		if byTap || !a.covered && (a.hotkey("P") || a.padHit("Start")) {
			a.openLobby(p)
		}
		return
	}
	r := p.layout.title
	if !empty(r) {
		title := match.Title(p.Scene)
		if p.Recording != nil {
			title += " (replay)"
		}
		a.write(title, geom.V(r.Min.X, r.Center().Y), r.Size().X, sized(heading, 19))
	}
	place := func(i int) geom.Rect { return column(p.layout.tools, i, toolCount, 4) }
	a.c.Text(fmt.Sprintf("%g×", a.Speed), place(3).Center(), 13, canvas.Mist)

	pause := pauseIcon
	if p.paused {
		pause = playIcon
	}
	if a.tool(place(0), pause, "Pause (P)", p.paused, "P") || !a.covered && a.padHit("Start") {
		p.paused = !p.paused
	}
	if a.tool(place(1), stepIcon, "One tick (N)", false, "N") {
		p.paused, p.countdown = true, 0
		p.Step()
		p.react(p.World.Dt())
	}
	if a.tool(place(2), minusIcon, "Slower (−)", false, "Minus", "NumpadSubtract") {
		a.Speed = max(a.Speed/2, match.MinSpeed)
	}
	if a.tool(place(4), plusIcon, "Faster (+)", false, "Equal", "NumpadAdd") {
		a.Speed = min(a.Speed*2, match.MaxSpeed)
	}
	if a.tool(place(5), eyeIcon, "See what it sees (V)", a.Vision, "V") {
		a.Vision = !a.Vision
	}
	if a.tool(place(6), restartIcon, "Start again (R)", false, "R") {
		a.restart(p)
	}
	if a.tool(place(7), playersIcon, "Rules and players (H)", false, "H") {
		a.openLobby(p)
	}
	covered := a.covered
	a.covered = false // these two work beside a dialog too
	a.muteButton(place(8))
	if a.tool(p.layout.menu, menuIcon, "Menu (Esc)", false) {
		a.Leave()
	}
	a.covered = covered
}

func (a *App) muteButton(r geom.Rect) {
	picture := soundIcon
	if a.Muted {
		picture = mutedIcon
	}
	if a.tool(r, picture, "Sound (M)", false) {
		a.Muted = !a.Muted
	}
}

// tool is a small button that keys can press too.
func (a *App) tool(r geom.Rect, picture icon, hint string, on bool, keys ...string) bool {
	fill, color := canvas.Navy, canvas.Mist
	if a.hovered(r) {
		fill, color = canvas.Slate, canvas.White
		half := faint.Width(hint)/2 + 16
		a.pill(hint, geom.V(min(max(r.Center().X, half), a.screen.Max.X-half), r.Max.Y+20), colored(faint, color))
	}
	if on {
		fill, color = canvas.Yellow, canvas.Ink
	}
	a.c.RoundRect(r, 10, fill)
	picture.at(a.c, r.Center(), 0, 1, color)
	return a.tapped(r) || !a.covered && a.hotkey(keys...)
}
