package config

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// YAML returns the config in the current format, with every default written
// out. Loading it for the same scene gives an equal Config, notices aside.
// Checkpoint, Seed and Run are left out where they are unset.
func (c *Config) YAML() []byte { return encode(c.tree().yaml(0)) }

func (c *Config) tree() *node {
	root := newBlock(place{}, "")
	if c.Default != nil {
		root = root.with(write(defaultsKey, c.Default.settings()))
	}
	behaviors := newBlock(place{}, behaviorsKey)
	for _, name := range slices.Sorted(maps.Keys(c.Behaviors)) {
		b := c.Behaviors[name]
		behaviors.children = append(behaviors.children, disinherit(write(name, b.settings()), root.get(defaultsKey)))
	}
	parameters := newBlock(place{}, parametersKey)
	for _, p := range c.Parameters {
		parameters.children = append(parameters.children, p.write())
	}
	for _, n := range []*node{behaviors, parameters} {
		if len(n.children) > 0 {
			root = root.with(n)
		}
	}
	return root.with(write("", c.settings()).children...)
}

// disinherit sets to null whatever n lacks and would otherwise take from defaults.
func disinherit(n, defaults *node) *node {
	if !defaults.is(blockKind) || n.key == "hyperparameters" { // those are all written, or not inherited
		return n
	}
	for _, inherited := range defaults.children {
		if own := n.get(inherited.key); own != nil {
			n = n.with(disinherit(own, inherited))
		} else {
			n = n.with(&node{key: inherited.key})
		}
	}
	return n
}

// yaml converts a tree for the encoder, with blocks and lists in the given style.
func (n *node) yaml(style yaml.Style) *yaml.Node {
	if n.kind == nullKind {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
	if n.isString {
		return yamlString(n.text)
	}
	if n.kind == scalarKind {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.text}
	}
	y := &yaml.Node{Kind: yaml.MappingNode, Style: style}
	if n.kind == listKind {
		if y.Kind = yaml.SequenceNode; n.key != "curriculum" {
			y.Style = yaml.FlowStyle
		}
	}
	for _, child := range n.children {
		if n.kind == blockKind {
			y.Content = append(y.Content, yamlString(child.key))
		}
		y.Content = append(y.Content, child.yaml(style))
	}
	return y
}

func yamlString(text string) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.ContainsAny(text, "\n\u0085\u2028\u2029") {
		y.Style = yaml.DoubleQuotedStyle // the encoder's literal style loses leading breaks
	}
	return y
}

func encode(y *yaml.Node) []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(y); err != nil {
		panic(err) // only text that is not UTF-8 can fail, and Load lets none in
	}
	return out.Bytes()
}

// Change is a setting that differs between two configs. A side that lacks it has "unset".
type Change struct {
	Key, Old, New string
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
		if was[key] != is[key] {
			changes = append(changes, Change{key, cmp.Or(was[key], "unset"), cmp.Or(is[key], "unset")})
		}
	}
	return changes
}

// flatten maps each setting's path to its value. A parameter is one value.
func (c *Config) flatten() map[string]string {
	values := map[string]string{}
	var walk func(prefix string, n *node)
	walk = func(prefix string, n *node) {
		for _, child := range n.children {
			switch path := prefix + child.key; {
			case path == behaviorsKey:
				walk("", child)
			case child.is(blockKind) && prefix != parametersKey+".":
				walk(path+".", child)
			case child.is(scalarKind):
				values[path] = child.text
			case child.given():
				values[path] = strings.TrimSpace(string(encode(child.yaml(yaml.FlowStyle))))
			}
		}
	}
	walk("", c.tree().without("checkpoint_settings"))
	return values
}
