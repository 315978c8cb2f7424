package studies

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrCannotGoOn is SetAside's error for a task that the rest of its study depends on.
var ErrCannotGoOn = errors.New("the study cannot go on")

// SetAside gives up for now on a task that the machines at hand cannot do, and returns a line that says so.
// A grid or a search goes on without it, and learns nothing from that. In any other study it stays
// open, and the error is ErrCannotGoOn. Either way, it is tried again after [Runner.Resume].
func (r *Runner) SetAside(ctx context.Context, round, index int, reason string) (line string, err error) {
	st, err := r.roundWith(ctx, round, index)
	if err != nil {
		return "", err
	}
	t := st.Tasks[index].Trial
	if r.Kind != grid && r.Kind != search || st.Phase != choosing {
		return "", fmt.Errorf("%w without %s: %s\nIts work so far is kept, and the same command tries again", ErrCannotGoOn, t.Name, reason)
	}
	t.Failure, t.SetAside = reason, true
	return fmt.Sprintf("%s is set aside: %s", t.Name, reason), r.record(ctx, taskName(round, index), t.result, nil)
}

// Resume is the Next with which a command starts. If the study is over
// but for trials that were set aside, it opens a round for those, and says so.
func (r *Runner) Resume(ctx context.Context, notice func(line string)) (Round, error) {
	round, err := r.Next(ctx)
	if err != nil || len(round.Open) > 0 {
		return round, err
	}
	st, err := r.latest(ctx)
	if err != nil || st.Phase != over || !slices.ContainsFunc(st.Entries, (*entry).setAside) {
		return round, err
	}
	before := st.stored()
	r.planRetry(st)
	notice(fmt.Sprintf("trying again the trials that were set aside: %d", len(st.Tasks)))
	if err := r.putRound(ctx, st, before); err != nil {
		return round, err
	}
	return r.Next(ctx)
}

func (e *entry) setAside() bool {
	return slices.ContainsFunc(e.Trials, func(t *trial) bool { return t.SetAside })
}

// planRetry hands out again the tasks that were set aside, as many as fit a round. The winner is then chosen anew.
func (s *spec) planRetry(st *state) {
	st.Round++
	st.Phase, st.Tasks, st.Rescored, st.Retrained = choosing, nil, nil, nil
	room := maxWidth / len(s.Seeds)
	for _, e := range st.Entries {
		if !e.setAside() || room == 0 {
			continue
		}
		room--
		e.Stopped = false
		for _, t := range e.Trials {
			if t.SetAside {
				t.Failure, t.SetAside = "", false
				st.Tasks = append(st.Tasks, s.newTask(st, e, t))
			}
		}
	}
}
