package trainer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// chooseTeams settles which teams learn, and says whether the others are their past selves.
func (t *Trainer) chooseTeams() (selfPlay bool, err error) {
	game, opponent := t.game, t.options.Opponent
	withSelfPlay := 0
	for _, b := range game.Behaviors {
		if t.options.Config.Behaviors[b.Name].SelfPlay != nil {
			withSelfPlay++
		}
	}
	t.teams = []int{collect.Everyone}
	switch {
	case t.options.Config.Run.Team != "" && opponent == nil:
		return false, errors.New("run.team chooses who learns against a frozen opponent; name one with --opponent")
	case !game.Contest() && opponent != nil:
		return false, fmt.Errorf("%s has one team, so there is no seat for the opponent %s", game.Name, opponent.Name)
	case !game.Contest() && withSelfPlay > 0:
		t.notify("%s has one team, so self_play has no effect", game.Name)
		return false, nil
	case !game.Contest():
		return false, nil
	case opponent != nil:
		if withSelfPlay > 0 {
			t.notify("the frozen opponent %s takes the place of self_play", opponent.Name)
		}
		return false, t.chooseTeamsAgainst(*opponent)
	case withSelfPlay == 0:
		t.notify("there is neither self_play nor an opponent, so every team learns at once")
		return false, nil
	case withSelfPlay < len(game.Behaviors):
		return false, fmt.Errorf("only %d of the %d behaviours have self_play; give it to all", withSelfPlay, len(game.Behaviors))
	}
	t.teams = t.teamsInTurn()
	return true, nil
}

// teamsInTurn returns every team, or just the first if the game itself swaps the sides.
func (t *Trainer) teamsInTurn() []int {
	teams := []int{0}
	if t.game.SwapsSides && t.firstTeamHasAll() {
		return teams
	}
	for team := 1; team < t.game.Teams; team++ {
		teams = append(teams, team)
	}
	return teams
}

func (t *Trainer) firstTeamHasAll() bool {
	for behavior := range t.game.Behaviors {
		if !t.game.Plays(0, behavior) {
			return false
		}
	}
	return true
}

// chooseTeamsAgainst settles who learns against a frozen opponent: the team that
// the user chose, all in turn if they are alike, or else the first that the opponent can play against.
func (t *Trainer) chooseTeamsAgainst(opponent agents.Player) error {
	chosen := t.options.Config.Run.Team
	if chosen == "" && t.firstTeamHasAll() {
		t.teams = t.teamsInTurn()
		return nil
	}
	team, err := matchup.Team(&t.game.Description, chosen, opponent)
	t.teams = []int{team}
	if chosen == "" {
		t.notify("%s learns, and %s plays against it; choose another role with --team", t.game.Role(team), opponent.Name)
	}
	return err
}

// learningSeats counts the seats of a behaviour in the teams that learn.
func (t *Trainer) learningSeats(behavior int) (count int) {
	for _, s := range t.game.Seats {
		if s.Behavior == behavior && (t.teams[0] == collect.Everyone || slices.Contains(t.teams, s.Team)) {
			count++
		}
	}
	return count
}
