package cartpole

import (
	"math"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

var guide = scenes.Guide{
	Title: "CartPole",
	HowTo: "Push the cart under the pole to keep it upright for ten seconds. Stay between the flags. It is quick: try half speed.",
	Demos: []scenes.Demo{{Name: "learn", Title: "Learning to balance", Learn: true}},
}

// Scores gives the time for which the pole has stood.
func (state) Scores(w *scenes.World) []scenes.Score {
	return []scenes.Score{{Value: math.Floor(10*float64(w.Ticks())*w.Dt()) / 10, Unit: "seconds"}}
}

// Announce says what ended the balancing.
func (s state) Announce(*scenes.World) scenes.Announcement {
	switch {
	case !s.failed():
		return scenes.Announcement{Title: "Balanced", Reason: "The pole stood for the full ten seconds."}
	case math.Abs(s.x) > trackLimit:
		return scenes.Announcement{Title: "Off the track", Reason: "The cart passed a flag.", Lost: true}
	}
	return scenes.Announcement{Title: "The pole fell", Reason: "It leaned by more than 12 degrees.", Lost: true}
}

func (c *cartPole) Draw(on *canvas.Canvas, between float64) {
	now := geom.V(c.before.x, c.before.angle).Lerp(geom.V(c.x, c.angle), between)
	drawCartPole(on, now.X, now.Y)
}

// drawCartPole has the pole's hinge at y = 0, and its angle growing toward +X.
func drawCartPole(c *canvas.Canvas, x, angle float64) {
	const ground, wheel = -0.36, 0.1
	view := geom.R(-2.8, -1.1, 2.8, 2.2)
	c.Camera(view)
	c.Gradient(view, 0, canvas.Navy, canvas.Slate.Mix(canvas.Violet, 0.3))
	sky := geom.Rand(3)
	for range 40 {
		c.Circle(geom.V(sky.Range(-2.8, 2.8), sky.Range(0.6, 2.2)), sky.Range(0.004, 0.013), canvas.Mist.Fade(0.7))
	}
	c.Glow(geom.V(1.9, 1.55), 0.8, canvas.Mist.Fade(0.25))
	c.Circle(geom.V(1.9, 1.55), 0.2, canvas.Mist)
	for i, hill := range [...]geom.Vec{{X: -1.9, Y: -1.7}, {X: 1.3, Y: -1.85}, {X: -0.4, Y: -2.1}, {X: 2.7, Y: -2}} {
		c.Circle(hill, 2.1, canvas.Slate.Mix(canvas.Navy, 0.4*float64(i/2)))
	}
	c.Rect(geom.R(view.Min.X, view.Min.Y, view.Max.X, ground), canvas.Navy)
	for i := -12.0; i <= 12; i++ {
		c.RoundRect(canvas.Around(geom.V(i/5, ground-0.09), geom.V(0.1, 0.07)), 0.02, canvas.Slate)
	}
	c.Line(geom.V(-2.65, ground-0.03), geom.V(2.65, ground-0.03), 0.06, canvas.Steel)
	for _, end := range [...]float64{-trackLimit, trackLimit} {
		c.Polygon(canvas.Red, geom.V(end, 0.2), geom.V(end*1.1, 0.11), geom.V(end, 0.02))
		c.Line(geom.V(end, ground), geom.V(end, 0.2), 0.025, canvas.Mist)
	}

	c.Push(geom.V(x, 0), 0, 1)
	defer c.Pop()
	// The arc shows how far the pole may lean.
	c.Arc(geom.Vec{}, 2*halfPole+0.16, 0.025, math.Pi/2-angleLimit, math.Pi/2+angleLimit, canvas.Mist.Fade(0.4))
	tip := geom.Heading(math.Pi/2 - angle).Scale(2 * halfPole)
	lean := math.Abs(angle) / angleLimit
	c.Line(geom.Vec{}, tip, 0.11, canvas.Ink)
	c.Line(geom.Vec{}, tip, 0.07, canvas.Orange)
	c.Circle(tip, 0.095, canvas.Ink)
	c.Circle(tip, 0.075, canvas.Yellow.Mix(canvas.Red, lean*lean))

	body := geom.R(-0.3, -0.27, 0.3, 0.02)
	c.RoundRect(body.Grow(0.02), 0.11, canvas.Ink)
	c.Gradient(body, 0.09, canvas.Blue, canvas.Blue.Mix(canvas.Slate, 0.3))
	for _, side := range [...]float64{-1, 1} {
		eye := geom.V(0.08*side, -0.095)
		c.Circle(eye, 0.065, canvas.White)
		c.Circle(eye.Add(geom.Heading(math.Pi/2-5*angle).Scale(0.025)), 0.033, canvas.Ink)
		hub := geom.V(0.2*side, ground+wheel-0.01)
		spoke := geom.Heading(-x / wheel).Scale(0.04)
		c.Circle(hub, wheel-0.01, canvas.Ink)
		c.Circle(hub, wheel-0.04, canvas.Mist)
		c.Line(hub.Sub(spoke), hub.Add(spoke), 0.02, canvas.Slate)
	}
}
