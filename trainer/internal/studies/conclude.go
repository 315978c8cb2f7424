package studies

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/report"
)

const (
	// plotted is how many rows the report draws, one for each of its colours.
	plotted = 7

	configFile, reportFile = "best.yaml", "report.html"
)

// Conclude writes the results of a study that is over into its folder: each run,
// the best model with its config, the report, and the Summary as results.json.
func (r *Runner) Conclude(ctx context.Context, dir string) (*Summary, error) {
	st, err := r.latest(ctx)
	if err != nil {
		return nil, err
	}
	if st.Phase != over {
		return nil, fmt.Errorf("%s is not over", r.id)
	}
	winner, best := r.winner(st)
	if best == nil {
		first := st.Entries[0].Trials[0]
		return nil, fmt.Errorf("every trial failed, such as %s: %s", first.Name, first.Failure)
	}
	s, again := r.standings(st), st.Rescored.Trials[0]
	if again.Failure != "" {
		return nil, fmt.Errorf("the winner, %s, failed when it was scored again: %s", best.Name, again.Failure)
	}
	s.Winner, s.BestScore, s.BestInterval = best.Name, again.Score.Mean, again.Score.Interval
	s.Played = again.Played
	if st.Retrained != nil {
		s.Retrained = r.row(st.Retrained, r.ranges(st))
	}
	s.Dir = dir
	s.Model = filepath.Join(dir, rundir.BestModel)
	s.Config = filepath.Join(dir, configFile)
	s.Report = filepath.Join(dir, reportFile)
	if err := keepEarlierResults(dir, st.Round); err != nil {
		return nil, err
	}
	st.Rescored = nil // it has no run of its own
	if err := r.fetchRuns(ctx, st, dir); err != nil {
		return nil, err
	}
	model, err := r.get(ctx, best.Model)
	if err != nil {
		return nil, err
	}
	settings, err := r.winningConfig(st, winner, best, dir)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	if err := (report.Page{Runs: s.plottedRuns(), Notes: s.verdict(), Table: s.table(len(s.Rows))}).Write(&page); err != nil {
		return nil, err
	}
	results := map[string][]byte{s.Model: model, s.Config: settings, s.Report: page.Bytes(), filepath.Join(dir, rundir.StudyResultsFile): s.JSON()}
	level := r.scenes[winner.Recipe].Level
	if level != "" {
		results[filepath.Join(dir, rundir.LevelFile)] = []byte(level)
	}
	for path, data := range results {
		if files.Exists(path) {
			continue // the user may have changed it
		}
		if err := files.Write(path, data); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// keepEarlierResults moves results from before some trials were tried again into a folder of their own.
func keepEarlierResults(dir string, round int) error {
	var earlier Summary
	text, _ := os.ReadFile(filepath.Join(dir, rundir.StudyResultsFile)) // as a rule there are none
	if json.Unmarshal(text, &earlier) != nil || earlier.SetAside == 0 || earlier.Round == round {
		return nil
	}
	aside := filepath.Join(dir, fmt.Sprintf("round-%d", earlier.Round))
	if err := os.MkdirAll(aside, 0o777); err != nil {
		return err
	}
	for _, name := range []string{rundir.TrialDir, rundir.BestModel, configFile, reportFile, rundir.LevelFile, rundir.StudyResultsFile} {
		err := files.Retry(func() error { return os.Rename(filepath.Join(dir, name), filepath.Join(aside, name)) })
		if except(fs.ErrNotExist, err) != nil {
			return err
		}
	}
	return nil
}

// makeOnce has fill make a folder, whole or not at all. One that exists is left, as the user may have changed it.
func makeOnce(path string, fill func(scratch string) error) error {
	_, err := os.Lstat(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	scratch := path + ".tmp"
	if err := cmp.Or(os.RemoveAll(scratch), fill(scratch)); err != nil {
		return err
	}
	return files.Retry(func() error { return os.Rename(scratch, path) })
}

func (r *Runner) fetchRuns(ctx context.Context, st *state, dir string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for _, t := range st.trials() {
		if t.Run != "" {
			group.Go(func() error {
				return makeOnce(filepath.Join(dir, rundir.TrialDir, filepath.Base(t.Name)), func(scratch string) error {
					_, err := r.unpack(ctx, t.Run, scratch, false)
					return err
				})
			})
		}
	}
	return group.Wait()
}

// winningConfig returns the winner's config for train, in which a chain's stages are the folders of their runs.
func (r *Runner) winningConfig(st *state, winner *entry, best *trial, dir string) ([]byte, error) {
	c, err := r.Recipes[winner.Recipe].load(r.scenes[winner.Recipe], winner.Sets)
	if err != nil {
		return nil, err
	}
	locate := func(name string) string {
		stage := slices.IndexFunc(r.Recipes, r.isStage(name))
		if stage >= 0 {
			return filepath.Join(dir, rundir.TrialDir, st.Entries[stage].Trials[slices.Index(winner.Trials, best)].Name)
		}
		return name
	}
	c.Run.Opponent, c.Run.Evaluation.Opponent = locate(c.Run.Opponent), locate(c.Run.Evaluation.Opponent)
	c.Checkpoint, c.Seed = config.Checkpoint{InitializeFrom: locate(c.Checkpoint.InitializeFrom)}, int64(best.Seed)
	if r.scenes[winner.Recipe].Level != "" {
		c.Level = rundir.LevelFile
	}
	for name, b := range c.Behaviors {
		b.InitPath = locate(b.InitPath)
		c.Behaviors[name] = b
	}
	return c.YAML(), nil
}

func (s *Summary) plottedRuns() (dirs []string) {
	rows := slices.DeleteFunc(slices.Clone(s.Rows), func(row Row) bool { return row.Score == nil })
	for _, row := range rows[:min(len(rows), plotted)] {
		for _, t := range row.Trials {
			if t.Failure == "" {
				dirs = append(dirs, filepath.Join(s.Dir, rundir.TrialDir, t.Name))
			}
		}
	}
	return dirs
}
