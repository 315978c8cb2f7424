package ui

import (
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	sidebarWidth = 290.0
	leastSidebar = 200.0
	stripWidth   = 560.0
)

// layout is where the parts of a match's screen lie. None overlaps another, and an empty one is left out.
type layout struct {
	// menu is the button that leaves or pauses.
	menu, title, tools geom.Rect
	// strip has the scores on one line, where the sidebar has no room for them.
	strip, stage, sidebar geom.Rect
	buttons               []touchButton
}

func empty(r geom.Rect) bool { return r.Size().X <= 0 || r.Size().Y <= 0 }

// buttonOf returns where a finger presses a person's control.
func (l *layout) buttonOf(person *input.Controller, c *input.Control) geom.Rect {
	for _, b := range l.buttons {
		if b.seat.Controller == person && b.control.Button == c.Button {
			return b.place
		}
	}
	return geom.Rect{}
}

// arrange lays out the screen for this frame.
func (a *App) arrange(p *play) {
	l := &p.layout
	*l = layout{buttons: l.buttons[:0]}
	var thumbs [2]keypad
	if a.in.Touchscreen {
		thumbs = keypads(p.People())
	}
	touch := thumbs[0].columns+thumbs[1].columns > 0
	body := a.screen.Grow(-gap)
	wide := body.Size().X >= 1.15*body.Size().Y
	if a.SkipMenu {
		body = a.arrangeBare(p, touch)
	} else {
		small := body.Size().Y < 540 || !wide
		l.arrangeTop(&body, small || touch || a.Vision && p.learning != nil)
	}

	room := body.Size().X
	if wide {
		room *= 0.42
	}
	size := buttonSize(thumbs, room, body.Size().Y/2)
	left, right := thumbs[0].size(size), thumbs[1].size(size)
	l.buttons = thumbs[0].place(l.buttons, geom.V(body.Min.X, body.Max.Y-left.Y), size)
	l.buttons = thumbs[1].place(l.buttons, body.Max.Sub(right), size)

	needsSidebar := !a.SkipMenu && (empty(l.strip) || a.Vision || p.learning != nil || !p.HasPeople())
	if wide {
		l.arrangeWide(p, body, left, right, needsSidebar, !a.SkipMenu)
	} else {
		body.Max.Y -= spaced(max(left.Y, right.Y))
		l.arrangeTall(p, body, needsSidebar, !a.SkipMenu)
	}
	if !a.SkipMenu && wide && !touch {
		l.narrowTop()
	}
}

// spaced adds a gap to a length, unless that is zero.
func spaced(length float64) float64 {
	if length == 0 {
		return 0
	}
	return length + gap
}

// arrangeBare leaves a game without panels the whole screen, but for its own score and a finger's way to pause.
func (a *App) arrangeBare(p *play, touch bool) (body geom.Rect) {
	_, scored := p.World.Scene().(scenes.Scorer)
	body = a.screen
	if touch {
		body = body.Grow(-gap / 2)
	}
	if !scored && !a.in.Touchscreen {
		return body
	}
	top := cutTop(&body, toolSize+gap, 0).Grow(-gap / 2)
	if a.in.Touchscreen {
		p.layout.menu = box(top.Min.X, top.Min.Y, toolSize, toolSize)
		top.Min.X += toolSize + gap/2
	}
	if scored {
		p.layout.strip = canvas.Around(top.Center(), geom.V(min(top.Size().X, stripWidth), toolSize))
	}
	return body
}

// arrangeTop takes the toolbar off the top of body: one row, or two on a narrow screen. A strip takes the title's place.
func (l *layout) arrangeTop(body *geom.Rect, strip bool) {
	const toolsWidth = toolCount * (toolSize + 5)
	row := cutTop(body, toolSize, gap)
	l.menu = box(row.Min.X, row.Min.Y, toolSize, toolSize)
	l.title = geom.R(l.menu.Max.X+gap, row.Min.Y, row.Max.X, row.Max.Y)
	if l.title.Size().X < toolsWidth+280 {
		body.Min.Y -= gap / 2
		l.tools = cutTop(body, toolSize, gap)
	} else {
		l.tools = geom.R(row.Max.X-toolsWidth, row.Min.Y, row.Max.X, row.Max.Y)
		l.title.Max.X = l.tools.Min.X - gap
	}
	if strip {
		l.strip, l.title = l.title, geom.Rect{}
		l.strip.Max.X = min(l.strip.Max.X, l.strip.Min.X+stripWidth)
	}
}

// narrowTop brings the toolbar's ends in line with the stage and the sidebar, in a window that is wider than they are.
func (l *layout) narrowTop() {
	inward := geom.V(l.stage.Min.X-l.menu.Min.X, 0)
	if l.title.Size().X-2*inward.X < 200 {
		return
	}
	l.menu = geom.Rect{Min: l.menu.Min.Add(inward), Max: l.menu.Max.Add(inward)}
	if l.tools.Min.Y == l.menu.Min.Y {
		l.tools = geom.Rect{Min: l.tools.Min.Sub(inward), Max: l.tools.Max.Sub(inward)}
	}
	l.title = geom.Rect{Min: l.title.Min.Add(inward), Max: l.title.Max.Sub(inward)}
}

// arrangeWide puts the stage between the thumbs' buttons, and the sidebar above the right thumb's.
func (l *layout) arrangeWide(p *play, body geom.Rect, left, right geom.Vec, needsSidebar, mayHaveSidebar bool) {
	body.Min.X += spaced(left.X)
	beside := right.X
	if needsSidebar {
		beside = max(beside, min(sidebarWidth, max(0.4*body.Size().X, leastSidebar)))
	}
	size := p.fit(body.Size().Sub(geom.V(spaced(beside), 0)))
	spare := body.Size().X - size.X - gap
	if !mayHaveSidebar || spare < leastSidebar-1 {
		body.Max.X -= spaced(right.X)
		l.stage = canvas.Around(body.Center(), size)
		return
	}
	width := max(min(spare, sidebarWidth), beside)
	l.stage = box(body.Min.X+(spare-width)/2, body.Min.Y, size.X, size.Y)
	l.sidebar = box(l.stage.Max.X+gap, body.Min.Y, width, body.Size().Y-spaced(right.Y))
}

// arrangeTall puts the sidebar under the stage.
func (l *layout) arrangeTall(p *play, body geom.Rect, needsSidebar, mayHaveSidebar bool) {
	room := body.Size()
	if needsSidebar {
		room.Y = max(room.Y-270, room.Y/2)
	}
	size := p.fit(room)
	if !mayHaveSidebar {
		l.stage = canvas.Around(body.Center(), size)
		return
	}
	l.stage = canvas.Around(cutTop(&body, size.Y, gap).Center(), size)
	l.sidebar = body
}
