package ui

import (
	"math"
	"slices"
	"strconv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/training"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	countdownSeconds = 3
	resultDelay      = 1.2 // seconds from the last tick to the result
	sidebarWidth     = 290.0
)

// play is the screen of a match.
type play struct {
	round
	link string
	// guests are the players on offer that do not come with the scene, such as dropped models.
	guests []agents.Player

	lobby, paused bool
	hadFocus      bool
	watched       int // the seat whose senses are shown
	vision        vision

	follower match.Follower
	polled   float64 // seconds since the players were last brought up to date
	lesson   *training.Run
	training bool
}

// round is the part of play that each new match starts afresh.
type round struct {
	*stage
	countdown float64
	over      float64 // seconds since the match ended
	reported  bool
	keyRows   map[*input.Control]geom.Rect // where the mouse can press each control
}

func newPlay(m *match.Match) *play {
	p := &play{}
	p.begin(m)
	return p
}

func (p *play) begin(m *match.Match) {
	if p.round = (round{stage: newStage(m), keyRows: map[*input.Control]geom.Rect{}}); m.HasPeople() {
		p.countdown = countdownSeconds
	}
	p.watched = max(slices.IndexFunc(m.Seats, func(s match.Seat) bool { return s.Network != nil }), 0)
}

// remember keeps models on offer for the seats.
func (p *play) remember(players ...agents.Player) {
	for _, player := range players {
		if player.Model != nil && !slices.Contains(p.Scene.Models(), player.Name) {
			p.guests = append(slices.DeleteFunc(p.guests, func(g agents.Player) bool { return g.Name == player.Name }), player)
		}
	}
}

// people returns the seats that people fill.
func (p *play) people() (seats []match.Seat) {
	for _, s := range p.Seats {
		if s.Controller != nil {
			seats = append(seats, s)
		}
	}
	return seats
}

func (p *play) uses(key string) bool {
	return slices.ContainsFunc(p.Seats, func(s match.Seat) bool { return s.Controller != nil && s.Controller.Uses(key) })
}

// change puts another match on the same screen, or shows why it could not start.
func (a *App) change(m *match.Match, err error) bool {
	if err != nil {
		a.Fail(err)
		return false
	}
	a.finish(a.play)
	a.play.begin(m)
	a.play.paused = false
	return true
}

func (a *App) restart(p *play) {
	if p.Recording != nil {
		a.change(match.Replay(a.all, p.Recording))
		return
	}
	setup := p.Setup
	setup.Seed = a.nextSeed()
	a.change(match.New(setup))
}

func (a *App) showPlay(p *play) {
	a.run(p)
	result := p.over > resultDelay && !p.lobby
	lobby := p.lobby
	a.covered = lobby || result
	body := a.screen.Grow(-gap)
	bar := a.toolbarRoom(&body)
	stage, sidebar := a.arrange(p, body)
	a.showStage(p, stage)
	a.showSidebar(p, sidebar)
	if a.in.Touchscreen && !a.covered {
		a.touchControls(p)
	}
	if both := sidebar.Max.X - stage.Min.X; both >= oneRowWidth && sidebar.Min.X > stage.Max.X && !a.in.Touchscreen {
		bar.Min.X, bar.Max.X = stage.Min.X, sidebar.Max.X
	}
	a.toolbar(p, bar)
	a.covered = false
	switch {
	case a.in.Hit("Escape") || a.padHit("Back"):
		a.Leave()
	case a.play != p:
	case lobby:
		a.showLobby(p)
	case result:
		a.showResult(p)
	}
}

// run lets the frame's time pass in the match.
func (a *App) run(p *play) {
	// Someone who only watches may be typing elsewhere, as when following a run.
	if p.hadFocus && a.in.Unfocused && p.HasPeople() {
		p.paused = true
	}
	p.hadFocus = !a.in.Unfocused
	stopped := p.paused || p.lobby
	for person, s := range p.people() {
		if p.lobby || a.in.Unfocused || p.countdown > 0 {
			s.Controller.Release()
			continue
		}
		s.Controller.Read(a.in, func(c *input.Control) bool {
			return person == 0 && a.in.Touchscreen && a.touched(a.touchPlace(c).Grow(5)) || a.touched(p.keyRows[c])
		})
	}
	switch seconds := min(a.seconds*a.Speed, max(0.25, a.Speed/10)); { // a slow machine falls behind, and stays responsive
	case stopped:
	case p.countdown > 0:
		before := p.countdown
		if p.countdown -= a.seconds; p.countdown <= 0 {
			a.sound("go")
		} else if before == countdownSeconds || math.Ceil(before) != math.Ceil(p.countdown) {
			a.sound("count")
		}
	default:
		p.advance(seconds)
		a.soundEvents(p)
		a.train(p, seconds)
		if p.Over() {
			a.conclude(p)
		}
	}
	if p.polled += a.seconds; p.polled > 0.5 {
		p.polled = 0
		a.refresh(p)
	}
}

func (a *App) soundEvents(p *play) {
	if a.Speed <= 2 { // any faster, they are only noise
		for _, e := range p.Events {
			a.sound(e.Name)
		}
	}
}

func (a *App) conclude(p *play) {
	a.finish(p)
	before := p.over
	switch p.over += a.seconds; {
	case p.training && p.Err == nil:
		if p.over*a.Speed > 0.5 {
			a.restart(p)
		}
	case before <= resultDelay && p.over > resultDelay:
		a.focus = 0
		a.sound("result")
	}
}

// refresh brings the players that are still learning up to date.
func (a *App) refresh(p *play) {
	var err error
	if p.training {
		err = p.Update(p.lesson.Player())
	} else {
		err = p.follower.Poll(p.Match)
	}
	if err != nil {
		a.Fail(err)
	}
}

// arrange puts the sidebar beside the scene in a wide window, and under it in a tall one.
func (a *App) arrange(p *play, body geom.Rect) (stage, sidebar geom.Rect) {
	touch := a.in.Touchscreen && p.HasPeople()
	if room := body.Size(); room.X < 1.15*room.Y {
		size := p.fit(geom.V(room.X, max(room.Y-270, room.Y/2)))
		stage = canvas.Around(cutTop(&body, size.Y, gap).Center(), size)
		if touch {
			body.Max.Y -= 2*touchSize + gap
		}
		return stage, body
	}
	size := p.fit(body.Size().Sub(geom.V(sidebarWidth+gap, 0)))
	if touch { // the left thumb gets what room is to spare
		body.Min.X += min(2*touchSize, body.Size().X-size.X-sidebarWidth-gap)
	}
	both := canvas.Around(body.Center(), geom.V(size.X+gap+sidebarWidth, size.Y))
	stage = box(both.Min.X, body.Min.Y, size.X, size.Y)
	if touch {
		body.Max.Y -= 2 * touchSize
	}
	return stage, geom.R(stage.Max.X+gap, body.Min.Y, both.Max.X, body.Max.Y)
}

func (a *App) showStage(p *play, r geom.Rect) {
	p.draw(&a.kit, r, func() {
		if a.Vision {
			p.vision.overlay(&a.kit, p.World, p.Seats[p.watched])
		}
		a.pick(p)
		if p.countdown > 0 {
			a.markPeople(p)
		}
	})
	// A line in the page's colour rounds the scene's corners.
	a.c.Outline(r.Grow(3), corner+3, 7, canvas.Ink)
	top := geom.V(r.Center().X, r.Min.Y+r.Size().Y*0.2)
	switch w := p.World; {
	case a.covered:
	case p.paused:
		a.pill("Paused", top, strong)
	case p.countdown > 0:
		_, part := math.Modf(p.countdown - 1e-9)
		a.c.Circle(r.Center(), 54, canvas.Ink.Fade(0.85))
		a.c.Arc(r.Center(), 46, 5, -math.Pi/2, -math.Pi/2+2*math.Pi*part, canvas.Yellow)
		a.c.Text(strconv.Itoa(int(math.Ceil(p.countdown))), r.Center(), 58, canvas.White)
	case w.Ended() && w.Teams() > 1 && w.Result().Winner == scenes.Nobody:
		a.pill("Draw", top, strong)
	case w.Ended() && w.Teams() > 1:
		a.pill("Point: "+p.teamName(w.Result().Winner), top, colored(strong, canvas.Team(w.Result().Winner)))
	}
}

// pick hands a tap on the scene to the people whose turn it may be.
func (a *App) pick(p *play) {
	picker, ok := p.World.Scene().(scenes.Picker)
	if !ok || a.covered {
		return
	}
	for _, tap := range a.in.Taps {
		for _, s := range p.people() {
			if !a.c.Shown().Contains(tap) || s.Behavior.OnDemand && !s.Deciding() {
				continue
			}
			if branch, action, ok := picker.Pick(&s.Agent, a.c.FromPixels(tap)); ok {
				s.Controller.Pick(branch, action)
			}
		}
	}
}

// markPeople points out each person's character, where it is known which that is.
func (a *App) markPeople(p *play) {
	locator, _ := p.World.Scene().(scenes.Locator)
	for i, s := range p.Seats {
		if s.Controller != nil && locator != nil {
			at, color := locator.Locate(&s.Agent), canvas.Team(s.Team)
			unit, pixel := a.scale*a.c.Pixel(), a.c.ToPixels(at)
			radius := min(a.c.Shown().Size().Y/a.scale/20, 30)
			below := a.c.FromPixels(pixel.Add(geom.V(0, math.Copysign((radius+22)*a.scale, a.c.Shown().Center().Y-pixel.Y))))
			name := p.seatName(i)
			a.c.Ring(at, (radius+2*geom.Sin(8*a.clock))*unit, 2.5*unit, color)
			a.c.RoundRect(canvas.Around(below, geom.V(strong.Width(name)+16, 24).Scale(unit)), 12*unit, color)
			a.c.Text(name, below, 14*unit, canvas.Ink)
		}
	}
}
