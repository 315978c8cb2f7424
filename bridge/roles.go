package bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/suggest"
)

// The arguments with which a user overrides what the agents' names suggest.
const (
	teamsKey     = "agents.teams"
	behaviorsKey = "agents.behaviors"
)

// role is an agent's place in a game.
type role struct {
	behavior string
	team     int
}

var (
	trailingNumber = regexp.MustCompile(`[\W_]*\d+$`)
	word           = regexp.MustCompile(`(?i)team[\W_]*[a-z\d]+|[a-z]+`)
	// sideWord names a side, as in first_0, red_archer_2 or team1_striker.
	sideWord = regexp.MustCompile(`(?i)^(first|second|third|fourth|red|blue|green|yellow|black|white|left|right|home|away|x|o|team.+)$`)
	// foeWord is in the name of a role that plays against all the others.
	foeWord = regexp.MustCompile(`(?i)adversar|opponent|enemy|predator|hunter|chaser|pursuer|seeker|tagger|attacker|guard`)
	// soloWord names agents of which each plays for itself.
	soloWord = regexp.MustCompile(`(?i)^(p|player([\W_][a-z])?)$`)
)

// stem returns a name less its number: "archer" for "archer_0".
func stem(name string) string { return cmp.Or(trailingNumber.ReplaceAllString(name, ""), "agent") }

// cast gives each agent its behaviour and team.
func cast(all []namedAgent, arguments map[string]string) ([]role, error) {
	for key := range arguments {
		if !strings.HasPrefix(key, "env.") && key != teamsKey && key != behaviorsKey {
			return nil, suggest.Unknown("key", key, []string{teamsKey, behaviorsKey})
		}
	}
	teams, behaviors := guess(all)
	if len(all) == 1 {
		behaviors[0] = all[0].Name
	}
	teams, err := regroup(all, teams, teamsKey, arguments[teamsKey])
	if err != nil {
		return nil, err
	}
	behaviors, err = regroup(all, behaviors, behaviorsKey, arguments[behaviorsKey])
	if err != nil {
		return nil, err
	}
	roles := make([]role, len(all))
	var seen []string
	for i, agent := range all {
		if !slices.Contains(seen, teams[i]) {
			seen = append(seen, teams[i])
		}
		roles[i] = role{behaviors[i], slices.Index(seen, teams[i])}
		first := all[slices.Index(behaviors, behaviors[i])]
		if first.Kind != agent.Kind {
			return nil, fmt.Errorf("%s: %s and %s cannot share a behaviour, since their spaces differ", behaviorsKey, first.Name, agent.Name)
		}
	}
	return roles, nil
}

// guess returns a label of each agent's team, and the name of its behaviour.
func guess(all []namedAgent) (teams, behaviors []string) {
	var sides, rests []string
	for _, agent := range all {
		side, rest := splitSide(agent.Name)
		sides, rests = append(sides, side), append(rests, rest)
	}
	bySide := !slices.Contains(sides, "") && slices.Max(sides) != slices.Min(sides)
	for i, agent := range all {
		team, behavior := "", stem(agent.Name)
		switch {
		case bySide:
			team, behavior = sides[i], rests[i]
		case soloWord.MatchString(behavior):
			team, behavior = agent.Name, "player"
		case foeWord.MatchString(behavior):
			team = "foes"
		}
		teams, behaviors = append(teams, team), append(behaviors, behavior)
	}
	return teams, splitByKind(all, behaviors)
}

// splitSide takes the word for a side out of a name, if it has one.
func splitSide(name string) (side, rest string) {
	var others []string
	for _, w := range word.FindAllString(name, -1) {
		if side == "" && sideWord.MatchString(w) {
			side = strings.ToLower(w)
		} else {
			others = append(others, w)
		}
	}
	return side, cmp.Or(strings.Join(others, "_"), "player")
}

// splitByKind divides a behaviour whose agents differ in their spaces, and names each part after its first agent.
func splitByKind(all []namedAgent, behaviors []string) []string {
	split := slices.Clone(behaviors)
	for i, agent := range all {
		mixed, first := false, i
		for j, other := range all {
			switch {
			case behaviors[j] != behaviors[i]:
			case other.Kind != agent.Kind:
				mixed = true
			default:
				first = min(first, j)
			}
		}
		if mixed {
			split[i] = all[first].Name
		}
	}
	return split
}

// regroup labels the agents as a user's setting says: "one" group, one for "each",
// or the groups of a list or a block. Without a setting the guessed labels stay.
func regroup(all []namedAgent, guessed []string, key, setting string) ([]string, error) {
	labels := make([]string, len(all))
	switch strings.ToLower(setting) {
	case "", "null":
		return guessed, nil
	case `"one"`:
		return slices.Repeat([]string{"agent"}, len(all)), nil
	case `"each"`:
		for i, agent := range all {
			labels[i] = agent.Name
		}
		return labels, nil
	}
	groups, ok := parseGroups(setting)
	if !ok {
		return nil, fmt.Errorf("%s must be one, each, or groups of agents such as [[red_0, red_1], blue] or {attack: [a, b], defence: c}", key)
	}
	var names []string
	for _, agent := range all {
		names = append(names, agent.Name)
	}
	for _, label := range slices.Sorted(maps.Keys(groups)) {
		for _, pattern := range groups[label] {
			if !slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) }) {
				return nil, fmt.Errorf("%s: %w", key, suggest.Unknown("agent", pattern, names))
			}
			for i, name := range names {
				if !matches(pattern, name) {
					continue
				}
				if labels[i] != "" && labels[i] != label {
					return nil, fmt.Errorf("%s has %s in two groups", key, name)
				}
				labels[i] = label
			}
		}
	}
	if missing := slices.Index(labels, ""); missing >= 0 {
		return nil, fmt.Errorf("%s has %s in no group", key, names[missing])
	}
	return labels, nil
}

// matches reports whether a pattern is an agent's name or stem, or fits its name with * for any text.
func matches(pattern, name string) bool {
	fits, _ := path.Match(pattern, name) // a malformed pattern fits nothing
	return fits || pattern == name || pattern == stem(name)
}

// parseGroups reads a block of groups, or a list of them, which are then named after their first members.
func parseGroups(setting string) (groups map[string][]string, ok bool) {
	var parsed any
	_ = json.Unmarshal([]byte(setting), &parsed) // describe has checked it
	groups = map[string][]string{}
	switch all := parsed.(type) {
	case map[string]any:
		for label, group := range all {
			groups[label] = members(group)
		}
	case []any:
		for _, group := range all {
			if names := members(group); len(names) > 0 {
				groups[names[0]] = names
			}
		}
	}
	return groups, len(groups) > 0
}

func members(group any) (names []string) {
	list, ok := group.([]any)
	if !ok {
		list = []any{group}
	}
	for _, name := range list {
		names = append(names, fmt.Sprint(name))
	}
	return names
}

// describeRoles tells the user what was made of the names.
func describeRoles(game string, all []namedAgent, roles []role) string {
	const listed = 6
	var teams [][]string
	var behaviors []string
	for i, r := range roles {
		if r.team == len(teams) {
			teams = append(teams, nil)
		}
		teams[r.team] = append(teams[r.team], all[i].Name)
		if !slices.Contains(behaviors, r.behavior) {
			behaviors = append(behaviors, r.behavior)
		}
	}
	var sides []string
	for _, names := range teams {
		if len(names) > listed {
			names = append(names[:listed-1], fmt.Sprintf("%d more", len(names)-listed+1))
		}
		sides = append(sides, strings.Join(names, ", "))
	}
	lineUp := strings.Join(sides, " against ")
	if len(teams) == 1 {
		lineUp += " in one team"
	}
	return fmt.Sprintf("%s has %s; behaviours: %s (to change, --set %s or %s)", game, lineUp, strings.Join(behaviors, ", "), teamsKey, behaviorsKey)
}
