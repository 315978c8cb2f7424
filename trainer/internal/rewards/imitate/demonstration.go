// Package imitate lets an agent learn from recorded play.
//
// A [Demonstration] holds what a player saw and did. [Cloning] trains the policy
// to take the same actions, and [GAIL] pays the agent for play that a second
// network cannot tell from the player's. docs/guides/imitation.md is the manual.
package imitate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// Demonstration is recorded play. It stores observations, so unlike a replay it
// outlasts changes to the scene's rules. Join two with append.
type Demonstration []Episode

// Episode is one agent's episode. Each slice has a row for each decision, as in an agents.Batch.
type Episode struct {
	Behavior     string
	Layout       *agents.Layout
	Observations []float32
	Forbidden    []bool
	Actions      []float32
}

// Library holds a run's demonstrations by their demo_path.
type Library map[string]Demonstration

func (e *Episode) decisions() int { return len(e.Actions) / e.Layout.ActionSize() }

// Decisions counts those of all episodes.
func (d Demonstration) Decisions() (count int) {
	for _, e := range d {
		count += e.decisions()
	}
	return count
}

// Bytes returns about how much memory the demonstration takes.
func (d Demonstration) Bytes() (size int) {
	for _, e := range d {
		size += 4*len(e.Observations) + len(e.Forbidden) + 4*len(e.Actions)
	}
	return size
}

// FromReplay plays a recording again in one of the scenes, and keeps the
// decisions of the keyboard or, if no person played, of the first player.
func FromReplay(all []*scenes.Definition, recording *scenes.Recording) (d Demonstration, err error) {
	scene, err := recording.Definition(all)
	if err != nil {
		return nil, err
	}
	w, err := scenes.NewWorld(scene)
	if err != nil {
		return nil, err
	}
	if len(recording.Players) != len(seats.Of(w)) {
		return nil, fmt.Errorf("%s has %d seats, but the replay has %d players", scene.Name, len(seats.Of(w)), len(recording.Players))
	}
	defer func() {
		if r := recover(); r != nil {
			d, err = nil, w.Blame(fault.Panicked(r))
		}
	}()
	replay, err := w.Replay(recording.Log)
	if err != nil {
		return nil, err
	}
	teacher := recording.Players[max(slices.Index(recording.Players, "keyboard"), 0)]
	var shown []*seats.Seat
	for i, name := range recording.Players {
		if name == teacher {
			shown = append(shown, seats.Of(w)[i])
		}
	}
	latest := map[*seats.Seat]int{} // each seat's episode in d
	size := 0
	replay.OnDecision = func(index int, observation, action []float32) {
		s := seats.Of(w)[index]
		if !slices.Contains(shown, s) {
			return
		}
		// A person may take over an agent in the middle of its episode.
		if _, begun := latest[s]; !begun || s.Decisions() == 0 {
			latest[s] = len(d)
			d = append(d, Episode{Behavior: s.Behavior.Name, Layout: s.Layout})
		}
		e, mask := &d[latest[s]], make([]bool, s.Layout.Choices())
		err = errors.Join(err, s.Mask(mask))
		if size > MaxBytes {
			err = ErrTooLarge
		}
		e.Observations = append(e.Observations, observation...)
		e.Forbidden = append(e.Forbidden, mask...)
		e.Actions = append(e.Actions, action...)
		size += 4 * len(observation)
	}
	replay.OnSteer = func(index int, action []float32) {
		s := seats.Of(w)[index]
		if episode, begun := latest[s]; begun {
			d[episode].amend(s, action)
		}
	}
	for err == nil && !replay.Done() {
		seats.Follow(shown, seats.Of(w)[len(recording.Players):])
		failed := replay.Step()
		err = errors.Join(err, failed)
	}
	switch {
	case err != nil:
		return nil, err
	case w.Hash() != recording.Hash:
		return nil, fmt.Errorf("the replay's last ticks do not match: %s has changed since", scene.Name)
	}
	return d, d.check()
}

// amend works a person's change between decisions into the last one, since a model can act only there.
// An axis gets its mean over the period. A branch gets a press that ends before the next decision can show it.
func (e *Episode) amend(s *seats.Seat, next []float32) {
	decided, inForce := e.Actions[len(e.Actions)-len(next):], s.LastAction()
	forbidden := e.Forbidden[len(e.Forbidden)-e.Layout.Choices():]
	for b, branch := range s.Behavior.Branches {
		choice := int(inForce[b])
		if next[b] != inForce[b] && branch[choice].Key != "" && !forbidden[choice] {
			decided[b] = inForce[b]
		}
		forbidden = forbidden[len(branch):]
	}
	share := float32(s.TicksToDecision()) / float32(s.Behavior.DecisionPeriod)
	for i := len(s.Behavior.Branches); i < len(next); i++ {
		decided[i] = min(max(decided[i]+share*(next[i]-inForce[i]), -1), 1)
	}
}

// check makes sure that a learner can trust every row.
func (d Demonstration) check() error {
	for i, e := range d {
		l := e.Layout
		if l == nil || l.ActionSize() == 0 {
			return fmt.Errorf("episode %d has no actions", i+1)
		}
		n := e.decisions()
		if len(e.Actions) != n*l.ActionSize() || len(e.Forbidden) != n*l.Choices() || len(e.Observations) != n*l.ObservationSize() || !kernel.Finite(e.Observations) {
			return fmt.Errorf("episode %d does not have a whole, finite row for each decision", i+1)
		}
		for row := range n {
			if !allowed(l, e.Actions[row*l.ActionSize():][:l.ActionSize()], e.Forbidden[row*l.Choices():]) {
				return fmt.Errorf("decision %d of episode %d is not an allowed action", row+1, i+1)
			}
		}
	}
	return nil
}

func allowed(l *agents.Layout, action []float32, forbidden []bool) bool {
	for b, branch := range l.Branches {
		choice := int(action[b])
		if float32(choice) != action[b] || choice < 0 || choice >= len(branch) || forbidden[choice] {
			return false
		}
		forbidden = forbidden[len(branch):]
	}
	return !slices.ContainsFunc(action[len(l.Branches):], func(axis float32) bool { return !(math.Abs(float64(axis)) <= 1) })
}

// rollout returns a brain's own episodes in the form that learners read. Next links the rows of each.
func (lib Library) rollout(path string, brain brains.Brain) (*collect.Rollout, error) {
	l := brain.Layout
	r := &collect.Rollout{Shape: collect.Shape{Observation: l.ObservationSize(), Choices: l.Choices(), Action: l.ActionSize()}}
	for _, e := range lib[path] {
		if e.Behavior != brain.Behavior || len(e.Actions) == 0 {
			continue
		}
		if err := e.Layout.Fits(l); err != nil {
			return nil, fmt.Errorf("the demonstration %s does not fit: %w", path, err)
		}
		r.Observations = append(r.Observations, e.Observations...)
		r.Forbidden = append(r.Forbidden, e.Forbidden...)
		r.Actions = append(r.Actions, e.Actions...)
		for range e.decisions() {
			r.Rows = append(r.Rows, collect.Row{Next: int32(len(r.Rows) + 1)})
		}
		r.Rows[len(r.Rows)-1].Next = collect.None
	}
	if len(r.Rows) == 0 {
		return nil, fmt.Errorf("the demonstration %s has no decisions of this behaviour", path)
	}
	for i := range r.Actions {
		if i%l.ActionSize() >= len(l.Branches) { // a rollout holds an axis as it was drawn
			r.Actions[i] = brain.Head.DrawFor(r.Actions[i])
		}
	}
	return r, nil
}
