package ui

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// openFile opens a model or a replay, or says why not where it was dropped.
func (a *App) openFile(file input.File) {
	a.toast = toast{}
	err := file.Err
	switch {
	case err != nil:
	case strings.EqualFold(path.Ext(file.Name), ".replay"):
		err = a.openReplay(file.Data)
	default:
		err = a.openModel(file)
	}
	if err != nil {
		a.Fail(fmt.Errorf("%s: %w", file.Name, err))
		a.toast.at = a.in.Cursor
	}
}

func (a *App) openReplay(data []byte) error {
	recording, err := scenes.DecodeRecording(data)
	if err != nil {
		return err
	}
	m, err := match.Replay(a.Scenes, recording)
	if err != nil {
		return err
	}
	a.Start(m)
	a.play.link = link{demo: replayLink}
	a.Store.Put(replayLink, data)
	return nil
}

func (a *App) openLastReplay() {
	a.load(replayLink, func(context.Context) (func(), error) {
		data, err := a.Store.Get(replayLink)
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("no replay has been opened on this device: open its file")
		}
		return func() {
			if err := a.openReplay(data); err != nil {
				a.failToLoad(replayLink, err)
			}
		}, err
	})
}

// openModel offers a model a place in the match on screen, or else opens the scene that it was trained in.
func (a *App) openModel(file input.File) error {
	model, err := agents.DecodeModel(file.Data)
	if err != nil {
		return err
	}
	// With its extension, a file's name is never that of a shipped or a trained player.
	player := agents.Player{Name: match.ShortName(file.Name) + ".safetensors", Model: model}
	p := a.play
	if p != nil && p.Recording == nil && !p.watchingLearner() {
		err = a.offerSeat(p, player)
	} else {
		err = a.openSceneOf(player)
	}
	if err == nil {
		a.Store.Put(modelKey(a.play.Scene.Name, player.Name), file.Data)
	}
	return err
}

// offerSeat gives a model the last team's seats, apart from those of people who have others to play with.
func (a *App) offerSeat(p *play, player agents.Player) (err error) {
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
	setup.Scene, err = matchup.Arrange(setup.Scene, setup.Players, nil)
	if err != nil {
		return err
	}
	m, err := match.New(setup)
	if err != nil {
		return err
	}
	a.cancelLoading()
	a.openLobby(p)
	a.propose(p, m)
	return nil
}

func (a *App) openSceneOf(player agents.Player) error {
	scene, err := scenes.Find(a.Scenes, player.Model.Provenance.Scene)
	if err != nil {
		return err
	}
	setup, err := match.Arrange(scene, []agents.Player{player}, nil)
	if err != nil {
		return err
	}
	setup.Seed = a.nextSeed()
	m, err := match.New(setup)
	if err != nil {
		return err
	}
	a.Start(m)
	a.play.relink()
	a.play.lobby = m.HasPeople()
	return nil
}

func (a *App) saveReplay(p *play) {
	a.save(fmt.Sprintf("%s-%d.replay", p.Scene.Name, p.Seed), p.Record().Encode())
}

// trainedModel returns the visitor's own model that is on screen, if there is one.
func (p *play) trainedModel() (agents.Player, bool) {
	if p.learning != nil {
		return p.learning.player(), true
	}
	for _, player := range p.Players {
		if player.Model != nil && strings.HasPrefix(player.Name, trainedPrefix) {
			return player, true
		}
	}
	return agents.Player{}, false
}

func (a *App) saveModel(p *play) {
	if player, ok := p.trainedModel(); ok {
		a.save(fmt.Sprintf("%s-%s.safetensors", p.Scene.Name, match.ShortName(player.Name)), player.Model.Encode())
	}
}
