package match

import (
	"slices"

	"github.com/gymkhana/gymkhana/scenes"
)

// Scores returns the scene's own, or else each team's points where there are any to win, or else the reward.
func (m *Match) Scores() (scores []scenes.Score) {
	w := m.World
	if scorer, ok := w.Scene().(scenes.Scorer); ok {
		m.guard(func() { scores = scorer.Scores(w) })
	}
	for team := len(scores); team < w.Teams(); team++ {
		score := scenes.Score{Value: m.Reward(team), Unit: "reward"}
		if w.Teams() > 1 || m.Scene.Episodes > 1 {
			score = scenes.Score{Value: float64(w.Points(team))}
		}
		scores = append(scores, score)
	}
	return scores
}

// Announce returns the scene's words for the end of the round, if it has any.
func (m *Match) Announce() (words scenes.Announcement) {
	if announcer, ok := m.World.Scene().(scenes.Announcer); ok {
		m.guard(func() { words = announcer.Announce(m.World) })
	}
	return words
}

// Winner returns the side that is ahead, or scenes.Nobody in a tie. A contest goes by its points, and any other game by its Scores.
func (m *Match) Winner() int {
	var values []float64
	if m.World.Teams() > 1 {
		for team := range m.World.Teams() {
			values = append(values, float64(m.World.Points(team)))
		}
	} else {
		for _, score := range m.Scores() {
			values = append(values, score.Value)
		}
	}
	best := slices.Max(values)
	first := slices.Index(values, best)
	if slices.Contains(values[first+1:], best) {
		return scenes.Nobody
	}
	return first
}

// SecondsLeft returns the time until the episode times out.
func (m *Match) SecondsLeft() float64 {
	limit := m.World.MaxTicks()
	if limiter, ok := m.World.Scene().(scenes.TimeLimiter); ok {
		limit = min(limit, limiter.TimeLimit())
	}
	return float64(max(limit-m.World.Ticks(), 0)) * m.World.Dt()
}
