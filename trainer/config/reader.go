package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/suggest"
)

// maxMistakes is how many mistakes one error lists.
const maxMistakes = 50

// A reader gathers the mistakes and notices of one Load.
type reader struct {
	scene    *Scene
	mistakes []mistake
	faulty   map[*node]bool
	notices  []string
	unused   map[string]bool // keys that mean something only to Unity
}

type mistake struct {
	place
	text string
}

// fail records a mistake at n. One in default_settings is met once for each
// behaviour, but recorded once.
func (r *reader) fail(n *node, format string, args ...any) {
	r.faulty[n] = true
	if r.full() {
		return
	}
	if m := (mistake{n.place, fmt.Sprintf(format, args...)}); !slices.Contains(r.mistakes, m) {
		r.mistakes = append(r.mistakes, m)
	}
}

func (r *reader) full() bool { return len(r.mistakes) > maxMistakes }

// failUnknown records that name, written at n, is none of the valid ones.
func (r *reader) failUnknown(n *node, what, name string, valid []string) {
	if !r.full() {
		r.fail(n, "%v", suggest.Unknown(what, name, valid))
	}
}

// failTogether records a clash between settings, at the first that was written.
// A setting already found faulty has no value that could clash.
func (r *reader) failTogether(nodes []*node, format string, args ...any) {
	if slices.ContainsFunc(nodes, func(n *node) bool { return r.faulty[n] }) {
		return
	}
	nodes = slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })
	r.fail(nodes[0].as(""), format, args...) // a copy, as neither setting is at fault alone
}

func (r *reader) notice(n *node, format string, args ...any) {
	if text := fmt.Sprint(n.place, ": ", fmt.Sprintf(format, args...)); !slices.Contains(r.notices, text) {
		r.notices = append(r.notices, text)
	}
}

// allNotices returns the notices, with one for all the settings that only Unity uses.
func (r *reader) allNotices() []string {
	if len(r.unused) == 0 {
		return r.notices
	}
	keys := strings.Join(slices.Sorted(maps.Keys(r.unused)), ", ")
	return append(r.notices, "these settings mean something only to Unity and have no effect here: "+keys)
}

// err returns the mistakes, one a line in the order of the files, or nil.
func (r *reader) err() error {
	shown := r.mistakes[:min(len(r.mistakes), maxMistakes)]
	slices.SortStableFunc(shown, func(a, b mistake) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.line, b.line))
	})
	var errs []error
	for _, m := range shown {
		errs = append(errs, fmt.Errorf("%s: %s", m.place, m.text))
	}
	if r.full() {
		errs = append(errs, fmt.Errorf("only the first %d mistakes are listed", maxMistakes))
	}
	return errors.Join(errs...)
}

// block returns the entries of n, which must be a block, null or nil.
func (r *reader) block(n *node) []*node {
	if n.is(blockKind) {
		return n.children
	}
	if n.given() {
		r.fail(n, "%s must be a block of indented \"key: value\" lines, not %s", cmp.Or(n.key, "the file"), n.describe())
	}
	return nil
}

// list returns the items of n, which must be a list that is not empty.
func (r *reader) list(n *node) []*node {
	if !n.is(listKind) || len(n.children) == 0 {
		r.fail(n, "%s must be a list with at least one item, not %s", n.key, n.describe())
		return nil
	}
	return n.children
}

// read reads the block n through a table of its settings, in the table's order.
func (r *reader) read(n *node, table []setting) {
	for _, entry := range r.block(n) {
		if !slices.ContainsFunc(table, func(s setting) bool { return s.key == entry.key }) {
			r.failKey(entry, table)
		}
	}
	for _, s := range table {
		if entry := n.get(s.key); entry != nil {
			s.read(r, entry)
		}
	}
}

// failKey records an unknown key, and says so if it only stands at the wrong level.
func (r *reader) failKey(entry *node, table []setting) {
	if r.full() {
		return
	}
	if path := pathTo(entry.key, table); path != "" {
		r.fail(entry, "unknown key %q here; did you mean %q? Move it under %s",
			entry.key, path, strings.TrimSuffix(path, "."+entry.key))
		return
	}
	r.failUnknown(entry, "key", entry.key, keysOf(table))
}

// require records a mistake for each key that the block n lacks, and reports whether it has them all.
func (r *reader) require(n *node, keys ...string) bool {
	ok := true
	for _, key := range keys {
		if !n.get(key).given() {
			r.fail(n, "%s lacks %q", n.key, key)
			ok = false
		}
	}
	return ok
}

// describe names a value for a message.
func (n *node) describe() string {
	switch {
	case n.kind == scalarKind:
		return fmt.Sprintf("%.60q", n.text)
	case n.kind == blockKind:
		return "a block"
	case len(n.children) > 0:
		return "a list"
	}
	return "empty"
}
