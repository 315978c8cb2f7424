package studies

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

// printed is how many rows a terminal gets.
const printed = 20

// Summary is what a study has come to.
type Summary struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Round is the last that the summary takes in.
	Round int `json:"round"`
	// Measure is reward or wins.
	Measure string `json:"measure"`
	// Target, unless nil, is the score that the rows are ranked by their steps to.
	Target *float64 `json:"target,omitempty"`
	Trials int      `json:"trials"`
	// Failed includes SetAside: the trials that no machine could do, which the same command tries again.
	Failed   int `json:"failed"`
	SetAside int `json:"set_aside"`
	// Rows has the best first, but a chain's stages in their order.
	Rows []Row `json:"rows"`

	// Winner is the best trial of the best row. BestScore and BestInterval are its model's, on fresh episodes.
	Winner       string     `json:"winner"`
	BestScore    float64    `json:"best_score"`
	BestInterval [2]float64 `json:"best_interval"`
	Played       *Played    `json:"played,omitempty"`
	// Retrained is the best row's settings on fresh seeds, if the study asks for those.
	Retrained *Row `json:"retrained,omitempty"`

	// The paths of the study's folder, the winner's model and config, and the page of plots.
	Dir    string `json:"dir"`
	Model  string `json:"model"`
	Config string `json:"config"`
	Report string `json:"report"`

	isChain bool
}

// Row is one setting, stage or member.
type Row struct {
	Name     string   `json:"name"`
	Settings []string `json:"settings"`
	// Score is nil if no trial has one. Its interval is over the seeds or, given one, over the episodes.
	Score *Score `json:"score"`
	// Reached counts the trials that reached the target, and StepsToTarget is the mean of their steps.
	Reached       int     `json:"reached,omitempty"`
	StepsToTarget float64 `json:"steps_to_target,omitempty"`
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
	Played  *Played `json:"played,omitempty"`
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
	scoring := r.Recipes[len(r.Recipes)-1].Score
	s := &Summary{Version: version, ID: r.id, Round: st.Round, Measure: scoring.Measure, Target: scoring.Target, isChain: r.Kind == chain}
	order := st.Entries
	if r.Kind != chain {
		order = ranked(order)
	}
	ranges := r.ranges(st)
	for _, e := range order {
		s.Rows = append(s.Rows, *r.row(e, ranges))
		s.Trials += len(e.Trials)
		s.Failed += e.failures()
		for _, t := range e.Trials {
			if t.SetAside {
				s.SetAside++
			}
		}
	}
	return s
}

func (r *Runner) row(e *entry, ranges [][2]float64) *Row {
	row := &Row{Name: e.Name, Settings: append([]string{}, e.Sets...), Stopped: e.Stopped}
	row.Reached, row.StepsToTarget = e.reached()
	recipe := r.Recipes[e.Recipe]
	switch {
	case r.Kind == chain:
		row.Settings = []string{strings.TrimSuffix(fmt.Sprintf("%s in %s against %s", recipe.Score.Measure, recipe.Scene, recipe.Score.Opponent), " against ")}
	case recipe.Name != "":
		row.Settings = slices.Insert(row.Settings, 0, "preset="+recipe.Name)
	}
	if score, ok := e.score(); ok {
		row.Score = new(score.within(ranges[e.Recipe]))
	}
	for _, t := range e.Trials {
		row.Trials = append(row.Trials, Trial{t.Name, t.Seed, t.Steps, t.Score.Mean, t.Played, t.Failure})
	}
	return row
}

// table returns a heading and the first rows.
func (s *Summary) table(rows int) [][]string {
	table := [][]string{{"#", "name", "score", "95% interval", "steps", "settings", "notes"}}
	for i, row := range s.Rows[:min(len(s.Rows), rows)] {
		var mean, interval string
		if row.Score != nil {
			mean = fmt.Sprintf("%.4g", row.Score.Mean)
			interval = fmt.Sprintf("%.4g to %.4g", row.Score.Interval[0], row.Score.Interval[1])
		}
		table = append(table, []string{fmt.Sprint(i + 1), row.Name, mean, interval, humanize.Comma(row.steps()), strings.Join(row.Settings, " "), s.notes(row)})
	}
	return table
}

// steps returns those to the target or, if that was not reached, those of the longest trial.
func (row Row) steps() (steps int64) {
	if row.Reached > 0 {
		return int64(row.StepsToTarget)
	}
	for _, t := range row.Trials {
		steps = max(steps, t.Steps)
	}
	return steps
}

func (s *Summary) notes(row Row) string {
	var notes []string
	var failure string
	var failed, timeOuts, episodes int
	for _, t := range row.Trials {
		if t.Failure != "" {
			failed++
			failure = t.Failure
		} else if t.Played != nil {
			timeOuts += t.Played.TimeOuts
			episodes += t.Played.Episodes
		}
	}
	if s.Target != nil && failed < len(row.Trials) {
		notes = append(notes, fmt.Sprintf("%d of %d reached %g", row.Reached, len(row.Trials), *s.Target))
	}
	if failed > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d failed: %s", failed, len(row.Trials), failure))
	} else if row.Stopped {
		notes = append(notes, "stopped early")
	}
	if timeOuts > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d episodes timed out", timeOuts, episodes))
	}
	return strings.Join(notes, "; ")
}

func (s *Summary) verdict() []string {
	lines := []string{fmt.Sprintf("%s has %d trials, of which %d failed.", s.ID, s.Trials, s.Failed)}
	if s.SetAside > 0 {
		lines = append(lines, fmt.Sprintf("Of those, %d were only set aside, and the same command tries them again.", s.SetAside))
	}
	if !s.isChain && s.tasks() > 1 {
		lines = append(lines, "The rows were scored on different tasks. To score all on one, set run.evaluation.parameters.")
	}
	if s.Winner != "" {
		lines = append(lines, fmt.Sprintf("The winner is %s. Its %s on fresh episodes%s: %v.", s.Winner, s.Measure, s.Played.where(), Score{Mean: s.BestScore, Interval: s.BestInterval}))
		lines = append(lines, s.Played.roles()...)
	}
	again := s.Retrained
	if again == nil {
		return lines
	}
	if again.Score != nil {
		lines = append(lines, fmt.Sprintf("Its settings, trained again on fresh seeds: %v.", again.Score))
	}
	if again.Score != nil && s.Target != nil {
		lines = append(lines, fmt.Sprintf("Of those %d, %d reached %g, at step %s.", len(again.Trials), again.Reached, *s.Target, humanize.Comma(again.steps())))
	}
	for _, t := range again.Trials {
		if t.Failure != "" {
			lines = append(lines, fmt.Sprintf("On the fresh seed %d they failed: %s.", t.Seed, t.Failure))
		}
	}
	return lines
}

// tasks counts the different tasks that trials were scored on.
func (s *Summary) tasks() int {
	tasks := map[string]bool{}
	for _, row := range s.Rows {
		for _, t := range row.Trials {
			if t.Played != nil {
				tasks[t.Played.Task] = true
			}
		}
	}
	return len(tasks)
}

func (p *Played) where() string {
	if p == nil {
		return ""
	}
	return " of " + p.Task
}

// roles returns a line for each team, if they have different roles.
func (p *Played) roles() (lines []string) {
	if p == nil || !slices.ContainsFunc(p.Sides, func(side evaluate.Side) bool { return side.Role != p.Sides[0].Role }) {
		return nil
	}
	for _, side := range p.Sides {
		if side.Episodes > 0 {
			lines = append(lines, fmt.Sprintf("As %s it won %d, lost %d and drew %d.", side.Role, side.Wins, side.Losses, side.Draws))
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
	more := len(s.Rows) - printed
	if more > 0 {
		fmt.Fprintf(out, "and %d more rows\n", more)
	}
	fmt.Fprintf(out, "\n%s\n", strings.Join(s.verdict(), "\n"))
	if s.Model != "" {
		fmt.Fprintf(out, "\nModel:  %s\nConfig: %s\nReport: %s\n", s.Model, s.Config, s.Report)
	}
}
