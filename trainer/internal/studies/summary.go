package studies

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/report"
)

const (
	// plotted is how many rows the report draws, one for each of its colours, and printed how many a terminal gets.
	plotted, printed = 7, 20
)

// Summary is what a study has come to.
type Summary struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Measure is reward or wins.
	Measure string `json:"measure"`
	Trials  int    `json:"trials"`
	Failed  int    `json:"failed"`
	// Rows has the best first, but a chain's stages in their order.
	Rows []Row `json:"rows"`

	// Winner is the best trial of the best row. BestScore and BestInterval are its model's, on fresh episodes.
	Winner       string     `json:"winner"`
	BestScore    float64    `json:"best_score"`
	BestInterval [2]float64 `json:"best_interval"`
	// Retrained is the best row's settings on fresh seeds, if the study asks for those.
	Retrained *Row `json:"retrained,omitempty"`

	// The paths of the study's folder, the winner's model and config, and the page of plots.
	Dir    string `json:"dir"`
	Model  string `json:"model"`
	Config string `json:"config"`
	Report string `json:"report"`
}

// Row is one setting, stage or member.
type Row struct {
	Name     string   `json:"name"`
	Settings []string `json:"settings"`
	// Score is nil if no trial has one. Its interval is over the seeds or, given one, over the episodes.
	Score *Score `json:"score"`
	// Stopped says that a search gave the setting up early.
	Stopped bool    `json:"stopped"`
	Trials  []Trial `json:"trials"`
}

// Trial is one run. Its folder is runs/NAME in the study's.
type Trial struct {
	Name    string  `json:"name"`
	Seed    uint64  `json:"seed"`
	Steps   int64   `json:"steps"`
	Score   float64 `json:"score"`
	Failure string  `json:"failure,omitempty"`
}

// JSON returns the text of results.json.
func (s *Summary) JSON() []byte { return encode(s) }

// Standings returns the table as of the last whole round, without a winner.
func (r *Runner) Standings(ctx context.Context) (*Summary, error) {
	st, err := r.latest(ctx)
	return r.standings(st), err
}

func (r *Runner) standings(st *state) *Summary {
	s := &Summary{Version: version, ID: r.id, Measure: r.Recipes[len(r.Recipes)-1].Score.Measure}
	order := st.Entries
	if r.Kind != chain {
		order = ranked(order)
	}
	ranges := r.ranges(st)
	for _, e := range order {
		s.Rows = append(s.Rows, *r.row(e, ranges))
		s.Trials += len(e.Trials)
		s.Failed += e.failures()
	}
	return s
}

func (r *Runner) row(e *entry, ranges [][2]float64) *Row {
	row := &Row{Name: e.Name, Settings: append([]string{}, e.Sets...), Stopped: e.Stopped}
	switch recipe := r.Recipes[e.Recipe]; {
	case r.Kind == chain:
		row.Settings = []string{strings.TrimSuffix(fmt.Sprintf("%s in %s against %s", recipe.Score.Measure, recipe.Scene, recipe.Score.Opponent), " against ")}
	case recipe.Name != "":
		row.Settings = slices.Insert(row.Settings, 0, "preset="+recipe.Name)
	}
	if score, ok := e.score(); ok {
		row.Score = new(score.within(ranges[e.Recipe]))
	}
	for _, t := range e.Trials {
		row.Trials = append(row.Trials, Trial{t.Name, t.Seed, t.Steps, t.Score.Mean, t.Failure})
	}
	return row
}

// Conclude writes the results of a study that is over into its folder: each run,
// the best model with its config, the report, and the Summary as results.json.
func (r *Runner) Conclude(ctx context.Context, dir string) (*Summary, error) {
	st, err := r.latest(ctx)
	if err != nil {
		return nil, err
	} else if st.Phase != over {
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
	if st.Retrained != nil {
		s.Retrained = r.row(st.Retrained, r.ranges(st))
	}
	s.Dir, s.Model, s.Config, s.Report = dir, filepath.Join(dir, rundir.BestModel), filepath.Join(dir, "best.yaml"), filepath.Join(dir, "report.html")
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

// makeOnce has fill make a folder, whole or not at all. One that exists is left, as the user may have changed it.
func makeOnce(path string, fill func(scratch string) error) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	scratch := path + unfinished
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
				return makeOnce(filepath.Join(dir, rundir.TrialDir, filepath.Base(t.Name)), func(scratch string) error { return r.unpack(ctx, t.Run, scratch, false) })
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
		if stage := slices.IndexFunc(r.Recipes, r.isStage(name)); stage >= 0 {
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

// table returns a heading and the first rows.
func (s *Summary) table(rows int) [][]string {
	table := [][]string{{"#", "name", "score", "95% interval", "steps", "settings", "notes"}}
	for i, row := range s.Rows[:min(len(s.Rows), rows)] {
		var mean, interval, failure string
		var steps, failed int64
		if row.Score != nil {
			mean, interval = fmt.Sprintf("%.4g", row.Score.Mean), fmt.Sprintf("%.4g to %.4g", row.Score.Interval[0], row.Score.Interval[1])
		}
		for _, t := range row.Trials {
			if steps = max(steps, t.Steps); t.Failure != "" {
				failed, failure = failed+1, t.Failure
			}
		}
		note := ""
		if failed > 0 {
			note = fmt.Sprintf("%d of %d failed: %s", failed, len(row.Trials), failure)
		} else if row.Stopped {
			note = "stopped early"
		}
		table = append(table, []string{fmt.Sprint(i + 1), row.Name, mean, interval, humanize.Comma(steps), strings.Join(row.Settings, " "), note})
	}
	return table
}

func (s *Summary) verdict() []string {
	lines := []string{fmt.Sprintf("%s has %d trials, of which %d failed.", s.ID, s.Trials, s.Failed)}
	isCut := func(row Row) bool {
		return row.Score != nil && len(row.Trials) > 1 && row.Score.Range != shares && (row.Score.Interval[0] == row.Score.Range[0] || row.Score.Interval[1] == row.Score.Range[1])
	}
	if slices.ContainsFunc(s.Rows, isCut) {
		lines = append(lines, "An interval ends at the lowest or highest reward of any episode, where so few seeds would put it beyond.")
	}
	if s.Winner != "" {
		lines = append(lines, fmt.Sprintf("The winner is %s. Its %s on fresh episodes: %v.", s.Winner, s.Measure, Score{Mean: s.BestScore, Interval: s.BestInterval}))
	}
	if again := s.Retrained; again != nil && again.Score != nil {
		lines = append(lines, fmt.Sprintf("Its settings, trained again on fresh seeds: %v.", again.Score))
	}
	if again := s.Retrained; again != nil {
		for _, t := range again.Trials {
			if t.Failure != "" {
				lines = append(lines, fmt.Sprintf("On the fresh seed %d they failed: %s.", t.Seed, t.Failure))
			}
		}
	}
	return lines
}

// Print writes the top of the table, the winner and where its files are.
func (s *Summary) Print(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range s.table(printed) {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	w.Flush()
	if more := len(s.Rows) - printed; more > 0 {
		fmt.Fprintf(out, "and %d more rows\n", more)
	}
	fmt.Fprintf(out, "\n%s\n", strings.Join(s.verdict(), "\n"))
	if s.Model != "" {
		fmt.Fprintf(out, "\nModel:  %s\nConfig: %s\nReport: %s\n", s.Model, s.Config, s.Report)
	}
}
