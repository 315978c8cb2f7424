package ui

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// number writes at most two decimals, and none for a whole number.
func number(x float64) string {
	rounded := math.Round(x*100) / 100
	if rounded == 0 {
		return "0" // and never -0
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// clock returns the time left in the episode. A limit that is far off is no news, and a game of turns has no use for seconds.
func (s *stage) clock() string {
	left := int(math.Ceil(s.SecondsLeft() - 1e-9))
	if left >= 600 || s.Seats[0].Behavior.OnDemand {
		return ""
	}
	return fmt.Sprintf("%d:%02d", left/60, left%60)
}

// showScoreStrip draws the scores and the clock on one line.
func (a *App) showScoreStrip(p *play, r geom.Rect) {
	if empty(r) {
		return
	}
	a.c.RoundRect(r, 10, canvas.Navy)
	r.Min.X += 10
	r.Max.X -= 10
	clock := p.clock()
	if clock != "" {
		a.c.Write(clock, geom.V(r.Max.X, r.Center().Y), aligned(plain, canvas.Right))
		r.Max.X -= 38
	}
	scores := p.Scores()
	for side, score := range scores {
		cell := column(r, side, len(scores), 6)
		big := sized(colored(strong, canvas.Team(side)), 22)
		value, label := number(score.Value), p.sideName(side)
		if len(scores) == 1 && score.Unit != "" {
			label = score.Unit
		}
		a.c.Write(value, geom.V(cell.Min.X, cell.Center().Y), big)
		cell.Min.X += big.Width(value) + 7
		a.write(label, geom.V(cell.Min.X, cell.Center().Y+2), cell.Size().X, plain)
	}
}

// scorePanels draws a panel for each side, and the clock under them.
func (a *App) scorePanels(p *play, area *geom.Rect) {
	scores, across := p.Scores(), 1
	if len(scores) > 2 {
		across = 2
	}
	var row geom.Rect
	for side, score := range scores {
		if side%across == 0 {
			row = cutTop(area, 70, 8)
		}
		a.scorePanel(p, side, score, column(row, side%across, across, 8))
	}
	clock, episodes := p.clock(), p.Scene.Episodes
	if clock == "" && episodes <= 1 {
		area.Min.Y += gap - 8
		return
	}
	line := cutTop(area, 20, gap).Grow(-4)
	if clock != "" {
		a.c.Write(clock+" left", geom.V(line.Max.X, line.Center().Y), aligned(faint, canvas.Right))
	}
	if episodes > 1 {
		a.c.Write(fmt.Sprintf("Point %d of %d", p.World.Episode()+1, episodes), geom.V(line.Min.X, line.Center().Y), faint)
	}
}

func (a *App) scorePanel(p *play, side int, score scenes.Score, r geom.Rect) {
	color := canvas.Team(side)
	a.c.RoundRect(r, corner, canvas.Navy.Mix(color, 0.08))
	a.c.RoundRect(box(r.Min.X+10, r.Min.Y+14, 4, r.Size().Y-28), 2, color)
	big := canvas.Style{Size: min(38, r.Size().X/5.5), Color: color, Bold: true, Align: canvas.Right}
	value, right := number(score.Value), geom.V(r.Max.X-14, r.Center().Y)
	if score.Unit != "" {
		a.c.Write(score.Unit, right.Add(geom.V(0, 21)), sized(aligned(faint, canvas.Right), 12))
		right.Y -= 8
	}
	a.c.Write(value, right, big)
	left := geom.V(r.Min.X+23, r.Center().Y)
	width := r.Size().X - 44 - max(big.Width(value), faint.Width(score.Unit))
	details := a.details(p, side, width)
	if details != "" {
		a.write(details, left.Add(geom.V(0, 12)), width, faint)
		left.Y -= 10
	}
	a.write(p.sideName(side), left, width, strong)
}

// details lists as many of a team's counts as fit. The reward is among them for those who look at what the agent sees.
func (a *App) details(p *play, team int, width float64) string {
	_, scored := p.World.Scene().(scenes.Scorer)
	if team >= p.World.Teams() || scored && !a.Vision {
		return ""
	}
	var parts []string
	if a.Vision {
		parts = append(parts, "reward "+number(p.Reward(team)))
	}
	for i, stat := range p.World.Stats() {
		parts = append(parts, strings.ReplaceAll(stat.Name, "_", " ")+" "+number(p.Stat(team, i)))
	}
	for len(parts) > 1 && faint.Width(strings.Join(parts, " · ")) > width {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, " · ")
}
