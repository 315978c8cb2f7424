package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/settings"
)

// argumentBlocks hold the arguments of a Python environment: its constructor's, and those about its agents.
var argumentBlocks = []string{"env", "agents"}

// IsArgument reports whether KEY=VALUE sets one of [Config.Arguments].
func IsArgument(set string) bool {
	block, _, dotted := strings.Cut(strings.TrimSpace(set), ".")
	return dotted && slices.Contains(argumentBlocks, block)
}

// Arguments returns what [Load] would put in [Config.Arguments]. They come
// before all else, since they decide which behaviours an environment has.
func Arguments(sources Sources) (map[string]string, error) {
	r := &reader{Reader: &settings.Reader{}}
	file := r.open(sources.Config, "config")
	if file == nil {
		return nil, r.Err()
	}
	for _, set := range sources.Sets {
		if !IsArgument(set) {
			continue
		}
		value := r.parseSet(set)
		if value != nil {
			file = settings.Overlay(file, settings.Nest(value, strings.Split(value.Key, ".")...))
		}
	}
	var c Config
	for _, s := range c.argumentSettings() {
		block := file.Get(s.Key)
		if block != nil {
			s.Read(r.Reader, block)
		}
	}
	return c.Arguments, r.Err()
}

func (c *Config) argumentSettings() (table []settings.Setting) {
	for _, block := range argumentBlocks {
		table = append(table, settings.Setting{
			Key:   block,
			Rule:  settings.MayNotChange,
			Read:  func(r *settings.Reader, n *settings.Node) { c.readArguments(r, block, n) },
			Write: func() *settings.Node { return c.writeArguments(block) },
		})
	}
	return table
}

func (c *Config) readArguments(r *settings.Reader, block string, n *settings.Node) {
	for _, entry := range r.Block(n) {
		if c.Arguments == nil {
			c.Arguments = map[string]string{}
		}
		c.Arguments[block+"."+entry.Key] = entry.JSON()
	}
}

func (c *Config) writeArguments(block string) *settings.Node {
	var entries []*settings.Node
	for _, key := range slices.Sorted(maps.Keys(c.Arguments)) {
		name, ok := strings.CutPrefix(key, block+".")
		if !ok {
			continue
		}
		// JSON is YAML. Within a list, even a null is parsed as a value.
		list := new(settings.Reader).Parse(key, []byte("["+c.Arguments[key]+"]"))
		if list != nil && len(list.Children) == 1 {
			entries = append(entries, list.Children[0].As(name))
		}
	}
	if entries == nil {
		return nil
	}
	return settings.NewBlock(settings.Place{}, block, entries...)
}
