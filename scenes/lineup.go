package scenes

import "github.com/gymkhana/gymkhana/agents"

// Lineup decides for the seats of any number of worlds of one scene, with one
// batch for each player and behaviour. It serves one goroutine.
type Lineup struct {
	batches []*agents.Batch
	of      [][]*agents.Batch // by player, then by seat; nil where the player was not seated
	example *World
}

// NewLineup returns a lineup without players, for worlds like example.
func NewLineup(example *World) *Lineup { return &Lineup{example: example} }

// Add adds the next player, counted from 0, who is able to fill the given teams.
// policy is called once for each behaviour in them; agents.Player.Policy is one such function.
func (l *Lineup) Add(policy func(*agents.Seat) (agents.Policy, error), teams ...int) error {
	bySeat := make([]*agents.Batch, len(l.example.seats))
	byLayout := map[*agents.Layout]*agents.Batch{}
	for _, team := range teams {
		for i, s := range l.example.seats {
			if s.Team != team {
				continue
			}
			if byLayout[s.Layout] == nil {
				p, err := policy(s)
				if err != nil {
					return err
				}
				byLayout[s.Layout] = agents.NewBatch(s.Layout, p)
				l.batches = append(l.batches, byLayout[s.Layout])
			}
			bySeat[i] = byLayout[s.Layout]
		}
	}
	l.of = append(l.of, bySeat)
	return nil
}

// Ask observes for each seat of w that must decide. players gives the player of
// each team, or Nobody for a team whose seats the caller sees to.
func (l *Lineup) Ask(w *World, players []int) error {
	for i, s := range w.seats {
		if player := players[s.Team]; s.Deciding() && player != Nobody {
			if err := l.of[player][i].Add(s); err != nil {
				return w.Blame(err)
			}
		}
	}
	return nil
}

// Decide gives an action to every seat that was asked, and returns their number.
func (l *Lineup) Decide() (decisions int) {
	for _, b := range l.batches {
		decisions += len(b.Seats)
		b.Decide()
		b.Clear()
	}
	return decisions
}
