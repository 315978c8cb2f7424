package ui

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/training"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// learn starts training a new player, who plays on screen meanwhile.
func (a *App) learn(scene *scenes.Definition, link string, seed uint64) {
	a.load(func() (func(), error) {
		l, err := training.New(scene, seed)
		if err != nil {
			return nil, err
		}
		m, err := lessonMatch(l, false, seed)
		if err != nil {
			l.Close()
			return nil, err
		}
		return func() {
			a.Start(m)
			a.play.link, a.play.lesson, a.play.training = link, l, true
		}, nil
	})
}

// lessonMatch has the learner in every seat, but for its rival's in a contest. A
// person takes the first seat instead, and then the learner has all the others.
func lessonMatch(l *training.Run, person bool, seed uint64) (*match.Match, error) {
	w, err := scenes.NewWorld(l.Scene())
	if err != nil {
		return nil, err
	}
	setup := match.Setup{Scene: l.Scene(), Seed: seed, Players: slices.Repeat([]agents.Player{l.Player()}, len(w.Seats()))}
	for i, s := range w.Seats() {
		if s.Team > 0 && !person {
			setup.Players[i] = l.Rival()
		}
	}
	if person {
		setup.Players[0] = agents.Player{Name: match.Keyboard}
	}
	return match.New(setup)
}

// train gives the trainer about two thirds of the time, however long a frame takes to draw.
func (a *App) train(p *play, seconds float64) {
	if !p.training {
		return
	}
	budget := min(max(time.Duration(a.seconds*0.66*float64(time.Second)), 11*time.Millisecond), 200*time.Millisecond)
	if err := p.lesson.Train(seconds, budget); err != nil {
		a.Fail(err)
	}
}

// measure returns the newest point of the lesson's curve in words.
func (p *play) measure() string {
	curve := p.lesson.Curve
	if len(curve) == 0 {
		return "first episodes…"
	}
	if !math.IsNaN(p.lesson.Status().Rating) {
		return fmt.Sprintf("Elo rating %.0f", curve[len(curve)-1].Y)
	}
	return fmt.Sprintf("mean reward %.2f", curve[len(curve)-1].Y)
}

// progress says how far the lesson has come.
func (p *play) progress() string {
	switch status := p.lesson.Status(); {
	case p.lesson.Done():
		return "training is complete"
	case status.Lessons > 0:
		return fmt.Sprintf("learning: lesson %d of %d", status.Lesson, status.Lessons)
	}
	return "learning"
}

func (a *App) lessonPanel(p *play, area *geom.Rect) {
	status := p.lesson.Status()
	inside := a.card(area, p.progress(), min(max(area.Size().Y-50, 150), 250))
	a.write(p.measure(), cutTop(&inside, 22, 8).Min.Add(geom.V(0, 10)), inside.Size().X, sized(colored(strong, canvas.Yellow), 19))
	a.chart(p.lesson.Curve, cutTop(&inside, inside.Size().Y-toolSize-28, 0))
	steps := cutTop(&inside, 28, 0)
	a.c.Write(fmt.Sprintf("%dk of %dk steps", status.Steps/1000, status.MaxSteps/1000), geom.V(steps.Max.X, steps.Min.Y+12), aligned(faint, canvas.Right))
	a.lessonButtons(p, inside)
}

func (a *App) lessonButtons(p *play, r geom.Rect) {
	label := "Watch again"
	if p.training && p.World.Teams() > 1 {
		label = "Take it on"
	} else if p.training {
		label = "Your turn"
	}
	pressed := a.sideButton(column(r, 0, 2, 8), label, p.training) || p.training && !a.covered && (a.in.Hit("Enter") || a.padHit("A"))
	if pressed && a.change(lessonMatch(p.lesson, p.training, a.nextSeed())) {
		p.training, a.Speed = !p.training, 1
		p.remember(p.lesson.Player())
	}
	if a.sideButton(column(r, 1, 2, 8), "Save model", false) {
		a.save(p.Scene.Name+"-learner.safetensors", p.lesson.Player().Model.Encode())
	}
}

// chart draws a curve from step 0 to its end, between its lowest and highest value.
func (a *App) chart(curve []geom.Vec, r geom.Rect) {
	a.c.RoundRect(r, 8, canvas.Ink)
	if len(curve) < 2 {
		return
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, point := range curve {
		low, high = min(low, point.Y), max(high, point.Y)
	}
	high = max(high, low+0.01)
	small := sized(aligned(faint, canvas.Right), 11)
	label := func(y float64) string {
		if high-low > 20 {
			y = math.Round(y)
		}
		return number(y)
	}
	plot := r.Grow(-gap)
	plot.Min.X += max(small.Width(label(low)), small.Width(label(high))) + 2
	place := func(point geom.Vec) geom.Vec {
		return geom.V(plot.Min.X+plot.Size().X*point.X/curve[len(curve)-1].X, plot.Max.Y-plot.Size().Y*(point.Y-low)/(high-low))
	}
	for _, y := range [...]float64{low, (low + high) / 2, high} {
		start := place(geom.V(0, y))
		a.c.Line(start, geom.V(plot.Max.X, start.Y), 1, canvas.Slate.Fade(0.7))
		a.c.Write(label(y), start.Sub(geom.V(6, 0)), small)
	}
	for i, point := range curve[1:] {
		a.c.Line(place(curve[i]), place(point), 2.2, canvas.Yellow)
	}
	end := place(curve[len(curve)-1])
	a.c.Glow(end, 14, canvas.Yellow.Fade(0.6))
	a.c.Circle(end, 3.5, canvas.White)
}
