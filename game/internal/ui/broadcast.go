package ui

import (
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
)

// Broadcast shows a match and its panels with nothing to press, for a picture or an animation.
type Broadcast struct{ app App }

// NewBroadcast returns the broadcast of a match. vision adds what the first model sees.
func NewBroadcast(m *match.Match, vision bool) *Broadcast {
	b := &Broadcast{App{play: &play{}, Vision: vision}}
	b.app.show(m)
	return b
}

// broadcastHeight is the height of the scene in points.
const broadcastHeight = 480

// Size returns the size in pixels that suits the scene, for a width.
func (b *Broadcast) Size(width int) (int, int) {
	points := geom.V(broadcastHeight*b.app.play.aspect+sidebarWidth+3*gap, broadcastHeight+2*gap)
	return width, max(int(float64(width)*points.Y/points.X), 1)
}

// Advance lets some seconds of the match pass.
func (b *Broadcast) Advance(seconds float64) { b.app.play.advance(seconds) }

// Draw draws on c, which has been begun with Size.
func (b *Broadcast) Draw(c *canvas.Canvas) {
	a := &b.app
	a.begin(c, &input.Frame{}, 1, 0)
	a.zoom(c.Size().Y / (broadcastHeight + 2*gap))
	c.Clear(canvas.Ink)
	body := a.screen.Grow(-gap)
	a.showStage(a.play, geom.R(gap, gap, body.Max.X-sidebarWidth-gap, body.Max.Y))
	body.Min.X = body.Max.X - sidebarWidth
	a.covered = true // so that no panel speaks of keys
	a.showSidebar(a.play, body)
}
