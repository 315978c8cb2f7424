package ui

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/sound"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// stage is a match with the effects of its events.
type stage struct {
	*match.Match
	aspect float64 // width over height
	bursts []burst
}

// burst is a ring and sparks where something happened.
type burst struct {
	scenes.Event
	size, age float64 // age runs from 0 to 1
}

const mostBursts = 32

// burstSizes are in twentieths of the view. Other events get 1, unless they only name a sound file.
var burstSizes = map[string]float64{"hit": 0.9, "capture": 2.4, "button": 2.2, "fall": 2.2, "kill": 1.6, "point": 4.5, "score": 3, "shoot": 0, "swing": 0, "serve": 0}

func newStage(m *match.Match) *stage {
	var probe canvas.Canvas
	probe.Begin(1000, 1000)
	m.Draw(&probe)
	size := probe.Shown().Size()
	return &stage{Match: m, aspect: size.X / size.Y}
}

func (s *stage) advance(seconds float64) {
	s.Advance(seconds)
	s.react(seconds)
}

// react ages the bursts, and adds those of the match's last events.
func (s *stage) react(seconds float64) {
	for i := range s.bursts {
		s.bursts[i].age += seconds / (0.3 + 0.12*s.bursts[i].size)
	}
	s.bursts = slices.DeleteFunc(s.bursts, func(b burst) bool { return b.age >= 1 })
	for _, e := range s.Events {
		size, known := burstSizes[e.Name]
		if !known {
			size = 1
		}
		if size > 0 && len(s.bursts) < mostBursts && !sound.IsFile(e.Name) {
			s.bursts = append(s.bursts, burst{Event: e, size: size})
		}
	}
}

// fit returns the largest size of the scene that fits in room.
func (s *stage) fit(room geom.Vec) geom.Vec {
	height := max(min(room.X/s.aspect, room.Y), 1)
	return geom.V(height*s.aspect, height)
}

// draw draws the scene in r. overlay, if any, draws next, through the scene's camera.
func (s *stage) draw(k *kit, r geom.Rect, overlay func()) {
	c := k.c
	c.Viewport(k.pixels(r))
	s.Draw(c)
	view := c.Shown().Size()
	for _, b := range s.bursts {
		c.Push(b.At, b.At.X+b.At.Y, b.size*min(view.X, view.Y)*c.Pixel()/20)
		b.draw(c)
		c.Pop()
	}
	if overlay != nil {
		overlay()
	}
	k.restore()
}

func (b burst) draw(c *canvas.Canvas) {
	left, color := 1-b.age, canvas.Team(b.Team)
	reach := 1 - left*left*left
	c.Glow(geom.Vec{}, 1.2, color.Fade(0.5*left*left))
	c.Ring(geom.Vec{}, 0.15+0.75*reach, 0.06*left, color.Fade(left))
	sparks := 5 + int(4*b.size)
	for i := range sparks {
		way := geom.Heading(2 * math.Pi * float64(i) / float64(sparks)).Scale(0.8 + 0.25*float64(i%3))
		tint := color
		if i%2 == 0 {
			tint = color.Mix(canvas.White, 0.7)
		}
		c.Line(way.Scale(reach*(1-0.25*left)), way.Scale(reach), 0.11*left/math.Sqrt(b.size), tint)
	}
}
