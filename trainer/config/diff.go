package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gymkhana/gymkhana/internal/settings"
)

// Change is a setting that differs between two configs. A side that lacks it has "unset".
type Change struct {
	Key, Old, New string
	// Fixed says that a run cannot resume with this change: it would not fit
	// the saved state, or would make the best score so far meaningless.
	Fixed bool
}

// Diff lists the settings that differ, sorted by key. Keys look like
// FlagCapture.hyperparameters.beta, environment_parameters.agent_mass and
// run.copies. Checkpoint, which only says where a run is kept, is not compared.
func Diff(before, after *Config) []Change {
	was, is := before.flatten(), after.flatten()
	keys := slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is)))
	slices.Sort(keys)
	var changes []Change
	for _, key := range slices.Compact(keys) {
		old, now := was[key], is[key]
		if old.text == now.text {
			continue
		}
		rule := max(old.rule, now.rule)
		toggled := old.text == "" || now.text == ""
		changes = append(changes, Change{
			Key: key, Old: cmp.Or(old.text, "unset"), New: cmp.Or(now.text, "unset"),
			Fixed: rule == settings.MayNotChange || rule == settings.MayNotToggle && toggled,
		})
	}
	return changes
}

type flatValue struct {
	text string
	rule settings.Rule
}

// flatten maps each setting's path to its value. A parameter is one value.
func (c *Config) flatten() map[string]flatValue {
	values := map[string]flatValue{}
	var walk func(prefix string, n *settings.Node, outer settings.Rule)
	walk = func(prefix string, n *settings.Node, outer settings.Rule) {
		for _, child := range n.Children {
			path, rule := prefix+child.Key, max(outer, child.Rule)
			switch {
			case path == behaviorsKey:
				walk("", child, rule)
			case child.Is(settings.BlockKind) && prefix != parametersKey+".":
				walk(path+".", child, rule)
			case child.Given():
				values[path] = flatValue{child.Line(), rule}
			}
		}
	}
	walk("", c.tree().Without("checkpoint_settings"), settings.MayChange)
	return values
}
