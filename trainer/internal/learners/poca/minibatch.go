package poca

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// largeTeam is the size from which a team is never cut in two, and is pooled by way of sums.
// Below it, cutting costs little and pooling each member's summary apart is as quick.
const largeTeam = 9

// batcher keeps teammates' samples together, so that the critic encodes each member once.
type batcher struct {
	rand               *geom.Rand
	unshuffled         []learn.Sample
	teams, minibatches [][]learn.Sample
}

// Shuffle reorders the samples team by team, and returns them as minibatches of about size.
func (b *batcher) Shuffle(rollouts []*collect.Rollout, samples []learn.Sample, size int) [][]learn.Sample {
	b.unshuffled = append(b.unshuffled[:0], samples...)
	b.teams = b.teams[:0]
	for rest := b.unshuffled; len(rest) > 0; {
		_, n := teamAround(rollouts, rest, 0)
		b.teams = append(b.teams, rest[:n])
		rest = rest[n:]
	}
	geom.Shuffle(b.rand, b.teams)
	at := 0
	for _, team := range b.teams {
		at += copy(samples[at:], team)
	}
	b.minibatches = b.minibatches[:0]
	for rest := samples; len(rest) >= size; {
		n := b.Cut(rollouts, rest, size)
		b.minibatches = append(b.minibatches, rest[:n])
		rest = rest[n:]
	}
	return b.minibatches
}

// Cut is a learn.Cutter that moves a cut through a large team to the nearer of its ends.
func (*batcher) Cut(rollouts []*collect.Rollout, samples []learn.Sample, at int) int {
	if at == len(samples) {
		return at
	}
	from, to := teamAround(rollouts, samples, at)
	switch {
	case at == from || to-from < largeTeam:
		return at
	case from > 0 && at-from < to-at:
		return from
	}
	return to
}

// teamAround returns the range of the samples next to one that were observed together with it.
func teamAround(rollouts []*collect.Rollout, samples []learn.Sample, at int) (from, to int) {
	from, to = at, at+1
	for from > 0 && teammates(rollouts, samples[at].Step, samples[from-1].Step) {
		from--
	}
	for to < len(samples) && teammates(rollouts, samples[at].Step, samples[to].Step) {
		to++
	}
	return from, to
}

// teammates reports whether two steps were observed together.
func teammates(rollouts []*collect.Rollout, a, b learn.Step) bool {
	rows := rollouts[a.Rollout].Rows
	return a.Rollout == b.Rollout && rows[a.Row].TeamStep == rows[b.Row].TeamStep
}
