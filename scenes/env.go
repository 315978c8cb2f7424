package scenes

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/fault"
)

// Env returns the scene as the trainer steps it.
func (d *Definition) Env() (*env.Env, error) {
	if d.Connect != nil {
		return d.Connect(d.Arguments)
	}
	w, err := NewWorld(d)
	if err != nil {
		return nil, err
	}
	return &env.Env{Description: *w.Describe(), Open: d.open}, nil
}

// worlds is the env.Batch of a scene.
type worlds struct {
	all     []*World
	playing []bool // by copy: whether its episode has begun and not ended
	busy    *World // the one to blame for a panic
	ended   []int
	episode env.Episode
}

func (d *Definition) open(copies int) (env.Batch, error) {
	b := &worlds{playing: make([]bool, copies)}
	for range copies {
		w, err := NewWorld(d)
		if err != nil {
			return nil, err
		}
		b.all = append(b.all, w)
	}
	return b, nil
}

// catch, when deferred, turns a panic in the scene into an error, and says where any error arose.
func (b *worlds) catch(err *error) {
	if r := recover(); r != nil {
		*err = fault.Panicked(r)
	}
	if *err != nil {
		*err = b.busy.Blame(*err)
	}
}

// begin readies a copy for an episode.
func (b *worlds) begin(copy int, params []float64) *World {
	b.busy = b.all[copy]
	b.playing[copy] = true
	for i, value := range params {
		b.busy.SetParam(i, value)
	}
	return b.busy
}

func (b *worlds) Reset(copy int, seed uint64, params []float64) (err error) {
	defer b.catch(&err)
	b.begin(copy, params).Reset(seed)
	return nil
}

func (b *worlds) Continue(copy int, params []float64) (err error) {
	defer b.catch(&err)
	b.begin(copy, params).Next()
	return nil
}

func (b *worlds) Stop(copy int) { b.playing[copy] = false }

// Resume undoes Stop, for a caller whose copies wait for each other's decisions.
func (b *worlds) Resume(copy int) { b.playing[copy] = true }

// World returns a copy, for a caller that draws it.
func (b *worlds) World(copy int) *World { return b.all[copy] }

func (b *worlds) Observe(to env.Router) (err error) {
	defer b.catch(&err)
	for copy, w := range b.all {
		if !b.playing[copy] {
			continue
		}
		b.busy = w
		if err := w.addRows(copy, to, false); err != nil {
			return err
		}
	}
	return nil
}

// addRows adds a row for each agent that must decide or, with final, whose episode has ended.
func (w *World) addRows(copy int, to env.Router, final bool) error {
	for team := range w.teams {
		teamReturn, summed := 0.0, false
		for _, s := range w.teams[team].seats {
			due := s.Deciding()
			if final {
				due = s.Ending() != agents.NotEnded && s.Decisions() > 0
			}
			if !due {
				continue
			}
			rows := to(copy, team, s.Kind)
			if rows == nil {
				continue
			}
			row, err := s.AddRow(rows)
			if err != nil {
				return err
			}
			if !summed {
				teamReturn, summed = w.TeamReturn(team), true
			}
			row.Copy = copy
			row.TeamReturn = teamReturn
		}
	}
	return nil
}

func (b *worlds) Act(rows *env.Rows) {
	for i := range rows.Agents {
		agent := &rows.Agents[i]
		b.all[agent.Copy].seats[agent.Seat].Act(rows.Action(i))
	}
}

func (b *worlds) Step(final env.Router) (ended []int, err error) {
	defer b.catch(&err)
	b.ended = b.ended[:0]
	for copy, w := range b.all {
		if !b.playing[copy] {
			continue
		}
		b.busy = w
		if err := w.Advance(); err != nil {
			return nil, err
		}
		if final != nil && w.someoneEnded {
			// Only learners get final rows, so a noisy sensor must not change the round with them.
			chance := w.Rand
			if err := w.addRows(copy, final, true); err != nil {
				return nil, err
			}
			w.Rand = chance
		}
		if !w.Ended() {
			continue
		}
		for _, s := range w.seats {
			if err := s.CheckReward(); err != nil {
				return nil, err
			}
		}
		b.playing[copy] = false
		b.ended = append(b.ended, copy)
	}
	return b.ended, nil
}

func (b *worlds) Episode(copy int) *env.Episode {
	w, e := b.all[copy], &b.episode
	e.Ending = w.result.Ending
	e.Winner = w.result.Winner
	e.RoundOver = w.RoundOver()
	e.Teams = buffer.Resize(e.Teams, len(w.teams))
	for i, t := range w.teams {
		score := &e.Teams[i]
		*score = env.TeamScore{Return: w.TeamReturn(i), GroupReturn: t.groupReturn, Stats: score.Stats[:0]}
		for _, s := range t.seats {
			score.Decisions = max(score.Decisions, s.Decisions())
		}
		for _, stat := range w.stats {
			score.Stats = append(score.Stats, stat.Of(i))
		}
	}
	return e
}

func (b *worlds) Close() {}

func (b *worlds) Script(copy, seat int, name string) agents.Script {
	return b.all[copy].seats[seat].Scripts[name]
}

func (b *worlds) Save(copy int) (env.Log, uint64) { return b.all[copy].log, b.all[copy].Hash() }

func (b *worlds) Restore(copy int, log env.Log, hash uint64) (err error) {
	w := b.begin(copy, nil)
	defer func() {
		if r := recover(); r != nil {
			err = w.Blame(fault.Panicked(r))
		}
	}()
	if err := w.Restore(log); err != nil {
		return err
	}
	if w.Hash() != hash {
		return fmt.Errorf("%s plays the saved round differently: %s", w.definition.Name, w.whyLogFails())
	}
	return nil
}
