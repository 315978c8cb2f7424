package walker

import (
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	dusk    canvas.Color = 0x3a2f6b
	sunset  canvas.Color = 0xffb27a
	farHill canvas.Color = 0xb0688a
	hill    canvas.Color = 0x6b4479
	soil    canvas.Color = 0x2a2347
)

func (r *robot) Draw(c *canvas.Canvas, between float64) {
	at, _ := r.torso.Between(between)
	view := canvas.Follow(at.Add(geom.V(1, 0)), geom.V(9.6, 5.4), geom.R(trackStart, -1.2, trackEnd, 4.2))
	c.Camera(view)
	c.Gradient(view, 0, dusk, sunset)
	sun := view.Center().Add(geom.V(2.5, 0.6))
	c.Glow(sun, 2.2, canvas.Yellow.Fade(0.5))
	c.Circle(sun, 0.55, canvas.Yellow.Mix(canvas.White, 0.5))
	// What is far away passes slowly.
	drawRidge(c, view, farHill, func(x float64) float64 { return 1.4 + skyline(x-0.9*view.Min.X) })
	drawRidge(c, view, hill, func(x float64) float64 { return 0.7 + 0.7*skyline(1.3*(x-0.7*view.Min.X)+5) })
	drawTrack(c, view)

	r.drawLeg(c, 0, canvas.Blue.Mix(canvas.Navy, 0.45), between)
	r.drawTorso(c, between)
	r.drawLeg(c, 1, canvas.Blue, between)
	c.Write(fmt.Sprintf("%.0f m", r.metres.Of(0)), geom.V(view.Min.X+0.3, view.Max.Y-0.4), canvas.Style{Size: 0.4, Color: canvas.White, Bold: true})
}

func skyline(x float64) float64 { return 0.4*geom.Sin(0.8*x) + 0.2*geom.Sin(1.9*x+1) }

// drawRidge fills the view below a line.
func drawRidge(c *canvas.Canvas, view geom.Rect, color canvas.Color, height func(x float64) float64) {
	corners := []geom.Vec{view.Min.Sub(geom.V(1, 1))}
	for x := view.Min.X - 0.2; x < view.Max.X+0.4; x += 0.2 {
		corners = append(corners, geom.V(x, height(x)))
	}
	c.Polygon(color, append(corners, geom.V(view.Max.X+1, view.Min.Y-1))...)
}

// drawTrack draws the ground, with a post every five metres.
func drawTrack(c *canvas.Canvas, view geom.Rect) {
	first, last := math.Floor(view.Min.X)-1, math.Ceil(view.Max.X)+1
	corners := []geom.Vec{{X: first, Y: view.Min.Y - 1}}
	for x := first; x <= last; x++ {
		corners = append(corners, geom.V(x, groundAt(x)))
	}
	c.Polygon(soil, append(corners, geom.V(last, view.Min.Y-1))...)
	for x := first; x < last; x++ {
		foot := geom.V(x, groundAt(x))
		if x >= 0 && int(x)%5 == 0 {
			sign := foot.Add(geom.V(0, 0.55))
			c.Line(foot, sign, 0.04, canvas.Mist)
			c.RoundRect(canvas.Around(sign, geom.V(0.5, 0.3)), 0.06, canvas.Mist)
			c.Text(fmt.Sprint(x), sign, 0.22, canvas.Navy)
		}
		stripe := [...]canvas.Color{canvas.Orange, canvas.White}[int(x-trackStart+2)%2]
		c.Line(foot.Sub(geom.V(0, 0.04)), geom.V(x+1, groundAt(x+1)-0.04), 0.08, stripe)
	}
}

func (r *robot) drawLeg(c *canvas.Canvas, leg int, color canvas.Color, between float64) {
	top, bottom := geom.V(0, limbLength/2), geom.V(0, -limbLength/2)
	for _, h := range r.hinges[2*leg : 2*leg+2] {
		at, angle := h.lower.Between(between)
		c.Push(at, angle, 1)
		c.Line(top, bottom, 2*limbRadius+0.04, canvas.Ink)
		c.Line(top, bottom, 2*limbRadius-0.02, color)
		c.Circle(top, 0.11, canvas.Ink)
		c.Circle(top, 0.075, color.Mix(canvas.White, 0.6))
		c.Pop()
	}
}

func (r *robot) drawTorso(c *canvas.Canvas, between float64) {
	at, angle := r.torso.Between(between)
	c.Push(at, angle, 1)
	aerial := geom.V(-0.12, 0.6)
	c.Line(geom.V(-0.05, 0.3), aerial, 0.03, canvas.Ink)
	c.Circle(aerial, 0.05, canvas.Red)
	c.Line(geom.V(0, -0.15), geom.V(0, 0.15), 0.54, canvas.Ink)
	c.Line(geom.V(0, -0.15), geom.V(0, 0.15), 0.48, canvas.White)
	c.RoundRect(geom.R(-0.05, 0.07, 0.27, 0.27), 0.09, canvas.Ink)
	c.Circle(geom.V(0.07, 0.17), 0.04, canvas.Green)
	c.Circle(geom.V(0.19, 0.17), 0.04, canvas.Green)
	c.Rect(geom.R(-0.24, -0.08, 0.24, -0.02), canvas.Orange)
	c.Pop()
}

// Locate lets the window point out the robot.
func (r *robot) Locate(*agents.Agent) geom.Vec { return r.torso.Position() }

// Scores shows people the distance, in place of the reward.
func (r *robot) Scores(*scenes.World) []scenes.Score {
	return []scenes.Score{{Value: math.Round(r.metres.Of(0)), Unit: "metres"}}
}

// Announce gives the words for the end of a round.
func (r *robot) Announce(*scenes.World) scenes.Announcement {
	reason := fmt.Sprintf("It got %.1f metres.", r.metres.Of(0))
	if r.falls.Of(0) > 0 {
		return scenes.Announcement{Title: "Down it goes", Reason: reason, Lost: true}
	}
	return scenes.Announcement{Title: "Still standing", Reason: reason}
}
