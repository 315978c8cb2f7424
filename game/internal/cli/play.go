package cli

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

type playCommand struct {
	Scene   string   `arg:"" optional:"" help:"The scene; the menu if left out."`
	Players []string `arg:"" optional:"" help:"For each team: keyboard, random, a script, a shipped model, a model file or a run's folder. By default you play the shipped model."`

	Set    []string `placeholder:"KEY=VALUE" sep:"none" help:"Set a parameter of the scene."`
	Level  []string `placeholder:"FILE" sep:"none" help:"A level of your own, or a folder of them, loaded again whenever it is saved. May be repeated."`
	Seed   *uint64  `placeholder:"N" help:"The seed of the first match; drawn at random if left out."`
	Record string   `placeholder:"FILE" help:"Save each match as a replay, numbering the files after the first."`
	viewFlags
}

func (c *playCommand) Run(e *env) error {
	seed := rand.Uint64N(1e6)
	if c.Seed != nil {
		seed = *c.Seed
	}
	if err := c.check(); err != nil {
		return fault.Input(err)
	}
	if c.Scene == "" && (c.Output != "" || c.Level != nil || c.Set != nil) {
		if len(e.Scenes) > 1 {
			return fault.Inputf("--output, --level and --set need a scene, as in: play %s", e.Scenes[0].Name)
		}
		c.Scene = e.Scenes[0].Name
	}
	app := e.newApp(seed)
	if c.Scene == "" {
		app.Open("")
		return c.open(e, app, c.Record)
	}
	m, err := c.start(e, app, seed)
	if err != nil {
		return fault.Input(err)
	}
	if c.Output == "" {
		app.Start(m)
		return c.open(e, app, c.Record)
	}
	if err := c.write(e, m); err != nil || c.Record == "" {
		return err
	}
	return record(e, m, c.Record)
}

func (c *playCommand) start(e *env, app *ui.App, seed uint64) (*match.Match, error) {
	scene, err := matchup.Finder{Scenes: e.Scenes}.Scene(c.Scene, c.Level...)
	if err != nil {
		return nil, err
	}
	if c.Level != nil {
		app.Reload = newLevelWatcher(c.Level, scene).poll
	}
	find, players := match.Typed(e.Scenes), c.Players
	if len(players) == 0 && c.Output == "" {
		find, players = match.Own, ui.DefaultPlayers(app.Store, scene)
	}
	setup, err := match.Cast(find, scene, players, c.Set)
	if err == nil && c.Output != "" {
		setup, err = setup.Unmanned()
	}
	if err != nil {
		return nil, err
	}
	setup.Seed = seed
	return match.New(setup)
}

type replayCommand struct {
	File  string `arg:"" help:"The replay."`
	Check bool   `help:"Play it to its end with no window, and print the result."`
	viewFlags
}

func (c *replayCommand) Run(e *env) error {
	data, err := files.ReadUpTo(c.File, scenes.MaxReplayBytes)
	if err := errors.Join(err, c.check()); err != nil {
		return fault.Input(err)
	}
	recording, err := scenes.DecodeRecording(data)
	var m *match.Match
	if err == nil {
		m, err = match.Replay(e.Scenes, recording)
	}
	switch {
	case err != nil:
		return fault.Inputf("%s: %w", c.File, err)
	case c.Output != "":
		return c.write(e, m)
	case !c.Check:
		app := e.newApp(m.Seed)
		app.Start(m)
		return c.open(e, app, "")
	}
	for m.Step() {
	}
	return report(e, m)
}

// report prints where a match stands, or returns why it stopped.
func report(e *env, m *match.Match) error {
	if m.Err != nil && m.Recording != nil {
		return fault.Input(m.Err)
	} else if m.Err != nil {
		return m.Err
	}
	_, err := fmt.Fprintln(e.Stdout, m.Summary())
	return err
}
