package scenes

import "github.com/gymkhana/gymkhana/agents"

// Borrower is a Scene that can draw what a brain thinks, such as its choice in every cell of a board.
type Borrower interface {
	// Borrow gives the scene the brain that plays an agent, or nil if none does.
	// Only Draw may use it: the rules never depend on who plays.
	Borrow(a *agents.Agent, brain *agents.Brain)
}

// Lend tells a Borrower which network plays a seat, or nil. Whoever shows a scene calls it before Draw.
func (w *World) Lend(s *agents.Seat, player *agents.Network) {
	b, ok := w.scene.(Borrower)
	switch {
	case ok && player == nil:
		b.Borrow(&s.Agent, nil)
	case ok:
		b.Borrow(&s.Agent, player.Brain)
	}
}
