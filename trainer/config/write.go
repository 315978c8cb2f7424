package config

import (
	"maps"
	"slices"

	"github.com/gymkhana/gymkhana/internal/settings"
)

// YAML returns the config in the current format, with every default written
// out. Loading it for the same scene gives an equal Config, notices aside.
// Checkpoint, Seed and Run are left out where they are unset.
func (c *Config) YAML() []byte { return c.tree().YAML() }

func (c *Config) tree() *settings.Node {
	root := settings.NewBlock(settings.Place{}, "")
	if c.Default != nil {
		root = root.With(settings.Write(defaultsKey, c.Default.table()))
	}
	behaviors := settings.NewBlock(settings.Place{}, behaviorsKey)
	for _, name := range slices.Sorted(maps.Keys(c.Behaviors)) {
		b := c.Behaviors[name]
		behaviors.Children = append(behaviors.Children, disinherit(settings.Write(name, b.table()), root.Get(defaultsKey)))
	}
	parameters := settings.NewBlock(settings.Place{}, parametersKey)
	for _, p := range c.Parameters {
		entry := p.write()
		if p.Fixed {
			entry.Rule = settings.MayNotChange
		}
		parameters.Children = append(parameters.Children, entry)
	}
	for _, n := range []*settings.Node{behaviors, parameters} {
		if len(n.Children) > 0 {
			root = root.With(n)
		}
	}
	return root.With(settings.Write("", c.table(nil)).Children...)
}

// disinherit sets to null whatever n lacks and would otherwise take from defaults.
func disinherit(n, defaults *settings.Node) *settings.Node {
	if !defaults.Is(settings.BlockKind) || n.Key == "hyperparameters" { // those are all written, or not inherited
		return n
	}
	for _, inherited := range defaults.Children {
		own := n.Get(inherited.Key)
		if own != nil {
			n = n.With(disinherit(own, inherited))
		} else {
			n = n.With(&settings.Node{Key: inherited.Key})
		}
	}
	return n
}
