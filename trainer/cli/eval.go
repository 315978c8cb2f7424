package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

const maxEpisodes = 10_000_000

// matchFlags are those of the commands that play without learning.
type matchFlags struct {
	Episodes      int      `default:"1000" help:"Episodes to play; in a tournament, for each pair."`
	Seed          uint64   `default:"1" help:"The seed that each episode's follows from."`
	Set           []string `sep:"none" placeholder:"KEY=VALUE" help:"A scene parameter. May be repeated."`
	Level         string   `placeholder:"FILE" help:"A level of your own."`
	Deterministic bool     `help:"Models take their likeliest action."`
	Threads       uint16   `placeholder:"N" help:"Threads to use (default: all cores). The result is the same."`
}

// match is a scene and the players named for it.
type match struct {
	scene   *scenes.Definition
	players []agents.Player
	contest bool
}

func (f *matchFlags) open(a *app, sceneName string, names []string) (m match, err error) {
	if f.Episodes < 1 || f.Episodes > maxEpisodes {
		return m, fault.Inputf("--episodes must be from 1 to %s", count(maxEpisodes))
	}
	if m.scene, err = a.findScene(sceneName, f.Level); err != nil {
		return m, err
	}
	for _, name := range names {
		if err := m.add(a, name, f.Deterministic); err != nil {
			return m, err
		}
	}
	for _, p := range slices.Backward(m.players) { // the first player has the last word
		if m.scene, err = m.scene.AsTrained(p); err != nil {
			return m, fault.Input(err)
		}
	}
	if m.scene, err = withSets(m.scene, f.Set); err != nil {
		return m, fault.Input(err)
	}
	w, err := scenes.NewWorld(m.scene)
	m.contest = err == nil && w.Teams() > 1
	return m, err
}

func (m *match) add(a *app, name string, deterministic bool) error {
	p, err := scenes.FindPlayer(a.scenes, m.scene, name)
	p.Deterministic = deterministic
	m.players = append(m.players, p)
	return fault.Input(err)
}

// withSets applies --set to a scene's parameters, spelt as in a config.
func withSets(scene *scenes.Definition, sets []string) (*scenes.Definition, error) {
	for _, set := range sets {
		key, _, _ := strings.Cut(set, "=")
		if _, err := scene.ParamIndex(strings.ToLower(strings.TrimSpace(key))); err != nil {
			return nil, err
		}
	}
	c, err := trainer.LoadConfig(scene, config.Sources{Sets: sets})
	if err != nil {
		return nil, err
	}
	values := map[string]float64{}
	for _, p := range c.Parameters {
		var constant bool
		if values[p.Name], constant = p.Lessons[0].Value.Constant(); !constant {
			return nil, fmt.Errorf("--set %s takes one value here, not a sampler", p.Name)
		}
	}
	return scene.With(values), nil
}

type evalCommand struct {
	Scene  string `arg:""`
	Player string `arg:"" help:"random, a script, a shipped model, a model file or a run's folder."`
	Rival  string `arg:"" optional:"" help:"The other team in a contest (default: the scene's yardstick)."`
	matchFlags
}

func (c *evalCommand) Run(a *app) error {
	m, err := c.open(a, c.Scene, slices.DeleteFunc([]string{c.Player, c.Rival}, func(name string) bool { return name == "" }))
	if err != nil {
		return err
	}
	if !m.contest && c.Rival != "" {
		return fault.Inputf("%s has one team, so it takes one player", m.scene.Name)
	}
	if c.Rival == "" {
		if err := m.add(a, cmp.Or(m.scene.Rival, "random"), c.Deterministic); err != nil {
			return err
		}
	}
	job := evaluate.Job{Scene: m.scene, Player: m.players[0], Rival: m.players[1], Episodes: c.Episodes, Seed: c.Seed}
	if err := job.Check(); err != nil {
		return fault.Input(err)
	}
	pool := parallel.New(int(c.Threads))
	defer pool.Close()
	result, err := evaluate.Play(job, pool)
	if err != nil {
		return err
	}
	return a.print(result, func(w io.Writer) { describeResult(w, result, job.Rival.Name) })
}

func describeResult(w io.Writer, r *evaluate.Result, rival string) {
	if r.Record != nil {
		fmt.Fprintf(w, "Against %s it won %d, lost %d and drew %d", rival, r.Wins, r.Losses, r.Draws)
		if r.Wins+r.Losses > 0 {
			fmt.Fprintf(w, ": %.1f%% of those decided", 100*r.WinShare())
		}
		fmt.Fprintln(w, ".")
	}
	fmt.Fprintf(w, "Mean reward %.3f (95%% interval %.3f to %.3f) over %d episodes of %.0f decisions on average.\n",
		r.MeanReward, r.Interval[0], r.Interval[1], r.Episodes, r.MeanLength)
	var stats []string
	for _, name := range slices.Sorted(maps.Keys(r.Stats)) {
		stats = append(stats, fmt.Sprintf("%s %.3f", name, r.Stats[name]))
	}
	if stats != nil {
		fmt.Fprintf(w, "Per episode: %s.\n", strings.Join(stats, ", "))
	}
}
