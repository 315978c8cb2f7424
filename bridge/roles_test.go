package bridge

import (
	"fmt"
	"strings"
	"testing"
)

// castOf takes names with spaces between them. One that ends with ! has other spaces than the rest.
func castOf(names string, arguments map[string]string) string {
	var all []namedAgent
	for _, name := range strings.Fields(names) {
		all = append(all, namedAgent{strings.TrimSuffix(name, "!"), strings.Count(name, "!")})
	}
	roles, err := cast(all, arguments)
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, r := range roles {
		words = append(words, fmt.Sprint(r.behavior, "/", r.team))
	}
	return strings.Join(words, " ")
}

func TestNamesSuggestBehaviorsAndTeams(t *testing.T) {
	for names, want := range map[string]string{
		"Hopper2":                              "Hopper2/0",
		"archer_0 archer_1 knight_0":           "archer/0 archer/0 knight/0",
		"0 1":                                  "agent/0 agent/0",
		"pursuer_0 pursuer_1":                  "pursuer/0 pursuer/0",
		"player_1 player_2":                    "player/0 player/1",
		"p1 p2 p3":                             "player/0 player/1 player/2",
		"first_0 second_0":                     "player/0 player/1",
		"black_0 white_0":                      "player/0 player/1",
		"red_0 red_1 blue_0":                   "player/0 player/0 player/1",
		"team0_keeper team0_wing team1_keeper": "keeper/0 wing/0 keeper/1",
		"leadadversary_0! adversary_0 agent_0": "leadadversary/0 adversary/0 agent/1",
		"speaker_0! listener_0":                "speaker/0 listener/0",
		"agent_0 agent_1! agent_2":             "agent_0/0 agent_1/0 agent_0/0",
	} {
		if got := castOf(names, nil); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestUsersOverrideBehaviorsAndTeams(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{teamsKey, `"each"`, "cat/0 cat/1 dog/2"},
		{teamsKey, `["cat", "dog"]`, "cat/0 cat/0 dog/1"},
		{teamsKey, `[["*_0"], ["cat_1"]]`, "cat/0 cat/1 dog/0"},
		{behaviorsKey, `{"Tom": "cat_0", "Kit": ["cat_1"], "Rex": "dog"}`, "Tom/0 Kit/0 Rex/0"},
		{behaviorsKey, `"one"`, "cat_0 and dog_0 cannot share a behaviour"},
		{teamsKey, `["cat"]`, "dog_0 in no group"},
		{teamsKey, `["cat", "*"]`, "in two groups"},
		{teamsKey, `["cat", "dog_1"]`, `"dog_0"`},
		{teamsKey, `2`, "must be one, each"},
		{"agents.team", `"one"`, teamsKey},
	} {
		if got := castOf("cat_0 cat_1 dog_0!", map[string]string{c.key: c.value}); !strings.Contains(got, c.want) {
			t.Errorf("%s=%s: got %s, want %s", c.key, c.value, got, c.want)
		}
	}
}
