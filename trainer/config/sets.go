package config

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// applySet lays one KEY=VALUE over the document.
func (r *reader) applySet(d *document, set string) {
	at := place{source: "--set"}
	if len(set) > maxText || !utf8.ValidString(set) {
		r.fail(&node{place: at}, "KEY=VALUE must be UTF-8 text of at most %d bytes", maxText)
		return
	}
	at.source += " " + set
	key, text, _ := strings.Cut(set, "=")
	key, text = strings.TrimSpace(key), strings.TrimSpace(text)
	value := newScalar(at, key, text)
	switch {
	case key == "" || key == "<<" || text == "":
		r.fail(value, "expected KEY=VALUE, such as hyperparameters.beta=0.01")
		return
	case strings.EqualFold(text, "null"):
		value = &node{place: at, key: key}
	case strings.ContainsAny(text[:1], `{["'`):
		if value = r.parse(File{Name: at.source, Data: []byte(text)}); value == nil {
			return
		}
	}

	path := strings.Split(key, ".")
	behavior := defaultBehavior(defaultTrainer)
	table := behavior.settings()
	switch first := path[0]; {
	case first == "run":
		d.rest = overlay(d.rest, nest(value, path...))
	case slices.Contains(keysOf(table), first):
		d.override(nest(value, path...), func(*node) bool { return true })
	case len(path) > 1 && d.behaviors.get(first) != nil:
		d.override(nest(value, path[1:]...), func(section *node) bool { return section == d.behaviors.get(first) })
	case len(path) == 2 && first == parametersKey && path[1] != "<<":
		d.parameters = d.parameters.with(value.as(path[1]))
	case r.scene != nil && slices.Contains(r.scene.paramNames(), key):
		d.parameters = d.parameters.with(value.as(key))
	case pathTo(key, table) != "":
		r.fail(value, "unknown key %q; did you mean %q?", key, pathTo(key, table))
	case r.scene == nil && len(path) == 1:
		d.parameters = d.parameters.with(value.as(key))
	default:
		valid := append(keysOf(table), "run")
		if r.scene != nil {
			valid = append(r.scene.paramNames(), valid...)
		}
		r.failUnknown(value, "key or parameter", first, valid)
	}
}

// override lays top over the chosen behaviours' blocks, the default one included.
func (d *document) override(top *node, chosen func(section *node) bool) {
	laid := func(section *node) *node {
		if section == nil || !chosen(section) {
			return section
		}
		return overlay(withSignals(section), top).as(section.key)
	}
	d.fallback = laid(d.fallback)
	for i, section := range d.behaviors.children {
		d.behaviors.children[i] = laid(section)
	}
}
