package agents

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gymkhana/gymkhana/internal/suggest"
)

// Player says who fills a team: a model, a script or, with neither, chance.
type Player struct {
	Name   string
	Model  *Model
	Script string
	// Deterministic makes a model take its likeliest action, and not draw one.
	Deterministic bool
}

// Policy returns a new policy for seats like s, or says why the player cannot fill them.
func (p Player) Policy(s *Seat) (Policy, error) {
	switch {
	case p.Model != nil:
		brain, err := p.Model.BrainFor(s.Behavior.Name, s.Layout)
		if err != nil {
			return nil, fmt.Errorf("model %s does not fit the scene: %w", p.Name, err)
		}
		return &Network{Brain: brain, Deterministic: p.Deterministic || brain.Deterministic}, nil
	case p.Script != "":
		if s.Scripts[p.Script] == nil {
			return nil, suggest.Unknown("script for "+s.Behavior.Name, p.Script, slices.Sorted(maps.Keys(s.Scripts)))
		}
		return scripted(p.Script), nil
	}
	return random{}, nil
}

type scripted string

func (name scripted) Decide(b *Batch) {
	for row, s := range b.Seats {
		s.Scripts[string(name)](Decision{b.Observation(row), s.remember(ScriptMemory), b.Action(row), b.Mask(row), &s.Rand})
	}
}

// remember returns the seat's memory, which starts afresh if it had another size.
func (s *Seat) remember(size int) []float32 {
	if len(s.Memory) != size {
		s.Memory = resize(s.Memory, size)
		clear(s.Memory)
	}
	return s.Memory
}

// random picks evenly among the allowed actions.
type random struct{}

func (random) Decide(b *Batch) {
	for row, s := range b.Seats {
		action, forbidden := b.Action(row), b.Mask(row)
		for i, branch := range b.Layout.Branches {
			choice := s.Rand.Int(len(branch))
			for forbidden[choice] {
				choice = s.Rand.Int(len(branch))
			}
			action[i], forbidden = float32(choice), forbidden[len(branch):]
		}
		for i := len(b.Layout.Branches); i < len(action); i++ {
			action[i] = float32(s.Rand.Range(-1, 1))
		}
	}
}
