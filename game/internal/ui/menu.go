package ui

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
)

// menu is a page of demos, each with a live preview.
type menu struct {
	sections       []section
	scroll, height float64
	glide          float64 // how much further the page scrolls by itself
	focus          int     // kept while a demo is open
	started        bool    // whether this frame has started a preview
}

type section struct {
	title, about string
	color        canvas.Color
	cards        []*card
	top          float64 // on the page
}

type card struct {
	match.Demo
	preview *stage // nil until it is first seen
	err     error
	idle    float64 // seconds since the preview ended
}

func (m *menu) arrange(demos []match.Demo) {
	m.sections = []section{
		{title: "Play", about: "Take on a trained model, or team up with one.", color: canvas.Blue},
		{title: "Watch it learn", about: "Train a new player from nothing, right here.", color: canvas.Yellow},
		{title: "Model against model", about: "See what more training buys.", color: canvas.Orange},
	}
	for _, demo := range demos {
		s := &m.sections[0]
		if demo.Learn {
			s = &m.sections[1]
		} else if demo.Watched() {
			s = &m.sections[2]
		}
		s.cards = append(s.cards, &card{Demo: demo})
	}
	m.sections = slices.DeleteFunc(m.sections, func(s section) bool { return len(s.cards) == 0 })
}

func (a *App) showMenu() {
	m, screen := &a.menu, a.screen.Size()
	step := m.glide * min(12*a.seconds, 1)
	m.scroll, m.glide = m.scroll+step+a.in.Scroll/a.scale, m.glide-step
	if a.in.Scroll != 0 && a.in.Touchscreen {
		m.glide = a.in.Scroll / a.scale / max(12*a.seconds, 0.1) // the page coasts a little after a finger lifts
		m.scroll -= step
	}
	m.scroll, m.started = max(min(m.scroll, m.height-screen.Y), 0), false
	a.c.Gradient(box(0, -m.scroll, screen.X, 260), 0, canvas.Navy.Mix(canvas.Blue, 0.14), canvas.Ink)

	width := min(screen.X-32, 1120)
	page := box((screen.X-width)/2, -m.scroll, width, 0)
	a.banner(&page)
	columns, between := max(int(width/215), 2), min(width/40, 18)
	for i, s := range m.sections {
		m.sections[i].top = page.Min.Y + m.scroll
		title := cutTop(&page, 34, 0)
		a.c.RoundRect(box(title.Min.X, title.Min.Y+7, 5, 20), 3, s.color)
		a.c.Write(s.title, geom.V(title.Min.X+15, title.Center().Y), heading)
		if x := 30 + heading.Width(s.title); x+plain.Width(s.about) < width {
			a.c.Write(s.about, geom.V(title.Min.X+x, title.Center().Y+3), colored(plain, canvas.Steel))
		}
		page.Min.Y += 10
		for cards := range slices.Chunk(s.cards, columns) {
			row := cutTop(&page, column(page, 0, columns, between).Size().X*0.86+72, between)
			for i, c := range cards {
				a.showCard(c, column(row, i, columns, between), s.color)
			}
		}
		page.Min.Y += 20
	}
	hint := "Drop a model or a replay here to open it. Esc always brings you back."
	a.paragraph(&page, wrap(hint, width, faint), aligned(faint, canvas.Center))
	m.height, m.focus = page.Min.Y+m.scroll+30, a.focus
}

func (a *App) banner(page *geom.Rect) {
	size := min(page.Size().X/10, 46)
	page.Min.Y += size * 0.75
	row := cutTop(page, size, 10)
	logoIcon.at(a.c, geom.V(row.Min.X+size*0.36, row.Center().Y), 0, size/18, canvas.Yellow)
	a.c.Write("Gymkhana", geom.V(row.Min.X+size*1.05, row.Center().Y), sized(heading, size))
	a.muteButton(box(row.Max.X-toolSize, row.Center().Y-toolSize/2, toolSize, toolSize))
	style := sized(plain, 16)
	a.paragraph(page, wrap("Small games, played by agents that taught themselves. Can you beat them?", page.Size().X, style), style)
	if page.Min.Y += gap; len(a.menu.sections) > 1 {
		a.shortcuts(cutTop(page, 32, 0))
	}
	page.Min.Y += size / 2
}

// shortcuts lead to the sections below the first.
func (a *App) shortcuts(row geom.Rect) {
	style := sized(aligned(strong, canvas.Center), 14)
	for _, s := range a.menu.sections[1:] {
		r, fill := box(row.Min.X, row.Min.Y, style.Width(s.title)+28, row.Size().Y), 0.14
		if a.hovered(r) {
			fill = 0.3
		}
		a.c.RoundRect(r, 16, s.color.Fade(fill))
		a.c.Write(s.title, r.Center(), colored(style, s.color))
		if row.Min.X = r.Max.X + 8; a.tapped(r) {
			a.menu.glide = s.top - gap - a.menu.scroll
		}
	}
}

func (a *App) showCard(c *card, r geom.Rect, accent canvas.Color) {
	if a.steering && len(a.targets) == a.focus {
		a.menu.glide = max(r.Max.Y+24-a.screen.Max.Y, 0) + min(r.Min.Y-min(260, a.screen.Max.Y-r.Size().Y-24), 0)
	}
	lit, chosen := a.target(r, corner)
	if chosen {
		a.sound("click")
		a.focus = len(a.targets) - 1
		a.Open(c.Link)
	}
	if !r.Overlaps(a.screen) {
		return
	}
	a.c.RoundRect(r, corner, canvas.Navy)
	a.c.Outline(r.Grow(-0.5), corner, 1, canvas.Slate.Fade(0.6))
	text := r.Grow(-8)
	picture := cutTop(&text, text.Size().Y-66, 8)
	a.preview(c, picture)
	if lit {
		a.c.Circle(picture.Center(), 26, accent)
		playIcon.at(a.c, picture.Center(), 0, 1.5, canvas.Ink)
	}
	text.Min.X += 5
	style := sized(strong, min(15, r.Size().X/12.5))
	title := wrap(c.Title, text.Size().X, style)
	text.Min.Y += 9 * float64(2-min(len(title), 2))
	for _, line := range title[:min(len(title), 2)] {
		a.c.Write(line, cutTop(&text, 18, 0).Min.Add(geom.V(0, 9)), style)
	}
	a.write(c.cast(), text.Min.Add(geom.V(0, 11)), text.Size().X, colored(faint, accent))
}

// cast says who plays in the demo.
func (c *card) cast() string {
	switch {
	case c.Learn:
		return match.Title(c.Scene)
	case len(c.Players) > 0:
		return strings.Replace(strings.Replace(strings.Join(c.Players, " vs "), match.Keyboard, "You", 1), match.Keyboard, "a friend", 1)
	case c.preview != nil && c.preview.World.Teams() > 1:
		return "You vs " + match.Strongest(c.Scene)
	case c.preview != nil && len(c.preview.Seats) > 1:
		return "You with " + match.Strongest(c.Scene)
	}
	return "Just you"
}

func (a *App) preview(c *card, r geom.Rect) {
	// Starting one can take a few milliseconds, so no frame starts more.
	if c.err == nil && (c.preview == nil || c.idle > 1) && !a.menu.started {
		var m *match.Match
		if recording := a.Previews[c.Link]; recording != nil {
			m, c.err = match.Replay(a.all, recording)
		} else if c.preview != nil && c.preview.Err == nil {
			setup := c.preview.Setup
			setup.Seed = a.nextSeed()
			m, c.err = match.New(setup)
		} else {
			m, c.err = c.Preview(a.all, a.nextSeed())
		}
		if a.menu.started, c.idle = true, 0; c.err == nil {
			c.preview = newStage(m)
		}
	}
	if c.err != nil {
		a.paragraph(&r, wrap(c.err.Error(), r.Size().X, faint), faint)
	} else if s := c.preview; s != nil {
		if s.advance(min(a.seconds, 0.1)); s.Over() {
			c.idle += a.seconds
		}
		s.draw(&a.kit, r, nil)
	}
}
