package ui

import (
	"fmt"
	"path"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/scenes"
)

// drop opens a model or a replay, or says why not where it was dropped.
func (a *App) drop(file input.File) {
	open := a.dropModel
	if strings.EqualFold(path.Ext(file.Name), ".replay") {
		open = a.dropReplay
	}
	err := file.Err
	if err == nil {
		err = open(file)
	}
	if a.toast = (toast{}); err != nil {
		a.Fail(fmt.Errorf("%s: %w", file.Name, err))
		a.toast.at = a.in.Cursor
	}
}

func (a *App) dropReplay(file input.File) error {
	recording, err := scenes.DecodeRecording(file.Data)
	if err != nil {
		return err
	}
	m, err := match.Replay(a.all, recording)
	if err == nil {
		a.Start(m)
	}
	return err
}

// dropModel gives a model the last team's seats, apart from those of people who
// have others to play with. On the menu it opens the scene that the model was trained in.
func (a *App) dropModel(file input.File) error {
	model, err := agents.DecodeModel(file.Data)
	if err != nil {
		return err
	}
	player, p := agents.Player{Name: file.Name, Model: model}, a.play
	if p == nil || p.Recording != nil || p.training {
		return a.openModel(player)
	}
	var seats []int
	for i, s := range p.Seats {
		if s.Team == p.World.Teams()-1 && s.Controller == nil {
			seats = append(seats, i)
		}
	}
	if len(seats) == 0 {
		seats = []int{len(p.Seats) - 1}
	}
	setup := p.With(player, seats...)
	if setup.Scene, err = setup.Scene.AsTrained(player); err != nil {
		return err
	}
	m, err := match.New(setup)
	if err == nil {
		a.change(m, nil)
		p.remember(player)
		p.lobby, a.focus, a.loading = true, 0, nil
	}
	return err
}

func (a *App) openModel(player agents.Player) error {
	scene, err := scenes.Find(a.all, player.Model.Provenance.Scene)
	if err != nil {
		return err
	}
	setup, err := match.Arrange(a.all, scene, []agents.Player{player}, nil)
	if err != nil {
		return err
	}
	setup.Seed = a.nextSeed()
	m, err := match.New(setup)
	if err == nil {
		a.Start(m)
		a.play.lobby = m.HasPeople()
	}
	return err
}
