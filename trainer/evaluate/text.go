package evaluate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// String gives the result as train prints it. Where the teams have different
// roles it gives each role's figures, since their mean describes neither.
func (r *Result) String() string {
	var text strings.Builder
	played := slices.DeleteFunc(slices.Clone(r.Sides), func(s Side) bool { return s.Episodes == 0 })
	byRole := slices.ContainsFunc(r.Sides, func(s Side) bool { return s.Role != r.Sides[0].Role })
	if byRole {
		for _, s := range played {
			fmt.Fprintf(&text, "As %s against %s it %s. Mean reward %.3f.\n", s.Role, s.Rival, s.describe(), s.MeanReward)
		}
		fmt.Fprintf(&text, "That is over %d episodes of %.0f decisions on average.\n", r.Episodes, r.MeanLength)
	} else {
		if r.Record != nil {
			fmt.Fprintf(&text, "Against %s it %s.\n", played[0].Rival, r.describe())
		}
		fmt.Fprintf(&text, "Mean reward %.3f (95%% interval %.3f to %.3f) over %d episodes of %.0f decisions on average.\n",
			r.MeanReward, r.Interval[0], r.Interval[1], r.Episodes, r.MeanLength)
	}
	if len(r.Stats) > 0 && (!byRole || len(played) == 1) {
		var stats []string
		for _, name := range slices.Sorted(maps.Keys(r.Stats)) {
			stats = append(stats, fmt.Sprintf("%s %.3f", name, r.Stats[name]))
		}
		fmt.Fprintf(&text, "Per episode: %s.\n", strings.Join(stats, ", "))
	}
	fmt.Fprintf(&text, "Played on %s; %d of the episodes timed out.\n", r.Task.String(), r.TimeOuts)
	if r.CutShort > 0 {
		fmt.Fprintf(&text, "Of those, %d were cut short to keep the run moving; train eval plays each to its end.\n", r.CutShort)
	}
	return text.String()
}

func (r *Record) describe() string {
	text := fmt.Sprintf("won %d, lost %d and drew %d", r.Wins, r.Losses, r.Draws)
	if r.Wins+r.Losses > 0 {
		text += fmt.Sprintf(": %.1f%% of those decided", 100*r.WinShare())
	}
	return text
}

// String names the scene, with its level and parameters.
func (t Task) String() string {
	var with []string
	if t.Level != "" {
		with = append(with, t.Level)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Parameters)) {
		with = append(with, name+"="+t.Parameters[name])
	}
	if len(with) == 0 {
		return t.Scene
	}
	return t.Scene + " with " + strings.Join(with, ", ")
}
