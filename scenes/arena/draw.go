package arena

import (
	"math"
	"strconv"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

var (
	floor = geom.R(-halfFloor, -halfFloor, halfFloor, halfFloor)
	shade = canvas.Ink.Fade(0.5)
)

func (a *arena) Draw(c *canvas.Canvas, between float64) {
	seconds := (float64(a.world.Ticks()) + between) * a.world.Dt()
	c.Camera(floor.Grow(0.9))
	a.drawFloor(c)
	if a.button != nil {
		a.button.draw(c, seconds)
	}
	a.drawWalls(c)
	a.drawPost(c, seconds)
	a.drawPennant(c, seconds)
	a.drawSecondsLeft(c)
	for _, p := range a.players {
		p.draw(c, between, seconds)
	}
}

func (a *arena) drawFloor(c *canvas.Canvas) {
	if a.level.void {
		c.Clear(canvas.Ink)
		drawStars(c)
		c.Shadow(floor.Grow(0.1), 0.5, 1.2, canvas.Violet.Fade(0.6))
	} else {
		c.Clear(canvas.Navy)
		c.RoundRect(geom.R(-10.45, -10.65, 10.45, 10), 0.55, canvas.Steel.Mix(canvas.Ink, 0.5))
		c.RoundRect(floor.Grow(0.45), 0.55, canvas.Steel)
	}
	c.Rect(floor, canvas.Slate)
	const tiles, side = 8, 2 * halfFloor / 8
	for y := range tiles {
		for x := y % 2; x < tiles; x += 2 {
			corner := floor.Min.Add(geom.V(float64(x), float64(y)).Scale(side))
			c.Rect(geom.Rect{Min: corner, Max: corner.Add(geom.V(side, side))}, canvas.Slate.Mix(canvas.Steel, 0.07))
		}
	}
	chalk := canvas.Mist.Fade(0.13)
	c.Ring(geom.Vec{}, side, 0.1, chalk)
	c.Circle(geom.Vec{}, 0.18, chalk)
	for _, p := range a.players {
		c.Ring(p.start, 0.72, 0.08, canvas.Team(p.agent.Team).Fade(0.35))
	}
	if a.level.void {
		c.Outline(floor, 0, 0.1, canvas.Violet)
	} else {
		c.Gradient(geom.R(-halfFloor, halfFloor-0.7, halfFloor, halfFloor), 0, shade, canvas.Ink.Fade(0))
	}
}

func drawStars(c *canvas.Canvas) {
	sky := geom.Rand(7)
	for i := range 60 {
		c.Push(geom.Vec{}, float64(i)*math.Pi/2, 1)
		c.Circle(geom.V(sky.Range(-10.8, 10.8), sky.Range(10.25, 10.85)), sky.Range(0.02, 0.06), canvas.Mist)
		c.Pop()
	}
}

// drawWalls draws layer by layer, so that walls which cross look like one.
func (a *arena) drawWalls(c *canvas.Canvas) {
	layers := [...]struct {
		drop  float64
		color canvas.Color
	}{
		{drop: 0.3, color: canvas.Slate.Mix(canvas.Ink, 0.35)},
		{drop: 0.15, color: canvas.Steel.Mix(canvas.Ink, 0.5)},
		{drop: 0, color: canvas.Steel},
	}
	for _, layer := range layers {
		for _, w := range a.level.walls {
			drop := geom.V(0, layer.drop)
			c.Line(w.from.Sub(drop), w.to.Sub(drop), max(2*w.radius, 0.1), layer.color)
		}
	}
}

func (a *arena) flagColor() canvas.Color {
	if a.holder == nil {
		return canvas.White
	}
	return canvas.Team(a.holder.agent.Team)
}

func (a *arena) drawPost(c *canvas.Canvas, seconds float64) {
	at := a.flag.Position()
	color := a.flagColor()
	c.Glow(at, 3, color.Fade(0.3))
	if a.holder == nil {
		_, pulse := math.Modf(seconds * 0.8)
		c.Ring(at, radius+1.1*pulse, 0.07, color.Fade(0.6*(1-pulse)))
	} else {
		const ring = 1.15
		c.Ring(at, ring, 0.3, shade)
		c.Arc(at, ring, 0.2, math.Pi/2, math.Pi/2+2*math.Pi*a.countdown.Left()/countdown, color)
	}
	c.Circle(at, radius+0.07, canvas.Ink)
	c.Circle(at, radius, color.Mix(canvas.Ink, 0.3))
	c.Circle(at.Add(geom.V(0, 0.05)), radius-0.09, color)
}

func (a *arena) drawPennant(c *canvas.Canvas, seconds float64) {
	const height, length, steps = 1.35, 1.05, 7
	at := a.flag.Position()
	color := a.flagColor()
	var cloth [2*steps + 1]geom.Vec
	for i := range steps + 1 {
		along := float64(i) / steps
		middle := at.Add(geom.V(length*along, height-0.36+0.11*along*geom.Sin(5*along-7*seconds)))
		half := geom.V(0, 0.33*(1-along))
		cloth[i] = middle.Add(half)
		cloth[2*steps-i] = middle.Sub(half)
	}
	for i := range 2 * steps {
		c.Line(cloth[i], cloth[i+1], 0.14, canvas.Ink)
	}
	c.Polygon(color, cloth[:]...)
	top := at.Add(geom.V(0, height))
	c.Line(at, top, 0.22, canvas.Ink)
	c.Line(at, top, 0.1, canvas.Mist)
	c.Circle(top, 0.12, canvas.Yellow)
}

func (a *arena) drawSecondsLeft(c *canvas.Canvas) {
	left := a.countdown.Left()
	if a.holder == nil || left <= 0 {
		return
	}
	// The number stands on the side that has room for it.
	at := a.flag.Position()
	badge := at.Add(geom.V(0, math.Copysign(2.15, -at.Y)))
	c.Circle(badge, 0.56, canvas.Ink.Fade(0.8))
	c.Text(strconv.Itoa(int(math.Ceil(left))), badge, 0.85, a.flagColor())
}

func (b *button) draw(c *canvas.Canvas, seconds float64) {
	c.Push(b.body.Position(), 0, buttonHalf)
	defer c.Pop()
	tile := geom.R(-1, -1, 1, 1)
	color := canvas.Violet
	mark := canvas.White
	if b.active() {
		c.Shadow(tile.Grow(0.15), 0.4, 1, color.Fade(0.45+0.15*geom.Sin(4*seconds)))
	} else {
		color = color.Mix(canvas.Slate, 0.75)
		mark = canvas.Violet.Mix(canvas.Slate, 0.4)
	}
	c.RoundRect(tile, 0.25, color.Mix(canvas.Ink, 0.35))
	c.RoundRect(geom.R(-1, -0.86, 1, 1), 0.25, color)
	c.Polygon(mark, geom.V(0.18, 0.62), geom.V(-0.36, -0.05), geom.V(-0.04, -0.05), geom.V(-0.18, -0.52), geom.V(0.36, 0.15), geom.V(0.04, 0.15))
	if !b.active() {
		c.Arc(geom.V(0, 0.05), 0.76, 0.09, math.Pi/2, math.Pi/2-2*math.Pi*(1-b.rest.Left()/restSeconds), canvas.Violet)
	}
}
