package scenes

import "github.com/gymkhana/gymkhana/agents"

// Borrower is a Scene that can draw what a brain thinks, such as its choice in every cell of a board.
type Borrower interface {
	// Borrow gives the scene the brain that plays an agent, or nil if none does.
	// Only Draw may use it: the rules never depend on who plays.
	Borrow(a *agents.Agent, brain *agents.Brain)
}
