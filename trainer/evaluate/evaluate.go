// Package evaluate scores players without bias:
//
//	job := evaluate.Job{Scene: racer.Definition, Player: agents.Player{Script: "careful"}, Episodes: 20}
//	result, err := job.Play()
//	if err != nil {
//		log.Fatal(err)
//	}
//	fmt.Print(result)
//
// It plays episodes 0 to N-1, each seeded by its index and played to its end,
// with sides alternating. The result does not depend on the number of threads.
package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// Job says what to play.
type Job struct {
	Scene *scenes.Definition
	// Player is scored. In a contest, Rival fills the other teams.
	Player, Rival agents.Player
	Episodes      int
	Seed          uint64
	// Threads is one for each core if zero.
	Threads int
	// OneAtATime plays the episodes in one copy, for a game that shows itself.
	OneAtATime bool

	// Params holds parameters that each episode draws anew. The others are at the scene's defaults.
	Params map[string]config.Sampler
	// Teams are those that Player takes in turn. If empty, they are all in which the two players can meet.
	Teams []int
	// AllRoles lets chance stand in where Rival cannot play, as a runner's script
	// cannot chase, so that Player is scored in each of its roles.
	AllRoles bool
	// MaxDecisions, unless zero, cuts an episode short as a time-out once it has stopped for that many.
	MaxDecisions int
	// OnBusy, unless nil, is called after each moment of play.
	OnBusy func()
}

// Check reports whether the job's players can play its scene.
func (j Job) Check() error {
	game, err := j.Scene.Env()
	if err != nil {
		return err
	}
	_, err = j.sides(&game.Description)
	return err
}

// Play plays the job's episodes.
func (j Job) Play() (*Result, error) { return j.PlayContext(context.Background()) }

// PlayContext is Play, but gives up with ctx's error when that ends.
func (j Job) PlayContext(ctx context.Context) (*Result, error) {
	s, err := j.Start()
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for ctx.Err() == nil {
		result, err := s.Advance()
		if result != nil || err != nil {
			return result, err
		}
	}
	return nil, ctx.Err()
}

// side is a team that the player takes, and who plays against it there.
type side struct {
	team  int
	rival agents.Player
}

// sides returns the teams that the player takes in turn, or says why there is none.
func (j Job) sides(game *env.Description) (sides []side, err error) {
	for _, team := range j.Teams {
		if team < 0 || team >= game.Teams {
			return nil, fmt.Errorf("%s has no team %d", game.Name, team)
		}
	}
	for team := range game.Teams {
		if len(j.Teams) > 0 && !slices.Contains(j.Teams, team) {
			continue
		}
		s := side{team, j.Rival}
		misfit := players.Fills(j.Player, game, s.own)
		if misfit == nil {
			misfit = players.Fills(s.rival, game, s.others)
			if misfit != nil && j.AllRoles && playsSomewhere(s.rival, game) {
				s.rival, misfit = agents.Player{Name: "random"}, nil
			}
		}
		if misfit == nil {
			sides = append(sides, s)
		}
		err = cmp.Or(err, misfit)
	}
	if len(sides) == 0 {
		return nil, err
	}
	return sides, nil
}

func (s side) own(team int) bool    { return team == s.team }
func (s side) others(team int) bool { return team != s.team }

func playsSomewhere(p agents.Player, game *env.Description) bool {
	for team := range game.Teams {
		if players.Fills(p, game, side{team: team}.own) == nil {
			return true
		}
	}
	return false
}
