package ui

import (
	"math"
	"slices"
	"strconv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	countdownSeconds = 3
	resultDelay      = 1.2 // seconds from the last tick to the result
	pollSeconds      = 0.5 // between looks at the files that players and levels come from
)

// play is the screen of a match.
type play struct {
	round
	link  link
	about string // what to watch for, in a demo that says so
	// guests are the models on offer that neither come with the scene nor are stored, such as runs.
	guests   []agents.Player
	learning *learning // nil unless the visitor trains a player

	lobby, paused bool
	hadFocus      bool
	watched       int // the seat whose senses are shown
	vision        vision
	layout        layout

	follower match.Follower
	polled   float64 // seconds since the last look
}

// round is the part of play that each new match starts afresh.
type round struct {
	*stage
	countdown float64
	over      float64 // seconds since the match ended
	calm      float64 // seconds for which the result has shown with the game's controls left alone
	reported  bool
	// proposal is the match with the players chosen in the lobby, while this one may still be continued.
	proposal *match.Match
	keyRows  map[*input.Control]geom.Rect // where the mouse can press each control
}

// show puts another match on the same screen.
func (a *App) show(m *match.Match) {
	p := a.play
	a.finish(p)
	p.round = round{stage: newStage(m), keyRows: map[*input.Control]geom.Rect{}}
	p.paused = false
	if m.HasPeople() {
		p.countdown = countdownSeconds
	}
	p.watched = max(slices.IndexFunc(m.Seats, func(s match.Seat) bool { return s.Network != nil && !s.Template }), 0)
}

// change is show for a match that may have failed to start.
func (a *App) change(m *match.Match, err error) bool {
	if err != nil {
		a.Fail(err)
		return false
	}
	a.show(m)
	return true
}

// relink makes the link name the players on screen.
func (p *play) relink() {
	p.link.demo, p.link.players, p.about = p.Scene.Name, p.Names(), ""
}

// remember keeps models on offer for the seats.
func (p *play) remember(players ...agents.Player) {
	for _, player := range players {
		if player.Model != nil && !slices.Contains(p.Scene.Models(), player.Name) {
			p.guests = slices.DeleteFunc(p.guests, func(g agents.Player) bool { return g.Name == player.Name })
			p.guests = append(p.guests, player)
		}
	}
}

func (p *play) started() bool { return p.World.Log().Ticks > 0 }

func (a *App) restart(p *play) {
	if p.Recording != nil {
		a.change(match.Replay(a.Scenes, p.Recording))
		return
	}
	setup := p.Setup
	setup.Seed = a.nextSeed()
	if a.change(match.New(setup)) && !p.watchingLearner() {
		p.link.seed = nil
	}
}

func (a *App) showPlay(p *play) {
	waiting, lobby := a.loading != nil, p.lobby
	a.arrange(p)
	if !waiting {
		a.run(p)
	}
	result := p.over > resultDelay && !lobby
	a.covered = lobby || result || waiting
	a.showStage(p, p.layout.stage)
	a.showScoreStrip(p, p.layout.strip)
	a.showSidebar(p, p.layout.sidebar)
	a.showTouchButtons(p)
	a.showToolbar(p)
	a.covered = waiting
	switch {
	case a.play != p:
	case lobby:
		a.showLobby(p)
	case a.back() && a.SkipMenu:
		a.openLobby(p)
	case a.back():
		a.Leave()
	case result:
		a.showResult(p)
	}
	a.navigate()
	a.covered = false
}

// run lets the frame's time pass in the match.
func (a *App) run(p *play) {
	// Someone who only watches may be typing elsewhere, as when following a run.
	if p.hadFocus && a.in.Unfocused && p.HasPeople() && !p.lobby {
		a.pause(p)
	}
	p.hadFocus = !a.in.Unfocused
	if a.SkipMenu && !p.lobby && (slices.ContainsFunc(a.in.Held, p.Uses) || len(a.in.Touches) > 0) {
		p.countdown = 0 // whoever is at the controls is ready
	}
	a.readPeople(p)
	// A slow machine falls behind, and stays responsive.
	seconds := min(a.seconds*a.Speed, max(0.25, a.Speed/10))
	switch {
	case p.paused || p.lobby:
	case p.countdown > 0:
		a.countDown(p)
	default:
		p.advance(seconds)
		a.soundEvents(p)
		a.train(p, seconds)
	}
	if p.Over() && !p.lobby {
		a.conclude(p)
	}
	p.polled += a.seconds
	if p.polled > pollSeconds {
		p.polled = 0
		a.poll(p)
	}
}

// pause stops the match. A game without a toolbar goes on from its dialog.
func (a *App) pause(p *play) {
	switch {
	case p.Over():
	case a.SkipMenu:
		a.openLobby(p)
	default:
		p.paused = true
	}
}

func (a *App) readPeople(p *play) {
	for _, s := range p.People() {
		if p.lobby || a.in.Unfocused || p.countdown > 0 {
			s.Controller.Release()
			continue
		}
		s.Controller.Read(a.in, func(c *input.Control) bool {
			return a.touched(p.layout.buttonOf(s.Controller, c)) || a.touched(p.keyRows[c])
		})
	}
}

func (a *App) countDown(p *play) {
	before := p.countdown
	p.countdown -= a.seconds
	switch {
	case p.countdown <= 0:
		a.sound("go")
	case before == countdownSeconds && a.seconds > 0, math.Ceil(before) != math.Ceil(p.countdown):
		a.sound("count")
	}
}

func (a *App) soundEvents(p *play) {
	if a.Speed <= 2 { // any faster, they are only noise
		for _, e := range p.Events {
			a.sound(e.Name)
		}
	}
}

// conclude lets time pass after the match's end.
func (a *App) conclude(p *play) {
	a.finish(p)
	beaten, _ := p.beatenRival()
	if beaten != "" && p.over == 0 {
		a.Store.Put(beatenKey(p.Scene.Name, beaten), []byte{})
	}
	if p.watchingLearner() && p.Err == nil {
		if !p.paused {
			p.over += a.seconds
		}
		if p.over*a.Speed > 0.5 || p.over > resultDelay {
			a.restart(p)
		}
		return
	}
	before := p.over
	p.over += a.seconds
	if before <= resultDelay && p.over > resultDelay {
		a.focus = 0
		a.sound(p.verdict().sound())
	}
}

// poll takes in newer models of the runs that play, and a level that has been saved since.
func (a *App) poll(p *play) {
	if err := p.follower.Poll(p.Match); err != nil {
		a.Fail(err)
	}
	if a.Reload == nil || p.Recording != nil || p.learning != nil {
		return
	}
	scene, err := a.Reload(p.Scene)
	if err != nil {
		a.Fail(err)
	} else if scene != nil && a.change(match.New(p.On(scene))) {
		p.countdown = 0
		a.tell("The level has been loaded again")
	}
}

func (a *App) showStage(p *play, r geom.Rect) {
	p.draw(&a.kit, r, func() {
		if a.Vision {
			a.showSenses(p)
		}
		if !a.covered {
			p.Point(a.c, a.in)
		}
		if p.countdown > 0 {
			a.markPeople(p)
		}
	})
	if !a.SkipMenu { // a line in the page's colour rounds the scene's corners
		a.c.Outline(r.Grow(3), corner+3, 7, canvas.Ink)
	}
	if _, draws := p.World.Scene().(scenes.Drawer); !draws {
		a.write("This scene has no Draw method.", r.Center().Add(geom.V(0, r.Size().Y/4)), r.Size().X, aligned(plain, canvas.Center))
	}
	top := geom.V(r.Center().X, r.Min.Y+r.Size().Y*0.2)
	pointEnded := p.World.Ended() && p.World.Teams() > 1 && p.Scene.Episodes > 1
	winner := p.World.Result().Winner
	switch {
	case a.covered:
	case p.paused:
		a.pill("Paused", top, strong)
	case p.countdown > 0:
		_, part := math.Modf(p.countdown - 1e-9)
		a.c.Circle(r.Center(), 54, canvas.Ink.Fade(0.85))
		a.c.Arc(r.Center(), 46, 5, -math.Pi/2, -math.Pi/2+2*math.Pi*part, canvas.Yellow)
		a.c.Text(strconv.Itoa(int(math.Ceil(p.countdown))), r.Center(), 58, canvas.White)
	case pointEnded && winner == scenes.Nobody:
		a.pill("Draw", top, strong)
	case pointEnded:
		a.pill("Point: "+p.sideName(winner), top, colored(strong, canvas.Team(winner)))
	}
}

// markPeople points out each person's character, where it is known which that is.
func (a *App) markPeople(p *play) {
	locator, ok := p.World.Scene().(scenes.Locator)
	for i, s := range p.Seats {
		if ok && s.Controller != nil && s.Present() {
			a.mark(locator.Locate(&s.Agent), seatName(p.Match, i), canvas.Team(s.Team))
		}
	}
}

// mark rings and labels a place, through the scene's camera.
func (a *App) mark(at geom.Vec, label string, color canvas.Color) {
	unit, pixel, shown := a.scale*a.c.Pixel(), a.c.ToPixels(at), a.c.Shown()
	radius := min(shown.Size().Y/a.scale/20, 30)
	size := geom.V(strong.Width(label)+8, 24)
	margin := size.X / 2 * a.scale
	pixel.X = max(min(pixel.X, shown.Max.X-margin), shown.Min.X+margin)
	pixel.Y += math.Copysign((radius+22)*a.scale, shown.Center().Y-pixel.Y)
	beside := a.c.FromPixels(pixel)
	a.c.Ring(at, (radius+2*geom.Sin(8*a.clock))*unit, 2.5*unit, color)
	a.c.RoundRect(canvas.Around(beside, size.Scale(unit)), 12*unit, color)
	a.c.Text(label, beside, 14*unit, canvas.Ink)
}
