package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/difficulty"
)

type difficultyCommand struct {
	Scene  string   `arg:""`
	Runs   []string `arg:"" name:"run" help:"Runs, each of which enters all its kept models, and any other models."`
	Output string   `short:"o" placeholder:"DIR" help:"Where to write the three, such as your game's models folder (default: the first run's folder)."`

	Episodes int      `default:"100" help:"Episodes for each pair. The three then play ten times as many."`
	Seed     uint64   `default:"1" help:"The seed that each episode's follows from."`
	Set      []string `sep:"none" placeholder:"KEY=VALUE" help:"A scene parameter. May be repeated."`
	Level    []string `sep:"none" placeholder:"PATH" help:"As for train eval."`
	Threads  uint16   `placeholder:"N" help:"Threads to use (default: all cores). The result is the same."`
}

type writtenRung struct {
	difficulty.Rung
	From  string `json:"from"`
	Model string `json:"model"`
}

func (c *difficultyCommand) Run(a *app) error {
	names, firstRun := c.entrants()
	dir := cmp.Or(c.Output, firstRun)
	if dir == "" {
		return fault.Inputf("name a run's folder, or give -o DIR for the three models")
	}
	round, err := c.roundRobin(a, names)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil { // before the tournament takes its time
		return err
	}
	a.notice(fmt.Sprintf("%d models and random play %d episodes a pair", len(round.Players), c.Episodes))
	rungs, err := difficulty.Pick(a.Context, round)
	if err != nil {
		return err
	}
	result := struct {
		Rungs []writtenRung `json:"rungs"`
		// Fair says that each beats the one below by the margin.
		Fair bool `json:"fair"`
	}{Fair: true}
	for _, rung := range rungs {
		path := filepath.Join(dir, rung.Name+".safetensors")
		if err := files.Write(path, rung.Player.Model.Encode()); err != nil {
			return err
		}
		result.Rungs = append(result.Rungs, writtenRung{rung, rung.Player.Name, path})
		result.Fair = result.Fair && rung.Clears()
	}
	return a.print(result, func(w io.Writer) { describeRungs(w, result.Rungs) })
}

// entrants returns the names of the models that the arguments stand for, and the first of those that is a run.
func (c *difficultyCommand) entrants() (names []string, firstRun string) {
	for _, name := range c.Runs {
		dir := name
		if !files.Exists(dir) {
			dir = filepath.Join(rundir.DefaultResults, name)
		}
		if !rundir.IsRun(dir) {
			names = append(names, name)
			continue
		}
		firstRun = cmp.Or(firstRun, dir)
		for _, kept := range rundir.Models(os.DirFS(dir)) {
			names = append(names, filepath.Join(dir, kept.Name))
		}
		names = append(names, name) // its best, which also sees to it that the name means one thing
	}
	return names, firstRun
}

func (c *difficultyCommand) roundRobin(a *app, names []string) (round evaluate.RoundRobin, err error) {
	flags := matchFlags{Episodes: c.Episodes, Set: c.Set, Level: c.Level}
	m, err := flags.resolve(a, c.Scene, names)
	if err != nil {
		return round, err
	}
	round = evaluate.RoundRobin{Scene: m.Scene, Episodes: c.Episodes, Seed: c.Seed, Threads: int(c.Threads)}
	for _, p := range m.Players {
		if p.Model == nil || p.Handicap > 0 {
			return round, fault.Inputf("%s is not a model alone, so no model file can stand for it", p.Name)
		}
		file := p.Model.Encode()
		if !slices.ContainsFunc(round.Players, func(q agents.Player) bool { return bytes.Equal(q.Model.Encode(), file) }) {
			round.Players = append(round.Players, p)
		}
	}
	if len(round.Players) < len(difficulty.Names) || len(round.Players) > maxPlayers {
		return round, fault.Inputf("it takes %d to %d different models, and there are %d; name other runs, or model files", len(difficulty.Names), maxPlayers, len(round.Players))
	}
	return round, fault.Input(round.Check())
}

func describeRungs(out io.Writer, rungs []writtenRung) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "player\tfrom\tagainst\twon\tlost\tdrawn\tof those decided")
	for _, r := range rungs {
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%d\t%d\t%.0f%%\n", r.Name, r.From, r.Below, r.Wins, r.Losses, r.Draws, 100*float64(r.Wins)/float64(max(r.Wins+r.Losses, 1)))
	}
	w.Flush()
	fmt.Fprintln(out)
	for _, r := range rungs {
		fmt.Fprintln(out, "Wrote", r.Model)
	}
	for _, r := range rungs {
		if !r.Clears() {
			fmt.Fprintf(out, "%s takes less than %.0f%% from %s. For wider steps, train on or name more runs.\n", r.Name, 100*difficulty.Margin, r.Below)
		}
	}
}
