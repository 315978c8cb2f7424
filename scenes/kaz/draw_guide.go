package kaz

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// seatNames suit the default numbers of archers and knights.
var seatNames = []string{"Archer 1", "Archer 2", "Knight 1", "Knight 2"}

// Locate lets the window point out a person's fighter.
func (g *classic) Locate(a *agents.Agent) geom.Vec {
	i := slices.IndexFunc(g.players, func(p *player) bool { return p.agent == a })
	return g.players[i].center.vec()
}

// Locate lets the window point out a person's fighter.
func (b *battle) Locate(a *agents.Agent) geom.Vec {
	i := slices.IndexFunc(b.heroes, func(h *hero) bool { return h.agent == a })
	return b.heroes[i].body.Position()
}

// TimeLimit lets the clock follow the parameter max_cycles.
func (g *classic) TimeLimit() int { return g.maxCycles }

func (r *rules) kills() float64 { return r.archerKills.Of(0) + r.knightKills.Of(0) }

// Scores counts kills, whatever the rewards for training are.
func (r *rules) Scores(*scenes.World) []scenes.Score {
	return []scenes.Score{{Value: r.kills(), Unit: "kills"}}
}

// Announce says whether the hall was held.
func (r *rules) Announce(w *scenes.World) scenes.Announcement {
	switch {
	case r.escapes.Of(0) > 0:
		return scenes.Announcement{Title: "The hall is overrun", Reason: "A zombie reached the bottom.", Lost: true}
	case w.Result().Ending == agents.Terminated:
		return scenes.Announcement{Title: "The hall is overrun", Reason: "Every fighter has fallen.", Lost: true}
	}
	return scenes.Announcement{Title: "The hall is held", Reason: "No zombie got through before the time was up."}
}
