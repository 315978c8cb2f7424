package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// calmSeconds is how long the game's controls must be left alone before they work the result's buttons.
const calmSeconds = 0.7

// verdict is how a match ended, in words.
type verdict struct {
	scenes.Announcement
	color canvas.Color
}

func (v verdict) sound() string {
	if v.Lost {
		return "lost"
	}
	return "result"
}

// verdict completes the scene's announcement.
func (s *stage) verdict() verdict {
	v := verdict{color: canvas.White}
	if s.World.RoundOver() {
		v.Announcement = s.Announce()
	}
	winner := s.Winner()
	switch {
	case s.Err != nil:
		return verdict{scenes.Announcement{Title: "The match stopped", Reason: s.Err.Error(), Lost: true}, canvas.Red}
	case !s.World.RoundOver():
		return verdict{scenes.Announcement{Title: "End of the replay", Reason: "It was saved before the match was over."}, canvas.White}
	case v.Title != "" && v.Lost:
		v.color = canvas.Red
	case v.Title != "":
		v.color = canvas.Green
	case len(s.Scores()) == 1 && s.World.Result().Ending == agents.TimedOut:
		v.Title = "Time is up"
	case len(s.Scores()) == 1:
		v.Title = "Game over"
	case winner == scenes.Nobody:
		v.Title = "A draw"
	case s.sideName(winner) == "You":
		v.Title, v.color = "You win!", canvas.Team(winner)
	default:
		v.Title, v.color = s.sideName(winner)+" wins", canvas.Team(winner)
		v.Lost = s.HasPeople() && !s.hasPerson(winner)
	}
	v.Reason = cmp.Or(v.Reason, s.reason())
	return v
}

// reason says why a contest ended, where the scene does not.
func (s *stage) reason() string {
	drawn := s.Scene.Episodes
	for team := range s.World.Teams() {
		drawn -= s.World.Points(team)
	}
	switch {
	case s.World.Teams() == 1:
		return ""
	case s.Scene.Episodes > 1 && drawn > 0:
		return fmt.Sprintf("All %d points have been played, with %d drawn.", s.Scene.Episodes, drawn)
	case s.Scene.Episodes > 1:
		return fmt.Sprintf("All %d points have been played.", s.Scene.Episodes)
	case s.World.Result().Ending == agents.TimedOut:
		return "The time ran out."
	}
	return ""
}

func (a *App) showResult(p *play) {
	v := p.verdict()
	centred := sized(aligned(plain, canvas.Center), 15)
	reason := wrap(v.Reason, a.dialogWidth(), centred)
	scores, scoresHeight := p.Scores(), 100.0
	_, scored := p.World.Scene().(scenes.Scorer)
	if p.Err != nil || a.SkipMenu && !scored && len(scores) == 1 {
		scores, scoresHeight = nil, 0
	}
	choices := a.choiceRows(a.resultChoices(p))
	area := a.dialog(46 + heightOf(reason, centred) + gap + spaced(scoresHeight) + heightOfChoices(choices))

	title := canvas.Style{Size: 32, Color: v.color, Bold: true, Align: canvas.Center}
	title.Size *= max(min(area.Size().X/(title.Width(v.Title)+1), 1), 0.6)
	a.write(v.Title, cutTop(&area, 40, 6).Center(), area.Size().X, title)
	a.paragraph(&area, reason, centred)
	area.Min.Y += gap
	row := cutTop(&area, spaced(scoresHeight), 0)
	row.Max.Y -= gap
	for side, score := range scores {
		r, label := column(row, side, len(scores), 10), p.sideName(side)
		if len(scores) == 1 && score.Unit != "" {
			label = score.Unit
		}
		a.c.RoundRect(r, corner, canvas.Ink.Fade(0.6))
		a.c.Text(number(score.Value), r.Center().Sub(geom.V(0, 12)), 46, canvas.Team(side))
		a.write(label, geom.V(r.Center().X, r.Max.Y-20), r.Size().X-gap, aligned(plain, canvas.Center))
	}

	a.ignorePlaying(p)
	a.choose(area, choices)()
	if a.play == p && a.hotkey("R") {
		a.restart(p)
	}
}

// ignorePlaying keeps whoever is still working the game's controls from dismissing the result unread.
func (a *App) ignorePlaying(p *play) {
	if p.calm < calmSeconds {
		p.calm += a.seconds
		pressing := slices.ContainsFunc(p.layout.buttons, func(b touchButton) bool { return b.control.Held })
		if pressing || slices.ContainsFunc(a.in.Pressed, p.Uses) {
			p.calm = 0
		}
		a.in.Taps = nil
	}
	// Space is the usual key to fire with, and Enter is there for the buttons.
	a.in.Pressed = slices.DeleteFunc(a.in.Pressed, func(key string) bool {
		return p.Uses(key) && (p.calm < calmSeconds || key == "Space")
	})
}

func (a *App) resultChoices(p *play) (choices []choice) {
	beaten, next := p.beatenRival()
	if next != "" {
		choices = append(choices, choice{"Next: " + playerName(p.Scene, next), func() { a.replaceRival(p, beaten, next) }})
	}
	choices = append(choices, choice{"Play again", func() { a.restart(p) }})
	if a.SkipMenu {
		return choices
	}
	if _, ok := p.trainedModel(); ok {
		choices = append(choices, choice{"Save model", func() { a.saveModel(p) }})
	}
	if p.learning != nil && !p.watchingLearner() {
		choices = append(choices, choice{"Watch again", func() { a.swapWithLearner(p) }})
	}
	return append(choices, choice{"Save replay", func() { a.saveReplay(p) }}, choice{"Menu", a.Leave})
}

// replaceRival starts a match with another player in a rival's seats.
func (a *App) replaceRival(p *play, rival, next string) {
	var seats []int
	for i, s := range p.Seats {
		if p.Players[i].Name == rival && !p.hasPerson(s.Team) {
			seats = append(seats, i)
		}
	}
	setup := p.Setup
	setup.Seed = a.nextSeed()
	a.load(a.Link(), func(context.Context) (func(), error) {
		player, err := a.findPlayer(setup.Scene, next)
		return func() {
			if a.change(match.New(setup.With(player, seats...))) {
				p.relink()
				p.link.seed = nil
			}
		}, err
	})
}
