package ppo

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// With trainer_type poca, a team's critic takes the place of the agent's. The
// loss is then  policy + (value + baseline/2)/2 - beta*entropy,  and a step's
// advantage is its return less its baseline.

// predictTeamValues asks the team's critic about every row.
func (l *Learner) predictTeamValues(r *collect.Rollout, e *estimate, c *learn.Chunk, index int32) {
	count := len(l.signals)
	e.values, e.baselines = e.values[:0], e.baselines[:0]
	for start := 0; start < len(r.Rows); start += l.ChunkRows {
		c.Steps = c.Steps[:0]
		for row := start; row < min(start+l.ChunkRows, len(r.Rows)); row++ {
			c.Steps = append(c.Steps, learn.Step{Rollout: index, Row: int32(row)})
		}
		for outputs := l.team.Forward(c); len(outputs) > 0; outputs = outputs[2*count:] {
			e.values, e.baselines = append(e.values, outputs[:count]...), append(e.baselines, outputs[count:2*count]...)
		}
	}
}

// teamLoss moves both the value and the baseline toward the return.
func (l *Learner) teamLoss(c *learn.Chunk) {
	w, count := &l.workers[c.Worker], len(l.signals)
	outputs := l.team.Forward(c)
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	weight, sums := c.Weight/float32(count), &l.sums[c.Shard]
	for i, step := range c.Steps {
		if step.Padding() {
			continue
		}
		e := &l.estimates[step.Rollout]
		for k := range count {
			at, row := 2*i*count+k, int(step.Row)*count+k
			target := e.values[row] + e.gains[row]
			value, baseline := outputs[at]-target, outputs[at+count]-target
			w.gradient[at], w.gradient[at+count] = weight*value, weight*baseline/2
			sums.value += float64(value*value) / float64(count)
			sums.baseline += float64(baseline*baseline) / float64(count)
		}
	}
	l.team.Backward(c, w.gradient)
}

// shuffleTeams keeps teammates' samples together, so that the critic encodes each member once.
func (l *Learner) shuffleTeams() {
	l.unshuffled, l.teams = append(l.unshuffled[:0], l.samples...), l.teams[:0]
	for rest := l.unshuffled; len(rest) > 0; {
		first, n := rest[0], 1
		from, to := l.rollouts[first.Rollout].Team(first.Row)
		for n < len(rest) && rest[n].Rollout == first.Rollout && rest[n].Row >= from && rest[n].Row < to {
			n++
		}
		l.teams, rest = append(l.teams, rest[:n]), rest[n:]
	}
	geom.Shuffle(&l.Rand, l.teams)
	l.samples = l.samples[:0]
	for _, team := range l.teams {
		l.samples = append(l.samples, team...)
	}
}
