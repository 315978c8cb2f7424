package ui

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// menu is a page of demos, each with a live preview.
type menu struct {
	sections       []section
	scroll, height float64
	glide          float64 // how much further the page scrolls by itself
	focus          int     // kept while a demo is open
	started        bool    // whether this frame has started a preview
	entries        []link  // where each of this frame's targets leads
	icon           *canvas.Sprite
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
	players string  // who plays, in words, once that is known
}

func (m *menu) arrange(demos []match.Demo) {
	m.sections = []section{
		{title: "Play", about: "Take on a trained model, or team up with one.", color: canvas.Blue},
		{title: "Watch it learn", about: "Train a new player from nothing, right here.", color: canvas.Yellow},
		{title: "Watch the models", about: "See what training buys.", color: canvas.Orange},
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
	m.scroll += step + a.in.Scroll/a.scale
	m.glide -= step
	if a.in.Scroll != 0 && a.in.Touchscreen {
		m.glide = a.in.Scroll / a.scale / max(12*a.seconds, 0.1) // the page coasts a little after a finger lifts
		m.scroll -= step
	}
	m.scroll = max(min(m.scroll, m.height-screen.Y), 0)
	m.started, m.entries = false, m.entries[:0]
	a.c.Gradient(box(0, -m.scroll, screen.X, 260), 0, canvas.Navy.Mix(canvas.Blue, 0.14), canvas.Ink)

	width := min(screen.X-32, 1120)
	page := box((screen.X-width)/2, -m.scroll, width, 0)
	a.banner(&page)
	columns, between := max(int(width/215), 2), min(width/40, 18)
	for i, s := range m.sections {
		m.sections[i].top = page.Min.Y + m.scroll
		a.sectionTitle(s, &page)
		for cards := range slices.Chunk(s.cards, columns) {
			row := cutTop(&page, column(page, 0, columns, between).Size().X*0.86+72, between)
			for i, c := range cards {
				a.showCard(c, column(row, i, columns, between), s.color)
			}
		}
		page.Min.Y += 20
	}
	a.showOwnModels(&page, columns, between)
	if !a.in.Touchscreen {
		hint := "Drop a model or a replay here to open it. Esc always brings you back."
		a.paragraph(&page, wrap(hint, width, faint), aligned(faint, canvas.Center))
	}
	m.height = page.Min.Y + m.scroll + 30
	a.chooseEntry()
}

func (a *App) sectionTitle(s section, page *geom.Rect) {
	row := cutTop(page, 34, 10)
	a.c.RoundRect(box(row.Min.X, row.Min.Y+7, 5, 20), 3, s.color)
	a.c.Write(s.title, geom.V(row.Min.X+15, row.Center().Y), heading)
	row.Min.X += 30 + heading.Width(s.title)
	if plain.Width(s.about) < row.Size().X {
		a.c.Write(s.about, geom.V(row.Min.X, row.Center().Y+3), colored(plain, canvas.Steel))
	}
}

// showOwnModels lists the models that the visitor has trained or opened.
func (a *App) showOwnModels(page *geom.Rect, columns int, between float64) {
	var own []match.Demo
	for _, scene := range a.Scenes {
		for _, name := range a.ownModels(scene) {
			own = append(own, match.Demo{Demo: scenes.Demo{Players: []string{name}}, Scene: scene})
		}
	}
	if own == nil {
		return
	}
	a.sectionTitle(section{title: "Your models", about: "They are kept on this device.", color: canvas.Green}, page)
	for demos := range slices.Chunk(own, columns) {
		row := cutTop(page, 58, between)
		for i, demo := range demos {
			r := column(row, i, columns, between)
			a.c.RoundRect(r, corner, canvas.Navy)
			a.write(playerName(demo.Scene, demo.Players[0]), r.Min.Add(geom.V(13, 20)), r.Size().X-20, sized(strong, 15))
			a.write(match.Title(demo.Scene), r.Min.Add(geom.V(13, 40)), r.Size().X-20, colored(faint, canvas.Green))
			a.entry(r, link{demo: demo.Scene.Name, players: demo.Players})
		}
	}
	page.Min.Y += 20
}

// entry makes r open a link, and keeps it in view while the keys have it in focus.
func (a *App) entry(r geom.Rect, to link) (lit bool) {
	if a.steering && len(a.targets) == a.focus && !a.covered {
		a.menu.glide = max(r.Max.Y+24-a.screen.Max.Y, 0) + min(r.Min.Y-min(260, a.screen.Max.Y-r.Size().Y-24), 0)
	}
	a.menu.entries = append(a.menu.entries, to)
	return a.focusable(r, corner)
}

// chooseEntry moves the focus first, since on a slow machine a move and a choice can come in one frame.
func (a *App) chooseEntry() {
	if a.covered {
		return
	}
	a.navigate()
	chosen := slices.IndexFunc(a.targets, a.tapped)
	if chosen < 0 && a.confirmed() && a.focus < len(a.targets) {
		chosen = a.focus
	}
	a.menu.focus = a.focus
	if chosen >= 0 {
		a.sound("click")
		a.menu.focus = chosen
		a.Open(a.menu.entries[chosen].String())
	}
}

func (a *App) banner(page *geom.Rect) {
	size := min(page.Size().X/10, 46)
	page.Min.Y += size * 0.75
	row := cutTop(page, size, 10)
	a.muteButton(box(row.Max.X-toolSize, row.Center().Y-toolSize/2, toolSize, toolSize))
	row.Max.X -= toolSize + 6
	if a.OnOpen != nil {
		const width = 64
		row.Max.X -= width
		if a.sideButton(box(row.Max.X, row.Center().Y-toolSize/2, width, toolSize), "Open", false) {
			a.OnOpen()
		}
	}
	if a.Icon != nil {
		if a.menu.icon == nil {
			a.menu.icon = canvas.NewSprite(a.Icon)
		}
		a.c.Sprite(a.menu.icon, geom.V(row.Min.X+size/2, row.Center().Y), geom.V(size, size), 0)
		row.Min.X += size * 1.25
	}
	title := sized(heading, size)
	title.Size *= max(min((row.Size().X-gap)/title.Width(a.Title), 1), 0.5)
	a.write(a.Title, geom.V(row.Min.X, row.Center().Y), row.Size().X, title)
	style := sized(plain, 16)
	a.paragraph(page, wrap(a.Tagline, page.Size().X, style), style)
	page.Min.Y += gap
	if len(a.menu.sections) > 1 {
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
		row.Min.X = r.Max.X + 8
		if a.tapped(r) {
			a.menu.glide = s.top - gap - a.menu.scroll
		}
	}
}

func (a *App) showCard(c *card, r geom.Rect, accent canvas.Color) {
	lit := a.entry(r, link{demo: c.Link})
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
	if c.players == "" && c.preview != nil {
		c.players = a.playersOf(c)
	}
	a.write(c.players, text.Min.Add(geom.V(0, 11)), text.Size().X, colored(faint, accent))
}

// playersOf says who plays in a demo.
func (a *App) playersOf(c *card) string {
	if c.Learn {
		return match.Title(c.Scene)
	}
	players, contest := c.Players, c.preview.World.Teams() > 1
	if players == nil {
		players = DefaultPlayers(a.Store, c.Scene)
	}
	switch {
	case players == nil && len(c.preview.Seats) > 1:
		players = []string{match.Keyboard, match.Strongest(c.Scene)}
	case players == nil:
		players = []string{match.Keyboard}
	case len(players) == 1 && contest && players[0] != match.Keyboard:
		players = []string{match.Keyboard, players[0]}
	}
	var names []string
	for _, name := range players {
		switch {
		case name != match.Keyboard:
			names = append(names, playerName(c.Scene, name))
		case slices.Contains(names, "You"):
			names = append(names, "a friend")
		default:
			names = append(names, "You")
		}
	}
	if contest {
		return strings.Join(names, " vs ")
	}
	team := strings.Join(names, " with ")
	switch {
	case len(c.preview.Scores()) > 1:
		return team + " vs " + c.preview.sideName(1)
	case team == "You":
		return "Just you"
	}
	return team
}

func (a *App) preview(c *card, r geom.Rect) {
	// Starting one can take a few milliseconds, so no frame starts more.
	if c.err == nil && (c.preview == nil || c.idle > 1) && !a.menu.started {
		a.menu.started = true
		a.startPreview(c)
	}
	switch {
	case c.err != nil:
		a.paragraph(&r, wrap(c.err.Error(), r.Size().X, faint), faint)
	case c.preview != nil:
		c.preview.advance(min(a.seconds, 0.1))
		if c.preview.Over() {
			c.idle += a.seconds
		}
		c.preview.draw(&a.kit, r, nil)
	}
}

func (a *App) startPreview(c *card) {
	var m *match.Match
	switch {
	case a.Previews[c.Link] != nil:
		m, c.err = match.Replay(a.Scenes, a.Previews[c.Link])
	case c.preview != nil && c.preview.Err == nil:
		setup := c.preview.Setup
		setup.Seed = a.nextSeed()
		m, c.err = match.New(setup)
	default:
		m, c.err = c.Preview(a.nextSeed())
	}
	c.idle = 0
	if c.err == nil {
		c.preview = newStage(m)
	}
}

// forgetPlayers has the cards say anew who plays, since the visitor may have climbed a ladder.
func (m *menu) forgetPlayers() {
	for _, s := range m.sections {
		for _, c := range s.cards {
			c.players = ""
		}
	}
}
