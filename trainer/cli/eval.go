package cli

import (
	"fmt"
	"io"

	"github.com/alecthomas/kong"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

const maxEpisodes = 10_000_000

// matchFlags are those of the commands that play without learning.
type matchFlags struct {
	Episodes      int      `default:"1000" help:"Episodes to play; in a tournament, for each pair."`
	Seed          uint64   `default:"1" help:"The seed that each episode's follows from."`
	Set           []string `sep:"none" placeholder:"KEY=VALUE" help:"A scene parameter, or env.KEY for a Python environment's constructor. May be repeated."`
	Level         []string `sep:"none" placeholder:"PATH" help:"A level of your own, a folder of them, or built-in (default: what the models were trained on). May be repeated."`
	Deterministic bool     `help:"Models take their likeliest action."`
	Threads       uint16   `placeholder:"N" help:"Threads to use (default: all cores). The result is the same."`
}

func (f *matchFlags) resolve(a *app, scene string, players []string) (matchup.Matchup, error) {
	if f.Episodes < 1 || f.Episodes > maxEpisodes {
		return matchup.Matchup{}, fault.Inputf("--episodes must be from 1 to %s", count(maxEpisodes))
	}
	a.python.Hosts = int(f.Threads)
	return a.finder().Resolve(matchup.Request{Scene: scene, Levels: f.Level, Players: players, Sets: f.Set, Deterministic: f.Deterministic})
}

type evalCommand struct {
	Scene  string `arg:""`
	Player string `arg:"" help:"random, a script, a shipped model, a model file or a run. NAME@0.3 gives it a handicap."`
	Rival  string `arg:"" optional:"" help:"The other team in a contest (default: the scene's yardstick)."`
	matchFlags
	watchFlags
}

func (c *evalCommand) Run(a *app, line *kong.Context) error {
	job, err := c.job(a)
	if err != nil {
		return err
	}
	if err := job.Check(); err != nil {
		return fault.Input(err)
	}
	if err := c.watch(a, line, &job); err != nil {
		return err
	}
	result, err := job.PlayContext(a.Context)
	if err != nil {
		return err
	}
	return a.print(result, func(w io.Writer) { fmt.Fprint(w, result) })
}

func (c *evalCommand) job(a *app) (job evaluate.Job, err error) {
	names := []string{c.Player}
	if c.Rival != "" {
		names = append(names, c.Rival)
	}
	m, err := c.resolve(a, c.Scene, names)
	if err != nil {
		return job, err
	}
	job = evaluate.Job{Scene: m.Scene, Player: m.Players[0], Episodes: c.Episodes, Seed: c.Seed, Threads: int(c.Threads)}
	if c.Rival == "" {
		job.Rival, err = matchup.Rival(m.Scene)
		job.Rival.Deterministic = c.Deterministic
		job.AllRoles = true
		return job, err
	}
	job.Rival = m.Players[1]
	game, err := m.Scene.Env()
	if err == nil && !game.Contest() {
		err = fault.Inputf("%s has one team, so it takes one player", game.Name)
	}
	return job, err
}
