package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
)

const seatRow = 44.0

func (a *App) openLobby(p *play) {
	p.lobby, a.focus = true, 0
}

// resume closes the lobby, and drops the changes that were made in it during a match.
func (p *play) resume() {
	p.lobby, p.paused, p.proposal = false, false, nil
}

// propose seats other players at once if the match has yet to start, and otherwise once the user agrees to a new one.
func (a *App) propose(p *play, m *match.Match) {
	switch {
	case !p.started() || p.Over():
		a.show(m)
		p.relink()
	case slices.EqualFunc(m.Players, p.Players, func(a, b agents.Player) bool { return a.Name == b.Name }):
		p.proposal = nil
	default:
		p.proposal = m
	}
}

// showLobby gives the rules, and lets people choose who fills each seat.
func (a *App) showLobby(p *play) {
	m := cmp.Or(p.proposal, p.Match)
	style, width := sized(plain, 15), a.dialogWidth()
	rules := wrap(p.explanation(), width, style)
	var notes []string
	if !a.in.Touchscreen {
		for _, line := range keysInWords(m) {
			notes = append(notes, wrap(line, width, faint)...)
		}
	}
	if !p.started() && !a.SkipMenu && !suitsWatching(p.Scene) {
		notes = append(notes, wrap("Watching this one learn may take more than five minutes.", width, faint)...)
	}
	seats := len(m.Seats)
	if p.Recording != nil || p.watchingLearner() || a.SkipMenu && seats == 1 {
		seats = 0
	}
	choices := a.choiceRows(a.lobbyChoices(p))
	area := a.dialog(44 + heightOf(rules, style) + 6 + heightOf(notes, faint) + 12 + float64(seats)*seatRow + 6 + heightOfChoices(choices))

	a.write(match.Title(p.Scene), cutTop(&area, 44, 0).Min.Add(geom.V(0, 15)), width, sized(heading, 26))
	a.paragraph(&area, rules, style)
	area.Min.Y += 6
	a.paragraph(&area, notes, faint)
	area.Min.Y += 12
	rows := cutTop(&area, float64(seats)*seatRow, 6)
	chosen := a.choose(area, choices) // before the seats, so that the first button has the focus
	for seat := range seats {
		a.seatChooser(p, m, seat, cutTop(&rows, seatRow-8, 8))
	}
	switch {
	case !a.back():
		chosen()
	case p.started() || a.SkipMenu:
		p.resume()
	default:
		a.Leave()
	}
}

func (a *App) lobbyChoices(p *play) (choices []choice) {
	switch {
	case p.proposal != nil:
		choices = []choice{{"New match with these players", func() { a.accept(p) }}, {"Continue the old one", p.resume}}
	case !p.started() && !p.watchingLearner():
		choices = []choice{{"Start", p.resume}}
	default:
		choices = []choice{{"Continue", p.resume}}
	}
	switch {
	case a.SkipMenu:
		return append(choices, choice{"Start again", func() {
			a.restart(p)
			p.resume()
		}})
	case p.watchingLearner():
	case p.started():
		choices = append(choices, choice{"Save replay", func() { a.saveReplay(p) }})
	default:
		choices = append(choices, choice{"Watch it learn", func() { a.open(link{demo: p.Scene.Name + "/learn", sets: p.link.sets}) }})
	}
	if _, ok := p.trainedModel(); ok {
		choices = append(choices, choice{"Save model", func() { a.saveModel(p) }})
	}
	if a.OnOpen != nil {
		choices = append(choices, choice{"Open a file", a.OnOpen})
	}
	return append(choices, choice{"Menu", a.Leave})
}

func (a *App) accept(p *play) {
	a.show(p.proposal)
	p.relink()
	p.resume()
}

func (a *App) seatChooser(p *play, m *match.Match, seat int, row geom.Rect) {
	s, y := m.Seats[seat], row.Center().Y
	label := fmt.Sprintf("Seat %d", seat+1)
	switch {
	case len(m.Scene.Guide.Seats) == len(m.Seats):
		label = m.Scene.Guide.Seats[seat]
	case slices.ContainsFunc(m.Seats, func(other match.Seat) bool { return other.Kind != s.Kind }):
		label = s.Behavior.Name
	}
	picker := geom.R(row.Min.X+row.Size().X*0.32, row.Min.Y, row.Max.X, row.Max.Y)
	a.c.Circle(geom.V(row.Min.X+8, y), 8, canvas.Team(s.Team))
	a.write(label, geom.V(row.Min.X+26, y), picker.Min.X-row.Min.X-30, plain)
	a.c.RoundRect(picker, 10, canvas.Ink)
	name := seatName(m, seat)
	if m.Players[seat].Script != "" {
		name += " (script)"
	}
	a.write(name, picker.Center(), picker.Size().X-84, sized(aligned(strong, canvas.Center), 15))
	for step, direction := range [...]int{input.Left, input.Right} {
		step = 2*step - 1
		r := canvas.Around(geom.V(picker.Center().X+float64(step)*(picker.Size().X/2-21), y), geom.V(42, row.Size().Y))
		chevronIcon.at(a.c, r.Center(), pointing(direction), 1, canvas.Yellow)
		if a.target(r) {
			a.cycle(p, m.Setup, seat, step)
		}
	}
}

// offers returns the names of all who might fill a seat: people, the ladder from its foot, the visitor's own models, and the rest.
func (a *App) offers(p *play) (names []string) {
	all := slices.Concat([]string{match.Keyboard}, ladder(p.Scene), a.ownModels(p.Scene))
	for _, guest := range p.guests {
		all = append(all, guest.Name)
	}
	for _, name := range append(all, match.Choices(p.Scene)...) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// cycle proposes the next player on offer who fits a seat.
func (a *App) cycle(p *play, setup match.Setup, seat, step int) {
	names, guests := a.offers(p), slices.Clone(p.guests)
	at := slices.Index(names, setup.Players[seat].Name)
	find := func(name string) (agents.Player, error) {
		i := slices.IndexFunc(guests, func(g agents.Player) bool { return g.Name == name })
		if i >= 0 && !slices.Contains(a.ownModels(setup.Scene), name) {
			return guests[i], nil
		}
		return a.findPlayer(setup.Scene, name)
	}
	a.load(a.Link(), func(context.Context) (_ func(), misfit error) {
		for range names {
			at = (at + step + len(names)) % len(names)
			player, err := find(names[at])
			if err != nil {
				return nil, err
			}
			m, err := match.New(setup.With(player, seat))
			if err == nil {
				return func() { a.propose(p, m) }, nil
			}
			misfit = err
		}
		return nil, misfit
	})
}
