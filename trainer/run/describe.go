package run

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/demos"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/folder"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/origin"
)

// updateInfo brings the run's info up to date. What only its start could tell stays as it is.
func (r *run) updateInfo(c *checkpoint, library imitate.Library) {
	inputs := map[string]rundir.Input{}
	for _, kind := range []string{origin.Weights, origin.Earlier} {
		if input, ok := r.info.Inputs[kind]; ok {
			inputs[kind] = input
		}
	}
	if c.Level != "" {
		level, _ := r.Scene.Changes()
		inputs[origin.Level] = origin.Of(cmp.Or(r.info.Inputs[origin.Level].Name, level), []byte(c.Level))
	}
	for kind, player := range map[string]*players.Stored{origin.Opponent: c.Opponent, origin.Rival: c.Rival} {
		if player != nil && player.Model != nil {
			inputs[kind] = origin.Of(player.Name, player.Model)
		}
	}
	if c.EvaluationLevel != "" {
		inputs[origin.EvaluationLevel] = origin.Of(r.trainer.Config().Run.Evaluation.Level, []byte(c.EvaluationLevel))
	}
	for path, d := range library {
		sum := demos.Sum(d)
		inputs[origin.Demos+" "+path] = origin.Of("", sum[:])
	}
	r.info = rundir.Info{
		Version: rundir.InfoVersion,
		Scene:   c.Scene,
		Seed:    c.Seed,
		Config:  cmp.Or(r.Sources.Config.Name, r.info.Config),
		Inputs:  inputs,
	}
}

// noteChanges records what the settings were before a resume, so that the run is not taken for one that always had the new ones.
func (r *run) noteChanges(changes []config.Change) {
	var earlier []string
	if before, ok := r.info.Inputs[origin.Earlier]; ok {
		earlier = append(earlier, before.Name)
	}
	for _, change := range changes {
		earlier = append(earlier, change.Key+" was "+change.Old)
	}
	if len(earlier) > 0 && r.trainer.Steps() > 0 {
		text := strings.Join(earlier, ", ")
		r.info.Inputs[origin.Earlier] = origin.Of(text, []byte(text))
	}
}

// configFile returns the text of configuration.yaml: the settings, with the level and the starting weights that flags gave.
func (r *run) configFile(c *config.Config) []byte {
	whole := *c
	if r.Scene.Level != "" {
		whole.Level = rundir.LevelFile
	}
	weights := r.info.Inputs[origin.Weights]
	if weights.Name != initPaths(c) && !origin.IsDescription(weights) {
		whole.Checkpoint.InitializeFrom = weights.Name
	}
	return whole.YAML()
}

// writeDescription writes the files that say what the run is.
func (r *run) writeDescription(f *folder.Folder) error {
	if r.Scene.Level != "" && !exists(f, rundir.LevelFile) {
		if err := f.Write(rundir.LevelFile, []byte(r.Scene.Level)); err != nil {
			return err
		}
	}
	return errors.Join(f.Write(rundir.InfoFile, r.info.Encode()), f.Write(rundir.ConfigFile, r.configFile(r.trainer.Config())))
}

func exists(f *folder.Folder, name string) bool {
	_, err := f.Lstat(name)
	return err == nil
}

// setEditsAside keeps a copy of a configuration.yaml that the user has edited, as the run is about to write it again.
func (r *run) setEditsAside(stored []byte, before *config.Config) error {
	text, _ := r.folder.ReadFile(rundir.ConfigFile) // a file that is not there has no edits
	expected := [][]byte{nil, stored, r.configFile(before), r.configFile(r.trainer.Config()), r.Sources.Config.Data}
	if slices.ContainsFunc(expected, func(known []byte) bool { return bytes.Equal(text, known) }) {
		return nil
	}
	path := r.folder.Path()
	aside, err := files.WriteNew(filepath.Join(path, "edited.yaml"), text)
	if err != nil {
		return err
	}
	r.notice("%s was edited, but a resume takes its settings from the checkpoint. The edited file is now %s; to use it, give it as the config, with --resume",
		filepath.Join(path, rundir.ConfigFile), aside)
	return nil
}
