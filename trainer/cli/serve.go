package cli

import (
	"fmt"
	"os"

	"github.com/gymkhana/gymkhana/internal/server"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

const maxServedCopies = 65_536

// serveCommand is for the Python package, which reads its errors from stdout as it does all else.
type serveCommand struct {
	Scene serveSceneCommand `cmd:"" help:"Serve copies of a scene."`
	Model serveModelCommand `cmd:"" help:"Serve a model's actions."`
}

type serveSceneCommand struct {
	Scene    string   `arg:""`
	Copies   int      `default:"1" help:"Copies to step together."`
	Alone    bool     `help:"Serve one agent, against the scene's yardstick unless there is an --opponent."`
	Opponent string   `placeholder:"PLAYER" help:"Who fills the other teams (default: all are served)."`
	Team     string   `placeholder:"ROLE" help:"Who is served against an opponent: a behaviour's name or a team's number."`
	Set      []string `sep:"none" placeholder:"KEY=VALUE" help:"A scene parameter. May be repeated."`
	Level    []string `sep:"none" placeholder:"PATH" help:"A level of your own, or a folder of them. May be repeated."`
	Shared   int      `placeholder:"FD" help:"An open file to hold the observations, with --alone."`
	Threads  uint16   `placeholder:"N" help:"Threads to use (default: all cores)."`
}

// keepStdout sends what a scene prints to stderr, away from the messages.
func keepStdout() (restore func()) {
	stdout := os.Stdout
	os.Stdout = os.Stderr
	return func() { os.Stdout = stdout }
}

func (c *serveSceneCommand) Run(a *app) error {
	defer keepStdout()()
	scene, err := c.resolve(a)
	if err != nil {
		return server.Refuse(a.Stdout, err)
	}
	return scene.Serve(os.Stdin, a.Stdout)
}

func (c *serveSceneCommand) resolve(a *app) (s server.Scene, err error) {
	if c.Copies < 1 || c.Copies > maxServedCopies {
		return s, fmt.Errorf("there must be from 1 to %s copies", count(maxServedCopies))
	}
	request := matchup.Request{Scene: c.Scene, Levels: c.Level, Sets: c.Set}
	if c.Opponent != "" {
		request.Players = []string{c.Opponent}
	}
	finder := a.finder()
	finder.Elsewhere = nil // those are in Python already
	m, err := finder.Resolve(request)
	if err != nil {
		return s, err
	}
	game, err := m.Scene.Env()
	if err != nil {
		return s, err
	}
	s = server.Scene{Definition: m.Scene, Copies: c.Copies, Threads: int(c.Threads), Alone: c.Alone, Shared: c.Shared}
	switch {
	case c.Opponent != "" && !game.Contest():
		return s, fmt.Errorf("%s has one team, so there is no seat for the opponent %s", game.Name, c.Opponent)
	case c.Opponent != "":
		s.Opponent = m.Players[0]
	case game.Contest() && (c.Alone || c.Team != ""):
		s.Opponent, err = matchup.Rival(m.Scene)
	case c.Team == "":
		s.Team = server.Everyone
		return s, nil
	}
	if err == nil {
		s.Team, err = matchup.Team(&game.Description, c.Team, s.Opponent)
	}
	return s, err
}

type serveModelCommand struct {
	Player        string `arg:"" help:"A shipped model as SCENE/NAME, a model file or a run's folder."`
	Behavior      string `placeholder:"NAME" help:"Which behaviour, if the model has several."`
	Deterministic bool   `help:"Take the likeliest action."`
	Seed          uint64 `default:"1" help:"The seed that its draws follow from."`
}

func (c *serveModelCommand) Run(a *app) error {
	p, err := a.finder().Player(nil, c.Player)
	if err == nil && p.Model == nil {
		err = fmt.Errorf("%s is not a model", c.Player)
	}
	if err != nil {
		return server.Refuse(a.Stdout, err)
	}
	brain, err := p.Model.Brain(c.Behavior)
	if err != nil {
		return server.Refuse(a.Stdout, fmt.Errorf("choose a behavior: %w", err))
	}
	brain.Deterministic = brain.Deterministic || c.Deterministic
	served := server.Brain{Brain: brain, Scene: p.Model.Provenance.Scene, Seed: c.Seed}
	return served.Serve(os.Stdin, a.Stdout)
}
