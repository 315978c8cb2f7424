package arena

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	buttonHalf    = 1.0 // half the tile's side
	boostMass     = 100.0
	boostSeconds  = 10.0
	freezeSeconds = 5.0
	restSeconds   = 15.0
)

// effect is what the button does, in the order of effectNames.
type effect int

const (
	boost effect = iota
	sendHome
	freeze
	nothing
)

var effectNames = []string{"boost", "send_home", "freeze", "nothing"}

// button is the violet tile.
type button struct {
	body    *physics.Body
	effect  effect
	rest    *scenes.Timer
	presses *scenes.Stat
}

func newButton(w *scenes.World) *button {
	b := &button{body: w.Physics.AddStaticBody(), rest: w.AddTimer(), presses: w.AddStat("button_presses")}
	tile := b.body.AddBox(2*buttonHalf, 2*buttonHalf)
	tile.Tag = "button"
	tile.Sensor = true
	tile.Filter.Categories = buttonLayer
	return b
}

func (b *button) reset(w *scenes.World, at geom.Vec) {
	b.effect = effect(w.Param("button_effect"))
	b.body.SetPosition(at)
}

func (b *button) active() bool { return !b.rest.Running() }

func (b *button) tick(a *arena) {
	var presser *player
	for _, p := range a.players {
		if p.pressed.Rang() {
			p.body.SetMass(p.mass)
		}
		if b.active() && p.body.Touching(b.body) && (presser == nil || a.world.Rand.Int(2) == 0) {
			presser = p
		}
	}
	if presser == nil {
		return
	}
	b.rest.Start(restSeconds)
	b.presses.Add(presser.agent.Team, 1)
	presser.pressed.Start(boostSeconds)
	a.world.Emit("button", b.body.Position(), presser.agent.Team)
	switch b.effect {
	case boost:
		presser.body.SetMass(boostMass)
	case sendHome:
		if rival := a.rival(presser); rival != nil {
			rival.sendHome()
		}
	}
}

func (p *player) boosted() bool {
	return (p.pressed.Running() || p.pressed.Rang()) && p.arena.button.effect == boost
}

func (p *player) frozen() bool {
	if b := p.arena.button; b == nil || b.effect != freeze {
		return false
	}
	rival := p.arena.rival(p)
	return rival != nil && rival.pressed.Left() >= boostSeconds-freezeSeconds
}
