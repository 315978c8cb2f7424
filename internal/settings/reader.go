package settings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/suggest"
)

// maxMistakes is how many mistakes one error lists.
const maxMistakes = 50

// A Reader gathers the mistakes and notices of some files. The zero Reader is ready.
type Reader struct {
	// LowerKeys lets keys have any letter case: Parse puts them in lower case.
	LowerKeys bool
	// NoOctal refuses a number such as 0500, in files that a YAML 1.1 program reads too.
	NoOctal bool

	// Notices tell of settings that have no effect or a surprising one.
	Notices []string
	// Ignored lists the keys that were accepted and have no effect.
	Ignored []string

	mistakes []mistake
	faulty   map[*Node]bool
}

type mistake struct {
	place Place
	text  string
}

// Fail records a mistake at n. One that is met several times, as in a shared block, is recorded once.
func (r *Reader) Fail(n *Node, format string, args ...any) {
	if r.faulty == nil {
		r.faulty = map[*Node]bool{}
	}
	r.faulty[n] = true
	if r.Full() {
		return
	}
	m := mistake{n.Place, fmt.Sprintf(format, args...)}
	if !slices.Contains(r.mistakes, m) {
		r.mistakes = append(r.mistakes, m)
	}
}

// FailUnknown records that name, written at n, is none of the valid ones.
func (r *Reader) FailUnknown(n *Node, what, name string, valid []string) {
	if !r.Full() {
		r.Fail(n, "%v", suggest.Unknown(what, name, valid))
	}
}

// FailTogether records a clash between settings, at the first that is not nil.
// A setting already found faulty has no value that could clash.
func (r *Reader) FailTogether(nodes []*Node, format string, args ...any) {
	if slices.ContainsFunc(nodes, func(n *Node) bool { return r.faulty[n] }) {
		return
	}
	r.Fail(cmp.Or(nodes...).As(""), format, args...) // a copy, as neither setting is at fault alone
}

// FailKey records a key that the table lacks, and says so if it only stands at the wrong level.
func (r *Reader) FailKey(entry *Node, table []Setting) {
	if r.Full() {
		return
	}
	path := PathTo(entry.Key, table)
	if path == "" {
		r.FailUnknown(entry, "key", entry.Key, Keys(table))
		return
	}
	r.Fail(entry, "unknown key %q here; did you mean %q? Move it under %s", entry.Key, path, strings.TrimSuffix(path, "."+entry.Key))
}

// Faulty reports whether a mistake was recorded at n or anywhere inside it.
func (r *Reader) Faulty(n *Node) bool {
	return n != nil && (r.faulty[n] || slices.ContainsFunc(n.Children, r.Faulty))
}

// Mistakes counts the mistakes so far.
func (r *Reader) Mistakes() int { return len(r.mistakes) }

// Full reports whether there are so many mistakes that more would not be listed.
func (r *Reader) Full() bool { return len(r.mistakes) > maxMistakes }

// Err returns the mistakes, one a line as "file:line: cause" in the order of the files, or nil.
func (r *Reader) Err() error {
	shown := r.mistakes[:min(len(r.mistakes), maxMistakes)]
	slices.SortStableFunc(shown, func(a, b mistake) int {
		return cmp.Or(cmp.Compare(a.place.Source, b.place.Source), cmp.Compare(a.place.Line, b.place.Line))
	})
	var errs []error
	for _, m := range shown {
		errs = append(errs, fmt.Errorf("%s: %s", m.place, m.text))
	}
	if r.Full() {
		errs = append(errs, fmt.Errorf("only the first %d mistakes are listed", maxMistakes))
	}
	return errors.Join(errs...)
}

// Notice records a notice about n.
func (r *Reader) Notice(n *Node, format string, args ...any) {
	text := fmt.Sprint(n.Place, ": ", fmt.Sprintf(format, args...))
	if !slices.Contains(r.Notices, text) {
		r.Notices = append(r.Notices, text)
	}
}

// Ignore adds a key to Ignored.
func (r *Reader) Ignore(key string) {
	if !slices.Contains(r.Ignored, key) {
		r.Ignored = append(r.Ignored, key)
	}
}

// Block returns the entries of n, which must be a block, null or nil.
func (r *Reader) Block(n *Node) []*Node {
	if n.Is(BlockKind) {
		return n.Children
	}
	if n.Given() {
		r.Fail(n, "%s must be a block of indented \"key: value\" lines, not %s", cmp.Or(n.Key, "the file"), n.Describe())
	}
	return nil
}

// List returns the items of n, which must be a list of least to most. Null is the empty list.
func (r *Reader) List(n *Node, least, most int) []*Node {
	isList := n.Is(ListKind) || n.Is(NullKind)
	if isList && len(n.Children) >= least && len(n.Children) <= most {
		return n.Children
	}
	size := fmt.Sprintf("%d to %d", least, most)
	if least == most {
		size = fmt.Sprint(most)
	}
	found := n.Describe()
	if isList && len(n.Children) > 0 {
		found = fmt.Sprintf("of %d", len(n.Children))
	}
	r.Fail(n, "%s must be a list of %s items, not %s", n.Key, size, found)
	return nil
}

// Read reads the block n through a table of its settings, in the table's order.
func (r *Reader) Read(n *Node, table []Setting) {
	for _, entry := range r.Block(n) {
		if !slices.ContainsFunc(table, func(s Setting) bool { return s.Key == entry.Key }) {
			r.FailKey(entry, table)
		}
	}
	for _, s := range table {
		entry := n.Get(s.Key)
		if entry != nil && s.Read != nil {
			s.Read(r, entry)
		}
	}
}

// Require records a mistake for each key that the block n lacks, and reports whether it has them all.
func (r *Reader) Require(n *Node, keys ...string) bool {
	ok := true
	for _, key := range keys {
		if !n.Get(key).Given() {
			r.Fail(n, "%s lacks %q", cmp.Or(n.Key, "the file"), key)
			ok = false
		}
	}
	return ok
}
