package ui

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	dialogPadding = 22.0
	buttonHeight  = 44.0
	seatRow       = 44.0
)

// dialogWidth returns the width inside a dialog.
func (a *App) dialogWidth() float64 { return min(a.screen.Max.X-2*gap, 460) - 2*dialogPadding }

// dialog dims the screen, and returns the space inside a panel in its middle.
// It zooms out if it must, for the rest of the frame.
func (a *App) dialog(height float64) geom.Rect {
	size := geom.V(a.dialogWidth(), height)
	if fits := a.screen.Max.Y / (height + 2*dialogPadding + 2*gap); fits < 1 {
		a.zoom(a.scale * fits)
	}
	inside := canvas.Around(a.screen.Center(), size)
	a.c.Clear(canvas.Ink.Fade(0.6))
	a.c.Shadow(inside.Grow(dialogPadding+8), 30, 60, canvas.Black.Fade(0.5))
	a.c.RoundRect(inside.Grow(dialogPadding), 20, canvas.Navy)
	a.c.Outline(inside.Grow(dialogPadding), 20, 1.5, canvas.Slate)
	return inside
}

// showLobby gives the rules, and lets people choose who fills each seat.
func (a *App) showLobby(p *play) {
	style := sized(plain, 15)
	lines, seats := wrap(howTo(p.Scene), a.dialogWidth(), style), len(p.Seats)
	if p.Recording != nil || p.training {
		seats = 0
	}
	area := a.dialog(44 + heightOf(lines, style) + 16 + float64(seats)*seatRow + 10 + 2*buttonHeight + 4)
	a.write(match.Title(p.Scene), cutTop(&area, 44, 0).Min.Add(geom.V(0, 15)), area.Size().X, sized(heading, 26))
	a.paragraph(&area, lines, style)
	area.Min.Y += 16
	rows := cutTop(&area, float64(seats)*seatRow, 10)

	started, label := p.World.Log().Ticks > 0, "Start"
	if started {
		label = "Continue"
	}
	if a.button(cutTop(&area, buttonHeight, 10), label, true) && a.loading == nil {
		p.lobby, p.paused = false, false
	}
	if !started && a.button(column(area, 0, 2, 10), "Watch it learn", false) {
		a.learn(p.Scene, "", a.nextSeed())
	}
	if started && a.button(column(area, 0, 2, 10), "Save replay", false) {
		a.saveReplay(p)
	}
	leave := a.button(column(area, 1, 2, 10), "Menu", false)
	for seat := range seats {
		a.seatChooser(p, seat, cutTop(&rows, seatRow-8, 8))
	}
	if leave {
		a.Leave()
	}
}

func (a *App) seatChooser(p *play, seat int, row geom.Rect) {
	s, y := p.Seats[seat], row.Center().Y
	label := fmt.Sprintf("Seat %d", seat+1)
	if names := p.Scene.Guide.Seats; len(names) == len(p.Seats) {
		label = names[seat]
	} else if len(p.World.Behaviors()) > 1 {
		label = s.Behavior.Name
	}
	picker := geom.R(row.Min.X+row.Size().X*0.34, row.Min.Y, row.Max.X, row.Max.Y)
	a.c.Circle(geom.V(row.Min.X+8, y), 8, canvas.Team(s.Team))
	a.write(label, geom.V(row.Min.X+26, y), picker.Min.X-row.Min.X-30, plain)
	a.c.RoundRect(picker, 10, canvas.Ink)
	name := p.seatName(seat)
	if player := p.Players[seat]; player.Model != nil {
		name += " (model)"
	} else if player.Script != "" {
		name += " (script)"
	}
	a.write(name, picker.Center(), picker.Size().X-90, sized(aligned(strong, canvas.Center), 15))
	for _, step := range [...]int{-1, 1} {
		r := canvas.Around(geom.V(picker.Center().X+float64(step)*(picker.Size().X/2-21), y), geom.V(42, row.Size().Y))
		chevronIcon.at(a.c, r.Center(), pointing(2+step), 1, canvas.Yellow)
		if _, chosen := a.target(r, 10); chosen {
			a.cycle(p, seat, step)
		}
	}
}

// cycle gives a seat the next player on offer who fits it.
func (a *App) cycle(p *play, seat, step int) {
	var offers []agents.Player
	for _, name := range match.Choices(p.Scene) {
		offers = append(offers, agents.Player{Name: name})
	}
	offers = append(offers, p.guests...)
	setup := p.With(p.Players[seat], seat)
	at := slices.IndexFunc(offers, func(o agents.Player) bool { return o.Name == setup.Players[seat].Name })
	a.load(func() (_ func(), err error) {
		for range offers {
			at = (at + step + len(offers)) % len(offers)
			player := offers[at]
			if player.Model == nil {
				if player, err = match.Find(a.all, setup.Scene, player.Name); err != nil {
					return nil, err
				}
			}
			var m *match.Match
			if m, err = match.New(setup.With(player, seat)); err == nil {
				return func() { a.change(m, nil) }, nil
			}
		}
		return nil, err
	})
}

func (a *App) saveReplay(p *play) {
	a.save(fmt.Sprintf("%s-%d.replay", p.Scene.Name, p.Seed), p.Record().Encode())
}

// verdict says how the match ended.
func (p *play) verdict() (title string, color canvas.Color) {
	leader := p.Leader()
	switch {
	case p.Err != nil:
		return "The match stopped", canvas.Red
	case !p.World.RoundOver():
		return "End of the replay", canvas.White
	case p.World.Teams() == 1:
		return "Round over", canvas.White
	case leader == scenes.Nobody:
		return "A draw", canvas.White
	case p.teamName(leader) == "You":
		return "You win!", canvas.Team(leader)
	}
	return p.teamName(leader) + " wins", canvas.Team(leader)
}

func (a *App) showResult(p *play) {
	title, color := p.verdict()
	var lines []string
	height := 120.0
	if p.Err != nil {
		lines = wrap(p.Err.Error(), a.dialogWidth(), plain)
		height = heightOf(lines, plain) + 20
	}
	area := a.dialog(52 + height + 2*buttonHeight + 4)
	a.write(title, cutTop(&area, 40, 12).Center(), area.Size().X, canvas.Style{Size: 32, Color: color, Bold: true, Align: canvas.Center})
	middle := cutTop(&area, height, 0)
	a.paragraph(&middle, lines, plain)
	for team := 0; p.Err == nil && team < p.World.Teams(); team++ {
		r := column(middle, team, p.World.Teams(), 10)
		r.Max.Y -= 14
		a.c.RoundRect(r, corner, canvas.Ink.Fade(0.6))
		a.c.Text(p.score(team), r.Center().Sub(geom.V(0, 12)), 48, canvas.Team(team))
		a.write(p.teamName(team), geom.V(r.Center().X, r.Max.Y-22), r.Size().X-gap, aligned(plain, canvas.Center))
	}
	if a.button(cutTop(&area, buttonHeight, 10), "Play again", true) || a.hotkey("R") {
		a.restart(p)
	}
	if a.button(column(area, 0, 2, 10), "Save replay", false) {
		a.saveReplay(p)
	}
	if a.button(column(area, 1, 2, 10), "Menu", false) {
		a.Leave()
	}
}
