package ui

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/training"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// longSeconds is the wait above which people are told that there is a quicker way.
const longSeconds = 300

// learning is a player whom the visitor trains.
type learning struct {
	*training.Run
	stop func()
	name string // under which it is stored
	link link
	// show is the match in which it plays while it learns.
	show match.Setup
	// onScreen is false while a person takes a turn, and the training waits.
	onScreen bool
}

func (l *learning) player() agents.Player { return agents.Player{Name: l.name, Model: l.Learner} }

func (p *play) watchingLearner() bool { return p.learning != nil && p.learning.onScreen }

// suitsWatching reports whether a scene's author has seen to it that learning is quick.
func suitsWatching(scene *scenes.Definition) bool {
	return scene.Guide.Learning != nil || slices.ContainsFunc(scene.Guide.Demos, func(d scenes.Demo) bool { return d.Learn })
}

// learn starts training a new player, who plays on screen meanwhile.
func (a *App) learn(scene *scenes.Definition, at link, seed uint64) {
	a.load(at.String(), func(ctx context.Context) (_ func(), err error) {
		if at.players != nil {
			return nil, fmt.Errorf("the link %s takes no players", at.demo)
		}
		l := &learning{name: a.newModelName(scene), link: at, onScreen: true}
		ctx, l.stop = context.WithCancel(ctx)
		defer func() {
			if err != nil {
				l.stop()
			}
		}()
		l.Run, err = training.Start(ctx, a.Trainer, training.Job{Scene: scene.Name, Sets: at.sets, Seed: seed})
		if err != nil {
			return nil, err
		}
		players := []agents.Player{l.player()}
		if l.Rival != "" {
			rival, err := a.findPlayer(scene, l.Rival)
			if err != nil {
				return nil, err
			}
			players = append(players, rival)
		}
		l.show, err = match.Showing(scene, players, at.sets)
		if err != nil {
			return nil, err
		}
		l.show.Seed = seed
		m, err := match.New(l.show)
		return func() {
			a.Start(m)
			a.play.link, a.play.learning = at, l
		}, err
	})
}

// train takes in the trainer's news. Each model that it has evaluated goes on screen, and into the store.
func (a *App) train(p *play, seconds float64) {
	if !p.watchingLearner() {
		return
	}
	changed, err := p.learning.Advance(seconds)
	if changed && err == nil {
		a.keepLearner(p)
		err = p.Update(p.learning.player())
	}
	if err != nil {
		a.Fail(err)
	}
}

func (a *App) keepLearner(p *play) {
	a.Store.Put(modelKey(p.Scene.Name, p.learning.name), p.learning.Model)
}

// swapWithLearner gives a person the first seat and the learner all the others, or goes back to watching.
func (a *App) swapWithLearner(p *play) {
	l := p.learning
	setup := l.show
	setup.Seed = a.nextSeed()
	for i, player := range l.show.Players {
		if l.onScreen || player.Name == l.name {
			setup = setup.With(l.player(), i)
		}
	}
	if l.onScreen {
		setup = setup.With(agents.Player{Name: match.Keyboard}, 0)
	}
	if !a.change(match.New(setup)) {
		return
	}
	a.keepLearner(p)
	a.Speed = 1
	l.onScreen = !l.onScreen
	p.link = l.link
	if !l.onScreen {
		p.relink()
		p.link.seed = nil
	}
}

// format writes a score of the curve.
func (l *learning) format(score float64) string {
	switch {
	case l.Rival != "":
		return fmt.Sprintf("%.0f%%", 100*score)
	case math.Abs(score) >= 10:
		return number(math.Round(score*10) / 10)
	}
	return number(score)
}

// skill says how well the player on screen did when it was evaluated.
func (l *learning) skill(s *stage) string {
	if l.Rival != "" {
		return fmt.Sprintf("wins %s against %s", l.format(l.Score), playerName(s.Scene, l.Rival))
	}
	return "mean score " + l.format(l.Score)
}

// progress says how far the training has come.
func (l *learning) progress() string {
	switch {
	case l.Failed():
		return "it did not learn this time"
	case l.Done:
		return "training is complete"
	case l.Lessons > 0:
		return fmt.Sprintf("learning: lesson %d of %d", l.Lesson, l.Lessons)
	}
	return "learning"
}

// outlook says how long there is to go, or what has become of the player.
func (l *learning) outlook(scene *scenes.Definition) (text string, color canvas.Color) {
	left := l.TimeLeft()
	switch {
	case l.Failed():
		return "It ended hardly better than chance. That happens to some starts.", canvas.Orange
	case l.Done:
		return "It is kept as " + playerName(scene, l.name) + ".", canvas.Steel
	case l.Steps == 0:
		return "Working out the time left…", canvas.Steel
	case left > longSeconds:
		return fmt.Sprintf("About %s left. The command train %s is much quicker.", duration(left), scene.Name), canvas.Orange
	}
	return fmt.Sprintf("About %s left · %dk of %dk steps", duration(left), l.Steps/1000, l.MaxSteps/1000), canvas.Steel
}

func duration(seconds float64) string {
	switch {
	case seconds < 100:
		return fmt.Sprintf("%.0f s", 5*math.Ceil(seconds/5))
	case seconds < 100*60:
		return fmt.Sprintf("%.0f min", seconds/60)
	}
	return fmt.Sprintf("%.0f h", seconds/3600)
}

func (a *App) learningPanel(p *play, area *geom.Rect) {
	l := p.learning
	outlook, color := l.outlook(p.Scene)
	style := colored(faint, color)
	lines := wrap(outlook, area.Size().X-28, style)
	least := 28 + heightOf(lines, style) + 6 + toolSize
	chart := min(area.Size().Y-cardMargins-least, 170)
	if a.Vision { // the chart gives way
		chart = min(chart, area.Size().Y-cardMargins-least-330)
	}
	if chart < 50 {
		chart = 0
	}
	inside := a.card(area, l.progress(), least+chart)
	a.write(l.skill(p.stage), cutTop(&inside, 22, 6).Min.Add(geom.V(0, 10)), inside.Size().X, sized(colored(strong, canvas.Yellow), 18))
	if chart > 0 {
		a.chart(p, cutTop(&inside, chart-6, 6))
	}
	a.paragraph(&inside, lines, style)
	inside.Min.Y += 6
	a.learningButtons(p, inside)
}

func (a *App) learningButtons(p *play, r geom.Rect) {
	l := p.learning
	first := choice{"Your turn", func() { a.swapWithLearner(p) }}
	switch {
	case !l.onScreen:
		first.label = "Watch again"
	case l.Failed():
		first = choice{"Try again", func() { a.open(link{demo: l.link.demo, sets: l.link.sets}) }}
	case p.World.Teams() > 1:
		first.label = "Take it on"
	}
	byKey := l.onScreen && !a.covered && (a.in.Hit("Enter") || a.padHit("A"))
	if a.sideButton(column(r, 0, 2, 8), first.label, l.onScreen) || byKey {
		first.do()
	}
	if a.sideButton(column(r, 1, 2, 8), "Save model", false) {
		a.saveModel(p)
	}
}

// chart draws the learner's curve over the whole run, on a scale from random play to the shipped model.
func (a *App) chart(p *play, r geom.Rect) {
	l := p.learning
	marks := map[string]float64{"random": l.Random}
	low, high := l.Random, l.Random+max(math.Abs(l.Random), 1) // without a shipped model, noise must not fill the chart
	if l.Shipped != nil && *l.Shipped > l.Random {
		marks["best"], high = *l.Shipped, *l.Shipped
	}
	for _, point := range l.Curve {
		low, high = min(low, point.Y), max(high, point.Y)
	}
	a.c.RoundRect(r, 8, canvas.Ink)
	plot := r.Grow(-10)
	place := func(point geom.Vec) geom.Vec {
		share := geom.V(min(point.X/float64(l.MaxSteps), 1), (high-point.Y)/(high-low))
		return plot.Min.Add(geom.V(plot.Size().X*share.X, plot.Size().Y*share.Y))
	}
	small := sized(faint, 11)
	for name, score := range marks {
		start := place(geom.V(0, score))
		end := geom.V(plot.Max.X, start.Y)
		a.c.Line(start, end, 1, canvas.Slate)
		label := playerName(p.Scene, name) + " " + l.format(score)
		if name == "random" { // a curve that rises leaves these two corners free
			a.c.Write(label, end.Sub(geom.V(0, 8)), aligned(small, canvas.Right))
		} else {
			a.c.Write(label, start.Add(geom.V(0, 9)), small)
		}
	}
	for i, point := range l.Curve[1:] {
		a.c.Line(place(l.Curve[i]), place(point), 2.2, canvas.Yellow)
	}
	end := place(l.Curve[len(l.Curve)-1])
	a.c.Glow(end, 14, canvas.Yellow.Fade(0.6))
	a.c.Circle(end, 3.5, canvas.White)
}
