package ui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// showSidebar draws the scores, and then as many of the other panels as there is room for.
func (a *App) showSidebar(p *play, area geom.Rect) {
	clear(p.keyRows)
	if p.training {
		a.lessonPanel(p, &area)
	}
	if room := area.Size().Y; (!p.training || room > 180) && (!a.Vision || room > 420) {
		a.scores(p, &area)
	}
	if p.lesson != nil && !p.training {
		a.lessonButtons(p, cutTop(&area, toolSize, gap))
	}
	if a.Vision {
		a.visionPanel(p, &area)
	}
	if p.HasPeople() && !a.in.Touchscreen {
		a.keysPanel(p, &area)
	}
	lines := wrap(howTo(p.Scene), area.Size().X-28, plain)
	if height := heightOf(lines, plain); len(lines) > 0 && height+50 <= area.Size().Y {
		inside := a.card(&area, "How to play", height)
		a.paragraph(&inside, lines, plain)
	}
}

func howTo(d *scenes.Definition) string { return cmp.Or(d.Guide.HowTo, d.About) }

// seatName returns what the player in a seat is called on screen.
func (s *stage) seatName(seat int) string {
	if !match.IsPerson(s.Players[seat]) {
		return match.ShortName(s.Players[seat].Name)
	}
	before, people := 0, 0
	for i, p := range s.Players {
		if match.IsPerson(p) {
			if people++; i < seat {
				before++
			}
		}
	}
	switch {
	case people > 1:
		return "Player " + strconv.Itoa(before+1)
	case s.Recording != nil:
		return "Player"
	}
	return "You"
}

func (s *stage) teamName(team int) string {
	var names []string
	for i, seat := range s.Seats {
		if name := s.seatName(i); seat.Team == team && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " + ")
}

// score is a team's points where a round has several, and otherwise its reward.
func (s *stage) score(team int) string {
	if s.Scene.Episodes > 1 || s.World.Teams() > 1 && s.Reward(team) == 0 {
		return strconv.Itoa(s.World.Points(team))
	}
	return number(s.Reward(team))
}

// number writes at most two decimals, and none for a whole number.
func number(x float64) string {
	if x = math.Round(x*100) / 100; x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}

func (a *App) scores(p *play, area *geom.Rect) {
	teams, across := p.World.Teams(), 1
	if teams > 1 && (area.Size().X > sidebarWidth+1 || area.Size().Y < 260) {
		across = 2
	}
	var row geom.Rect
	for team := range teams {
		if team%across == 0 {
			row = cutTop(area, 78, 8)
		}
		a.teamPanel(p, team, column(row, team%across, across, 8))
	}
	clock := cutTop(area, 20, gap).Grow(-4)
	// A limit that is far off is no news, and a game of turns has no use for seconds.
	if left := int(math.Ceil(p.SecondsLeft())); left < 600 && !p.Seats[0].Behavior.OnDemand {
		a.c.Write(fmt.Sprintf("%d:%02d left", left/60, left%60), geom.V(clock.Max.X, clock.Center().Y), aligned(faint, canvas.Right))
	}
	if episodes := p.Scene.Episodes; episodes > 1 {
		a.c.Write(fmt.Sprintf("Point %d of %d", p.World.Episode()+1, episodes), geom.V(clock.Min.X, clock.Center().Y), faint)
	}
}

func (a *App) teamPanel(p *play, team int, r geom.Rect) {
	color := canvas.Team(team)
	a.c.RoundRect(r, corner, canvas.Navy.Mix(color, 0.08))
	a.c.RoundRect(box(r.Min.X+10, r.Min.Y+14, 4, r.Size().Y-28), 2, color)
	big := canvas.Style{Size: min(40, r.Size().X/5.5), Color: color, Bold: true, Align: canvas.Right}
	score := p.score(team)
	a.c.Write(score, geom.V(r.Max.X-14, r.Center().Y), big)
	at, width := r.Min.Add(geom.V(23, 20)), r.Size().X-40
	a.write(p.teamName(team), at, width-big.Width(score), strong)
	a.write("reward "+number(p.Reward(team)), at.Add(geom.V(0, 21)), width-big.Width(score), colored(faint, canvas.Mist))
	stats := ""
	for i, stat := range p.World.Stats() {
		next := strings.ReplaceAll(stat.Name, "_", " ") + " " + number(p.Stat(team, i))
		if i > 0 {
			next = stats + " · " + next
		}
		if faint.Width(next) > width-big.Width(score) && i > 0 {
			break
		}
		stats = next
	}
	a.write(stats, at.Add(geom.V(0, 39)), width, faint)
}
