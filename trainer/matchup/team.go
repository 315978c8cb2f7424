package matchup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/suggest"
)

// Team returns the team that a user named by its number, its role or one of its
// behaviours. Without a name it is the first that the opponent can play against.
func Team(game *env.Description, name string, opponent agents.Player) (int, error) {
	if name == "" {
		for team := range game.Teams {
			if players.Fills(opponent, game, func(other int) bool { return other != team }) == nil {
				return team, nil
			}
		}
		return 0, nil
	}
	var names []string
	for team := range game.Teams {
		spellings := append(strings.Split(game.Role(team), "+"), game.Role(team), strconv.Itoa(team))
		if slices.ContainsFunc(spellings, func(s string) bool { return strings.EqualFold(s, name) }) {
			return team, nil
		}
		names = append(names, spellings...)
	}
	slices.Sort(names)
	return 0, suggest.Unknown("team of "+game.Name, name, slices.Compact(names))
}
