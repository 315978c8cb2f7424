package run

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/folder"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/origin"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// candidate is a run of the request's scene.
type candidate struct {
	id    string
	saved time.Time
	info  rundir.Info
}

// fit is how well a request describes a run, from worst to best.
type fit int

const (
	another     fit = iota
	edited          // it would change the run's settings, and names no other config than the run's
	unchanged       // it would change nothing but the run's length
	otherLength     // without Resume it would start the same run, but for its length
	same            // without Resume it would start the same run
)

// noRunError says that there is nothing to resume, as against several runs or a folder in use.
type noRunError struct{ error }

// chooseRun returns the id of the run to resume: RunID, or else the latest of those that the request describes best.
func (r *run) chooseRun(given *config.Config) (string, error) {
	if r.RunID != "" && files.Exists(filepath.Join(r.ResultsDir, r.RunID, rundir.CheckpointDir)) {
		return r.RunID, nil
	}
	all := r.candidates()
	if len(all) == 0 {
		return "", fault.Input(noRunError{fmt.Errorf("there is no run of %s in %s to resume", r.Scene.Name, r.ResultsDir)})
	}
	if r.RunID != "" {
		return "", fault.Input(noRunError{fmt.Errorf("cannot resume in %s: %w", r.ResultsDir, suggest.Unknown("run", r.RunID, ids(all)))})
	}
	sets := r.Sources.Sets
	if r.describesNothing() && len(sets) == 0 {
		return all[0].id, nil
	}
	// A new length alone is how the latest run is extended.
	onlyLength := r.describesNothing() && !slices.ContainsFunc(sets, func(set string) bool { return !strings.HasPrefix(set, "max_steps=") })
	byFit := map[fit][]candidate{}
	for _, c := range all {
		f := r.fit(c, given)
		if f == otherLength && onlyLength {
			f = unchanged
		}
		byFit[f] = append(byFit[f], c)
	}
	for _, f := range []fit{same, otherLength, unchanged} {
		if len(byFit[f]) > 0 {
			return byFit[f][0].id, nil
		}
	}
	switch len(byFit[edited]) {
	case 0:
		return "", fault.Input(noRunError{r.askForID("no run was started as this command says", all)})
	case 1:
		return byFit[edited][0].id, nil
	}
	return "", fault.Input(r.askForID("this command would change the settings of any of several runs", byFit[edited]))
}

// describesNothing reports whether, its Sets aside, the request says nothing of how the run began.
func (r *run) describesNothing() bool {
	return r.Sources.Config.Name == "" && r.Sources.Curriculum.Name == "" && r.Sources.Curricula == nil && r.Seed == nil && r.Scene.Level == "" && r.InitializeFrom == ""
}

// candidates returns the scene's runs, the one that was saved last first.
func (r *run) candidates() []candidate {
	var found []candidate
	entries, _ := os.ReadDir(r.ResultsDir) // without the folder there are no runs
	for _, entry := range entries {
		dir := filepath.Join(r.ResultsDir, entry.Name())
		checkpoints := rundir.Checkpoints(os.DirFS(dir))
		if len(checkpoints) == 0 || strings.HasPrefix(entry.Name(), ".") || folder.IsAside(entry.Name()) {
			continue
		}
		latest, statErr := os.Stat(filepath.Join(dir, checkpoints[len(checkpoints)-1].Name))
		info, err := origin.Read(dir)
		if errors.Join(statErr, err) == nil && info.Scene == r.Scene.Name {
			found = append(found, candidate{entry.Name(), latest.ModTime(), info})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return b.saved.Compare(a.saved) })
	return found
}

func (r *run) fit(c candidate, given *config.Config) fit {
	dir := filepath.Join(r.ResultsDir, c.id)
	if given != nil && sameFile(filepath.Dir(r.Sources.Config.Name), dir) { // its own configuration.yaml
		return same
	}
	level, hasLevel := c.info.Inputs[origin.Level]
	sameLevel := r.Scene.Level == "" && !hasLevel || level.Hash == origin.Of("", []byte(r.Scene.Level)).Hash
	sameSeed := r.seed() == c.info.Seed
	if r.Seed != nil && !sameSeed || r.Scene.Level != "" && !sameLevel {
		return another
	}
	stored, err := os.ReadFile(filepath.Join(dir, rundir.ConfigFile))
	if r.hasUnaskedArguments(stored) {
		return r.fitOnceChanged(c, given)
	}
	before, after, configErr := r.configsOnResume(stored, given)
	if errors.Join(err, configErr) != nil {
		return r.fitOnceChanged(c, given) // the checkpoint has the last word
	}
	weights := c.info.Inputs[origin.Weights].Name
	sameWeights := filepath.Clean(cmp.Or(r.InitializeFrom, initPaths(before))) == filepath.Clean(weights)
	if r.InitializeFrom != "" && !sameWeights {
		return r.fitOnceChanged(c, given)
	}
	fresh := r.freshConfig(given, before)
	if fresh != nil && sameSeed && sameLevel && sameWeights {
		changes := config.Diff(before, fresh)
		if len(changes) == 0 {
			return same
		}
		if onlyLengthIn(changes) {
			return otherLength
		}
	}
	if onlyLengthIn(config.Diff(before, after)) {
		return unchanged
	}
	return r.fitOnceChanged(c, given)
}

// hasUnaskedArguments keeps a run that is only being looked at from handing paths or code to a constructor.
func (r *run) hasUnaskedArguments(stored []byte) bool {
	own, _ := config.Arguments(config.Sources{Config: config.File{Data: stored}}) // a mistake leaves none to hand over
	asked, _ := config.Arguments(r.Sources)
	for key, value := range own {
		if !matchup.IsPlain(key, value) && asked[key] != value {
			return true
		}
	}
	return false
}

// fitOnceChanged is the fit of a run whose settings are not the request's. The first release noted no config's name.
func (r *run) fitOnceChanged(c candidate, given *config.Config) fit {
	name := r.Sources.Config.Name
	if given == nil || c.info.Config == "" || c.info.Config == name || sameFile(c.info.Config, name) {
		return edited
	}
	return another
}

// freshConfig returns the config with which the request would start a run like before, or nil if it could start none.
func (r *run) freshConfig(given, before *config.Config) *config.Config {
	if given == nil {
		sources := r.Sources
		sources.Config, _ = trainer.Preset(r.Scene, trainer.DefaultPreset)
		given, _ = trainer.LoadConfig(r.Scene, sources)
	}
	if given == nil {
		return nil
	}
	fresh := *given
	fresh.Run.Copies = cmp.Or(fresh.Run.Copies, before.Run.Copies)
	return &fresh
}

// onlyLengthIn counts checkpoint_interval too, since even_checkpoints makes it follow max_steps.
func onlyLengthIn(changes []config.Change) bool {
	return !slices.ContainsFunc(changes, func(c config.Change) bool {
		return !strings.HasSuffix(c.Key, ".max_steps") && !strings.HasSuffix(c.Key, ".checkpoint_interval")
	})
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func ids(runs []candidate) (ids []string) {
	for _, c := range runs {
		ids = append(ids, c.id)
	}
	return ids
}

// listed is how many runs an error names.
const listed = 10

func (r *run) askForID(why string, runs []candidate) error {
	var list strings.Builder
	for _, c := range runs[:min(len(runs), listed)] {
		fmt.Fprintf(&list, "\n  --run-id %s  (its seed is %d", c.id, c.info.Seed)
		if c.info.Config != "" {
			fmt.Fprintf(&list, ", and its config %s", c.info.Config)
		}
		list.WriteString(")")
	}
	return fmt.Errorf("cannot resume in %s: %s. Choose one; the latest come first:%s", r.ResultsDir, why, list.String())
}
