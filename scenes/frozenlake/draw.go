package frozenlake

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	ice   canvas.Color = 0xd3ecff
	snow  canvas.Color = 0xf2f7ff
	water canvas.Color = 0x14467f
	pine  canvas.Color = 0x1f7a6d
)

func guide(title string) scenes.Guide {
	return scenes.Guide{
		Title: title,
		HowTo: "Reach the fish without falling into a hole. On slippery ice, two moves in three go to one side. " +
			"When a model plays, arrows show its choices and warm cells are those it values most.",
		Demos: []scenes.Demo{{Name: "learn", Title: "Learning the way", Learn: true}},
	}
}

// Scores counts the moves made.
func (l *lake) Scores(w *scenes.World) []scenes.Score {
	return []scenes.Score{{Value: float64(w.Ticks()), Unit: "moves"}}
}

// Announce says where the crossing ended.
func (l *lake) Announce(*scenes.World) scenes.Announcement {
	switch {
	case l.kind(l.cell) == goal:
		return scenes.Announcement{Title: "Fish for dinner", Reason: "The penguin made it across."}
	case l.kind(l.cell) == hole && l.slipped:
		return scenes.Announcement{Title: "Into the water", Reason: "The penguin slipped into a hole.", Lost: true}
	case l.kind(l.cell) == hole:
		return scenes.Announcement{Title: "Into the water", Reason: "The penguin walked into a hole.", Lost: true}
	}
	return scenes.Announcement{Title: "Out of moves", Reason: "The fish got away.", Lost: true}
}

// center returns the middle of a cell. A cell is 1 wide, and y points down.
func (g grid) center(cell int) geom.Vec {
	return geom.V(float64(cell%len(g))+0.5, float64(cell/len(g))+0.5)
}

// Pick moves toward the place that was clicked.
func (l *lake) Pick(_ *agents.Agent, at geom.Vec) (branch, action int, ok bool) {
	way := at.Sub(l.center(l.cell))
	farthest := 0.5 // a click in the penguin's own cell is no move
	for move, step := range moves {
		along := way.Dot(geom.V(float64(step.columns), float64(step.rows)))
		if along > farthest {
			farthest = along
			action = move
			ok = true
		}
	}
	return 0, action, ok
}

func (l *lake) Draw(c *canvas.Canvas, between float64) {
	drawShore(c, float64(len(l.grid)))
	for cell := range l.cells() {
		l.drawCell(c, cell)
	}
	eased := between * between * (3 - 2*between)
	size := 1.0
	if l.kind(l.cell) == hole {
		size -= 0.45 * eased * eased
	}
	lean := 0.0
	if l.slipped {
		lean = 0.5 * math.Sin(math.Pi*between)
	}
	from, to := l.center(l.before), l.center(l.cell)
	at := from.Lerp(to, eased)
	c.Push(at.Add(geom.V(0, -0.07)), lean, 0.88*size)
	drawPenguin(c, to.Sub(from).Scale(0.018))
	c.Pop()
	if l.kind(l.cell) == hole {
		c.Ring(l.center(l.cell), 0.15+0.17*eased, 0.03, ice.Fade(0.8*eased))
	}
}

// drawShore sets the camera, and draws the snow and trees around a lake of the given width.
func drawShore(c *canvas.Canvas, width float64) {
	unit := width / 4
	lake := geom.R(0, 0, width, width)
	view := geom.R(-1.5*unit, -0.4*unit, width+1.5*unit, width+0.4*unit)
	c.CameraDown(view)
	c.Gradient(view, 0, canvas.Navy, canvas.Slate)
	r := geom.Rand(7)
	for range 90 {
		c.Circle(geom.V(r.Range(view.Min.X, view.Max.X), r.Range(view.Min.Y, view.Max.Y)), unit*r.Range(0.006, 0.02), snow.Fade(0.5))
	}
	for i := range 10 {
		x := r.Range(0.6, 1.15) * unit
		if i%2 == 0 {
			x = -x
		} else {
			x += width
		}
		c.Push(geom.V(x, unit*(0.45+0.86*float64(i/2)+r.Range(-0.1, 0.1))), 0, unit*r.Range(0.75, 1))
		drawPine(c)
		c.Pop()
	}
	c.Shadow(lake.Grow(0.2*unit), 0.3*unit, 0.25*unit, canvas.Ink.Fade(0.7))
	c.Gradient(lake.Grow(0.17*unit), 0.26*unit, snow, canvas.Mist)
	c.RoundRect(lake.Grow(0.04), 0.16, canvas.Steel.Mix(canvas.Blue, 0.5))
}

func drawPine(c *canvas.Canvas) {
	c.Line(geom.V(-0.25, 0.06), geom.V(0.25, 0.06), 0.12, canvas.Mist.Fade(0.35))
	c.Line(geom.V(0, 0.02), geom.V(0, -0.1), 0.09, canvas.Ink)
	for tier := range 3 {
		half := 0.34 - 0.08*float64(tier)
		foot := -0.08 - 0.2*float64(tier)
		top := geom.V(0, foot-0.36)
		c.Polygon(pine.Mix(canvas.Navy, 0.4-0.15*float64(tier)), top, geom.V(half, foot), geom.V(-half, foot))
		if tier == 2 {
			c.Polygon(snow, top, geom.V(half/2, foot-0.18), geom.V(0, foot-0.14), geom.V(-half/2, foot-0.18))
		}
	}
}

func (l *lake) drawCell(c *canvas.Canvas, cell int) {
	at := l.center(cell)
	color := ice
	if !l.ends(cell) {
		color = l.overlay.tint(cell, ice)
	}
	c.Gradient(canvas.Around(at, geom.V(0.95, 0.95)), 0.11, color.Mix(canvas.White, 0.25), color.Mix(canvas.Blue, 0.08))
	c.Push(at, 0, 1)
	if l.slippery {
		c.Line(geom.V(-0.38, -0.22), geom.V(-0.22, -0.38), 0.035, canvas.White.Fade(0.7))
		c.Line(geom.V(-0.37, -0.11), geom.V(-0.3, -0.18), 0.025, canvas.White.Fade(0.6))
	}
	switch l.kind(cell) {
	case hole:
		drawHole(c, geom.Rand(cell))
	case goal:
		drawFish(c)
	default:
		l.overlay.draw(c, cell)
	}
	c.Pop()
}

func drawHole(c *canvas.Canvas, r geom.Rand) {
	var rim, inside [14]geom.Vec
	for i := range rim {
		rim[i] = geom.Heading(2 * math.Pi * float64(i) / float64(len(rim))).Scale(r.Range(0.35, 0.39) + 0.05*float64(i%2))
		inside[i] = rim[i].Scale(0.88).Add(geom.V(0, 0.025))
	}
	c.Polygon(canvas.Blue.Mix(canvas.Steel, 0.5), rim[:]...)
	c.Polygon(water, inside[:]...)
	c.Glow(geom.V(0, 0.03), 0.32, canvas.Ink)
	c.Arc(geom.V(0, 0.02), 0.2, 0.022, 0.4, 1.5, canvas.Blue.Fade(0.6))
	c.Arc(geom.V(0, 0.02), 0.11, 0.018, 3.4, 4.8, canvas.Blue.Fade(0.45))
}

func drawFish(c *canvas.Canvas) {
	c.RoundRect(geom.R(-0.475, -0.475, 0.475, 0.475), 0.11, canvas.Green.Mix(ice, 0.35))
	c.Glow(geom.Vec{}, 0.47, canvas.White)
	c.Polygon(canvas.Red.Mix(canvas.Ink, 0.2), geom.V(0.1, 0), geom.V(0.34, -0.16), geom.V(0.29, 0), geom.V(0.34, 0.16))
	c.Polygon(canvas.Red.Mix(canvas.Ink, 0.2), geom.V(-0.12, -0.12), geom.V(0.03, -0.23), geom.V(0.06, -0.1))
	c.Gradient(geom.R(-0.31, -0.14, 0.19, 0.14), 0.14, canvas.Red, canvas.Orange)
	c.Arc(geom.V(-0.2, 0), 0.13, 0.018, -0.7, 0.7, canvas.Ink.Fade(0.35))
	c.Circle(geom.V(-0.2, -0.03), 0.04, canvas.White)
	c.Circle(geom.V(-0.21, -0.03), 0.022, canvas.Ink)
}

func drawPenguin(c *canvas.Canvas, gaze geom.Vec) {
	c.Shadow(geom.R(-0.25, 0.25, 0.25, 0.37), 0.06, 0.08, canvas.Navy.Fade(0.45))
	for _, side := range [...]float64{-1, 1} {
		c.Line(geom.V(0.2*side, -0.02), geom.V(0.31*side, 0.14), 0.1, canvas.Ink)
	}
	c.Gradient(geom.R(-0.23, -0.36, 0.23, 0.3), 0.22, canvas.Slate, canvas.Ink)
	c.RoundRect(geom.R(-0.16, -0.14, 0.16, 0.27), 0.15, canvas.White)
	for _, side := range [...]float64{-1, 1} {
		eye := geom.V(0.075*side, -0.18)
		c.Circle(eye, 0.088, canvas.White)
		c.Circle(eye.Add(gaze), 0.033, canvas.Ink)
		c.Line(geom.V(0.07*side, 0.3), geom.V(0.15*side, 0.3), 0.07, canvas.Orange)
	}
	c.Line(geom.V(-0.2, -0.02), geom.V(0.2, -0.02), 0.075, canvas.Red)
	c.Line(geom.V(0.11, -0.02), geom.V(0.14, 0.13), 0.065, canvas.Red)
	c.Polygon(canvas.Orange, geom.V(-0.055, -0.13), geom.V(0.055, -0.13), geom.V(0, -0.055))
}
