package run

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/folder"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/origin"
	"github.com/gymkhana/gymkhana/trainer/internal/saved"
)

// resume goes on from the latest checkpoint of the run with that id. given is nil unless a config was named again.
func (r *run) resume(id string, given *config.Config) (err error) {
	r.folder, err = folder.Open(r.ResultsDir, id)
	if err != nil {
		return err
	}
	store := checkpointsIn(r.folder)
	last, err := store.load(r.notice)
	if err != nil {
		return err
	}
	r.info, _ = origin.Read(r.folder.Path()) // the checkpoint has all that matters
	options, before, err := r.resumeOptions(last, given)
	if err != nil {
		return fault.Inputf("cannot resume %s: %w", r.folder.Path(), err)
	}
	changes := config.Diff(before, options.Config)
	if err := r.newTrainer(options, last.Demos); err != nil {
		return err
	}
	if err := saved.Restore(r.trainer, last.State); err != nil {
		return fault.Inputf("cannot resume %s: %w", r.folder.Path(), err)
	}
	r.announce(last, changes)
	r.noteChanges(changes)
	if err := r.setEditsAside(last.Config, before); err != nil {
		return err
	}
	r.startSaving(last.Models)
	return r.saveWithDescription(store)
}

func (r *run) resumeOptions(last *checkpoint, given *config.Config) (o trainer.Options, before *config.Config, err error) {
	switch {
	case last.Scene != r.Scene.Name:
		return o, nil, fmt.Errorf("it is a run of %s, not of %s", last.Scene, r.Scene.Name)
	case r.Seed != nil && *r.Seed != last.Seed:
		return o, nil, fmt.Errorf("its seed is %d, and cannot change to %d", last.Seed, *r.Seed)
	case r.Scene.Level != "" && r.Scene.Level != last.Level:
		return o, nil, errors.New("its level cannot change; start a new run with --initialize-from")
	case last.Level != "":
		r.Scene, err = r.Scene.WithLevel("its level", []byte(last.Level))
		if err != nil {
			return o, nil, err
		}
	}
	before, after, err := r.configsOnResume(last.Config, given)
	if err != nil {
		return o, nil, err
	}
	keepFlatGrids(last, before, after)
	var refused []string
	for _, change := range config.Diff(before, after) {
		if change.Fixed {
			refused = append(refused, "  "+describe(change))
		}
	}
	if refused != nil {
		return o, nil, fmt.Errorf("these settings cannot change during a run:\n%s\nTo keep the weights, start a new run with --initialize-from %s", strings.Join(refused, "\n"), r.folder.Path())
	}
	o = trainer.Options{Config: after, Seed: last.Seed, EvaluationLevel: last.EvaluationLevel, Initial: map[string]*agents.Model{}}
	for name := range after.Behaviors {
		o.Initial[name] = nil // it goes on from its own weights
	}
	o.Rival, err = last.Rival.Player()
	if err == nil && after.Run.Opponent == before.Run.Opponent {
		o.Opponent, err = last.Opponent.Player()
	}
	return o, before, err
}

// keepFlatGrids makes a run that reads small grids as vectors go on so, whatever config it is given.
func keepFlatGrids(last *checkpoint, before, after *config.Config) {
	for _, b := range last.State.Behaviors {
		unstated := !last.StatesGrids && slices.ContainsFunc(b.Layout.Sensors, brains.IsSmallGrid)
		if unstated || before.Behaviors[b.Name].Network.FlattenSmallGrids {
			before.FlattenSmallGrids(b.Name)
			after.FlattenSmallGrids(b.Name)
		}
	}
}

// configsOnResume returns a run's stored config, and the one with which this request would go on with it.
func (r *run) configsOnResume(stored []byte, given *config.Config) (before, after *config.Config, err error) {
	file := config.File{Name: "its config", Data: stored}
	before, err = trainer.LoadConfig(r.Scene, config.Sources{Config: file})
	if err != nil {
		return nil, nil, err
	}
	before.Level, before.Checkpoint = "", config.Checkpoint{} // which a configuration.yaml may have
	if given == nil {
		sources := r.Sources
		sources.Config = file
		given, err = trainer.LoadConfig(r.Scene, sources)
		if err != nil {
			return nil, nil, err
		}
	}
	after = new(*given)
	after.Level, after.Checkpoint = "", config.Checkpoint{}
	after.Run.Copies = cmp.Or(after.Run.Copies, before.Run.Copies)
	return before, after, nil
}

func describe(c config.Change) string { return fmt.Sprintf("%s: %s -> %s", c.Key, c.Old, c.New) }

// announce says where the run goes on from, what changes, and what was asked for in vain.
func (r *run) announce(last *checkpoint, changes []config.Change) {
	status := r.trainer.Status()
	if r.trainer.Done() {
		r.notice("%s has finished, at step %d; to train on, add --max-steps %d", r.folder.Path(), status.Steps, 2*status.MaxSteps)
	} else {
		r.notice("resuming %s from step %d", r.folder.Path(), status.Steps)
	}
	const ownWeights = "a resumed run goes on from its own weights"
	for _, change := range changes {
		switch {
		case strings.HasSuffix(change.Key, ".max_steps"):
			r.notice("changed %s; the schedules are recomputed for the new length", describe(change))
		case strings.HasSuffix(change.Key, ".init_path"):
			r.notice("%s is ignored: %s", describe(change), ownWeights)
		default:
			r.notice("changed %s", describe(change))
		}
	}
	if r.InitializeFrom != "" {
		r.notice("--initialize-from %s is ignored: %s", r.InitializeFrom, ownWeights)
	}
	kept := last.Opponent
	if kept != nil && kept.Model != nil && kept.Name == r.trainer.Config().Run.Opponent {
		now, err := r.finder().Player(r.Scene, kept.Name)
		if err == nil && now.Model != nil && !bytes.Equal(now.Model.Encode(), r.saver.fixed.Opponent.Model) {
			r.noticeOwnCopy(kept.Name)
		}
	}
	if last.Kernel != kernel.Family() {
		r.notice("the run began on the %s kernels and goes on with %s, which round differently", last.Kernel, kernel.Family())
	}
}

func (r *run) noticeOwnCopy(name string) {
	r.notice("%s is no longer what the run was given; it goes on with its own copy. To use the new one, give it another name", name)
}
