package poca

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// shuffler keeps teammates' samples together, so that the critic encodes each member once.
type shuffler struct {
	rand               *geom.Rand
	unshuffled         []learn.Sample
	teams, minibatches [][]learn.Sample
}

// Shuffle reorders the samples team by team, and returns them as minibatches of size.
func (s *shuffler) Shuffle(rollouts []*collect.Rollout, samples []learn.Sample, size int) [][]learn.Sample {
	s.unshuffled = append(s.unshuffled[:0], samples...)
	s.teams = s.teams[:0]
	for rest := s.unshuffled; len(rest) > 0; {
		n := 1
		for n < len(rest) && teammates(rollouts, rest[0].Step, rest[n].Step) {
			n++
		}
		s.teams = append(s.teams, rest[:n])
		rest = rest[n:]
	}
	geom.Shuffle(s.rand, s.teams)
	at := 0
	for _, team := range s.teams {
		at += copy(samples[at:], team)
	}
	s.minibatches = s.minibatches[:0]
	for rest := samples; len(rest) >= size; rest = rest[size:] {
		s.minibatches = append(s.minibatches, rest[:size])
	}
	return s.minibatches
}

// teammates reports whether two steps were observed together.
func teammates(rollouts []*collect.Rollout, a, b learn.Step) bool {
	rows := rollouts[a.Rollout].Rows
	return a.Rollout == b.Rollout && rows[a.Row].TeamStep == rows[b.Row].TeamStep
}
