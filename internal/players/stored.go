package players

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
)

// Stored is a player as a file holds it. Checkpoints know its fields by their names.
type Stored struct {
	Name, Script  string
	Model         []byte
	Deterministic bool
	Handicap      float64
}

// Store returns all of a player in a form that can be saved, or nil for nil.
func Store(p *agents.Player) (*Stored, error) {
	if p == nil {
		return nil, nil
	}
	if p.Control != nil {
		return nil, fmt.Errorf("the player %s is a function, which cannot be saved; make it one of the agent's Scripts", p.Name)
	}
	s := &Stored{Name: p.Name, Script: p.Script, Deterministic: p.Deterministic, Handicap: p.Handicap}
	if p.Model != nil {
		s.Model = p.Model.Encode()
	}
	return s, nil
}

// Player undoes Store.
func (s *Stored) Player() (p *agents.Player, err error) {
	if s == nil {
		return nil, nil
	}
	p = &agents.Player{Name: s.Name, Script: s.Script, Deterministic: s.Deterministic, Handicap: s.Handicap}
	if s.Model != nil {
		p.Model, err = agents.DecodeModel(s.Model)
	}
	return p, err
}
