package run

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// resume goes on from the run's latest checkpoint. given is nil unless a config was named again.
func (r *run) resume(given *config.Config) error {
	id, err := findRun(r.ResultsDir, r.Scene.Name, r.RunID)
	if err != nil {
		return err
	}
	if r.folder, err = lockFolder(r.ResultsDir, id); err != nil {
		return err
	}
	saved, err := r.folder.loadCheckpoint(r.notice)
	if err != nil {
		return err
	}
	options, changes, err := r.resumeOptions(saved, given)
	if err != nil {
		return fault.Inputf("cannot resume %s: %w", r.folder.path, err)
	}
	r.saved.Demos = saved.Demos
	if err := r.newTrainer(options); err != nil {
		return err
	}
	if err := r.trainer.Restore(saved.State); err != nil {
		return fault.Inputf("cannot resume %s: %w", r.folder.path, err)
	}
	r.announce(saved, changes)
	return r.saveAll()
}

func (r *run) resumeOptions(saved *checkpoint, given *config.Config) (o trainer.Options, changes []config.Change, err error) {
	switch {
	case saved.Scene != r.Scene.Name:
		return o, nil, fmt.Errorf("it is a run of %s, not of %s", saved.Scene, r.Scene.Name)
	case r.Seed != nil && *r.Seed != saved.Seed:
		return o, nil, fmt.Errorf("its seed is %d, and cannot change to %d", saved.Seed, *r.Seed)
	case r.Scene.Level != "" && r.Scene.Level != saved.Level:
		return o, nil, errors.New("its level cannot change; start a new run with --initialize-from")
	case saved.Level != "":
		if r.Scene, err = r.Scene.WithLevel("its level", []byte(saved.Level)); err != nil {
			return o, nil, err
		}
	}
	stored := config.File{Name: "its config", Data: saved.Config}
	before, err := trainer.LoadConfig(r.Scene, config.Sources{Config: stored})
	if err != nil {
		return o, nil, err
	}
	if given == nil {
		r.Sources.Config = stored
		if given, err = trainer.LoadConfig(r.Scene, r.Sources); err != nil {
			return o, nil, err
		}
	}
	given.Run.Copies = cmp.Or(given.Run.Copies, before.Run.Copies)
	changes = config.Diff(before, given)
	var refused []string
	for _, change := range changes {
		if change.Fixed {
			refused = append(refused, "  "+describe(change))
		}
	}
	if refused != nil {
		return o, nil, fmt.Errorf("these settings cannot change during a run:\n%s\nTo keep the weights, start a new run with --initialize-from %s", strings.Join(refused, "\n"), r.folder.path)
	}
	o = trainer.Options{Config: given, Seed: saved.Seed}
	if o.Rival, err = saved.Rival.player(); err == nil && given.Run.Opponent == before.Run.Opponent {
		o.Opponent, err = saved.Opponent.player()
	}
	return o, changes, err
}

func describe(c config.Change) string { return fmt.Sprintf("%s: %s -> %s", c.Key, c.Old, c.New) }

func (r *run) announce(saved *checkpoint, changes []config.Change) {
	status := r.trainer.Status()
	if r.trainer.Done() {
		r.notice("%s has finished, at step %d; to train on, add --max-steps %d", r.folder.path, status.Steps, 2*status.MaxSteps)
	} else {
		r.notice("resuming %s from step %d", r.folder.path, status.Steps)
	}
	for _, change := range changes {
		if strings.HasSuffix(change.Key, ".max_steps") {
			r.notice("changed %s; the schedules are recomputed for the new length", describe(change))
		} else {
			r.notice("changed %s", describe(change))
		}
	}
	if saved.Kernel != kernel.Family() {
		r.notice("the run began on the %s kernels and goes on with %s, which round differently", saved.Kernel, kernel.Family())
	}
}
