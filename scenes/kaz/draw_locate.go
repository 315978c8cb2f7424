package kaz

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
)

// seatNames suit the default numbers of archers and knights.
var seatNames = []string{"Archer 1", "Archer 2", "Knight 1", "Knight 2"}

// Locate lets the window point out a person's fighter.
func (g *classic) Locate(a *agents.Agent) geom.Vec {
	return g.players[slices.IndexFunc(g.players, func(p *player) bool { return p.agent == a })].center.vec()
}

// Locate lets the window point out a person's fighter.
func (b *battle) Locate(a *agents.Agent) geom.Vec {
	return b.heroes[slices.IndexFunc(b.heroes, func(h *hero) bool { return h.agent == a })].body.Position()
}
