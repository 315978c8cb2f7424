package ui

import (
	"cmp"

	"github.com/gymkhana/gymkhana/geom"
)

// showSidebar draws as many of the panels as there is room for.
func (a *App) showSidebar(p *play, area geom.Rect) {
	clear(p.keyRows)
	if empty(area) {
		return
	}
	if empty(p.layout.strip) {
		a.scorePanels(p, &area)
	}
	switch {
	case p.watchingLearner():
		a.learningPanel(p, &area)
	case p.learning != nil:
		a.learningButtons(p, cutTop(&area, toolSize, gap))
	}
	if a.Vision {
		a.visionPanel(p, &area)
	}
	if p.HasPeople() && !a.in.Touchscreen {
		a.keysPanel(p, &area)
	}
	title := "The rules"
	if p.about != "" {
		title = "What to watch for"
	}
	lines := wrap(p.explanation(), area.Size().X-28, plain)
	height := heightOf(lines, plain)
	if len(lines) > 0 && height+cardMargins <= area.Size().Y {
		inside := a.card(&area, title, height)
		a.paragraph(&inside, lines, plain)
	}
}

// explanation is what the demo says of its players, or else the rules.
func (p *play) explanation() string { return cmp.Or(p.about, p.Scene.Guide.HowTo, p.Scene.About) }
