package studies

import (
	"context"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

const (
	// opponentDraws is how many opponents are drawn for a member's round. A run meets as many of them as it has groups of copies.
	opponentDraws = 32
	// leastWeight keeps an opponent that is always beaten from being forgotten.
	leastWeight = 0.02
)

// planLeague trains each member against the pool and, after the last round, scores each against the others' final models.
func (s *spec) planLeague(st *state, random *geom.Rand) {
	if st.Round == 1 {
		s.addMembers(st, random)
	}
	switch {
	case st.Round <= s.Parts:
		pool := s.drawPool(st, random)
		for _, e := range st.Entries {
			s.train(st, e)
		}
		for i := range st.Tasks {
			st.Tasks[i].Pool = pool
		}
	case st.Round == s.Parts+1 && s.Recipes[0].Score.Opponent == "":
		for _, e := range st.Entries {
			if e.Trials[0].scored() {
				final := s.newTask(st, e, e.Trials[0])
				final.Part = 0
				st.Tasks = append(st.Tasks, final)
			}
		}
	}
}

// drawPool returns the anchors, each member's newest model, and older ones at random until the window is full.
func (s *spec) drawPool(st *state, random *geom.Rand) []player {
	older, pool := slices.Clone(st.Pool), st.members(nil)
	st.Pool = append(st.Pool, pool...)
	for len(pool) < s.Window && len(older) > 0 {
		i := random.Int(len(older))
		pool = append(pool, older[i])
		older = slices.Delete(older, i, i+1)
	}
	for len(pool) > s.Window {
		i := random.Int(len(pool))
		pool = slices.Delete(pool, i, i+1)
	}
	return append(s.anchors(), pool...)
}

func (s *spec) anchors() (anchors []player) {
	for _, name := range s.Anchors {
		anchors = append(anchors, s.Players[playerKey(s.Recipes[0].Scene, name)])
	}
	return anchors
}

// peers returns the other members' models or, while there are none, the anchors.
func (s *spec) peers(st *state, of *entry) []player {
	others := st.members(of)
	if others != nil {
		return others
	}
	return s.anchors()
}

func (st *state) members(except *entry) (models []player) {
	for _, e := range st.Entries {
		t := e.Trials[0]
		if e != except && t.scored() {
			models = append(models, player{Name: fmt.Sprintf("%s at step %d", t.Name, t.Steps), Model: t.Model})
		}
	}
	return models
}

// drawOpponents plays the member against each of the pool, and draws most often those who beat it.
func (a *attempt) drawOpponents(ctx context.Context) ([]agents.Player, error) {
	pool, err := a.fetchAll(ctx, a.Pool)
	if err != nil || len(pool) == 0 {
		return nil, err
	}
	seed := geom.Mix(a.Trial.Seed, poolStream, uint64(a.Part))
	records := make([]evaluate.Record, len(pool))
	if a.Trial.Model != "" {
		results, err := a.play(ctx, a.Trial.Model, pool, a.Games, seed)
		if err != nil {
			return nil, err
		}
		for i, result := range results {
			records[i] = *result.Record
		}
	}
	var opponents []agents.Player
	for _, i := range drawByLosses(records, geom.Rand(seed)) {
		opponents = append(opponents, pool[i])
	}
	return opponents, nil
}

// drawByLosses weights each opponent by the square of the share that it won, a draw being half.
func drawByLosses(records []evaluate.Record, random geom.Rand) (drawn []int) {
	var total float64
	var ends []float64
	for _, r := range records {
		lost := float64(2*r.Losses+r.Draws+1) / float64(2*(r.Wins+r.Losses+r.Draws+1))
		total += float64(lost*lost) + leastWeight
		ends = append(ends, total)
	}
	for range opponentDraws {
		i, _ := slices.BinarySearch(ends, random.Float()*total)
		drawn = append(drawn, i)
	}
	return drawn
}
