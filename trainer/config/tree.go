package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// MaxFileSize is the most bytes that a config file may have.
const MaxFileSize = 1 << 20

// Limits on a file once its aliases are expanded.
const (
	maxNodes   = 100_000
	maxDepth   = 32
	maxEntries = 1000 // of one block or list
	maxText    = 4096 // bytes of one key or value
)

type kind int

const (
	nullKind kind = iota
	scalarKind
	blockKind
	listKind
)

// A place is where something was written. Line 0 is the whole source.
type place struct {
	source string
	line   int
}

func (p place) String() string {
	if p.line == 0 {
		return p.source
	}
	return fmt.Sprintf("%s:%d", p.source, p.line)
}

// A node is a YAML value with its key and place, free of aliases and merges.
// Nodes are shared between trees, so edits make copies.
type node struct {
	place
	key      string // the items of a list have the list's key
	kind     kind
	text     string
	isString bool // when written, needs quotes if it looks like a number or a switch
	children []*node
}

// get follows keys down from n. It returns nil if one is missing.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		if !n.is(blockKind) {
			return nil
		}
		i := slices.IndexFunc(n.children, func(c *node) bool { return c.key == key })
		if i < 0 {
			return nil
		}
		n = n.children[i]
	}
	return n
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

// given reports whether n is there and not null.
func (n *node) given() bool { return n != nil && n.kind != nullKind }

// as returns n under another key.
func (n *node) as(key string) *node {
	renamed := *n
	renamed.key = key
	return &renamed
}

// with returns the block n with entries added, or put in the place of those of the same key.
func (n *node) with(entries ...*node) *node {
	block := newBlock(n.place, n.key, n.children...)
	for _, entry := range entries {
		if entry == nil {
			continue
		}
		if i := slices.Index(block.children, block.get(entry.key)); i >= 0 {
			block.children[i] = entry
		} else {
			block.children = append(block.children, entry)
		}
	}
	return block
}

// without returns the block n less one key.
func (n *node) without(key string) *node {
	block := n.with()
	block.children = slices.DeleteFunc(block.children, func(c *node) bool { return c.key == key })
	return block
}

// newBlock makes a block of the entries that are not nil.
func newBlock(at place, key string, entries ...*node) *node {
	entries = slices.DeleteFunc(slices.Clone(entries), func(c *node) bool { return c == nil })
	return &node{place: at, key: key, kind: blockKind, children: entries}
}

func newScalar(at place, key, text string) *node {
	return &node{place: at, key: key, kind: scalarKind, text: text}
}

// overlay lays top over base, block by block. Either may be nil.
func overlay(base, top *node) *node {
	if top == nil {
		return base
	}
	if !base.is(blockKind) || !top.is(blockKind) {
		return top
	}
	entries := make([]*node, len(top.children))
	for i, entry := range top.children {
		entries[i] = overlay(base.get(entry.key), entry)
	}
	return newBlock(top.place, top.key, base.children...).with(entries...)
}

// parse turns a file into a tree. It returns nil after a mistake that stops the reading.
func (r *reader) parse(file File) *node {
	whole := &node{place: place{source: file.Name}}
	if len(file.Data) > MaxFileSize {
		r.fail(whole, "the file is larger than the limit of %d bytes", MaxFileSize)
		return nil
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(file.Data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			r.failSyntax(file, err)
			return nil
		}
		if content := document.Content[0]; content.ShortTag() == "!!null" {
			continue
		} else if root != nil {
			r.fail(&node{place: place{file.Name, content.Line}}, "a second YAML document starts here; remove the --- above it")
			return nil
		}
		root = document.Content[0]
	}
	if root == nil {
		r.fail(whole, "the file holds no settings")
		return nil
	}
	e := expander{reader: r, source: file.Name}
	if tree := e.expand(root, "", root.Line, 0); !e.stopped {
		return tree
	}
	return nil
}

// SyntaxError words the YAML parser's error on a file as [Load] would.
func SyntaxError(file File, err error) error {
	r := &reader{faulty: map[*node]bool{}}
	r.failSyntax(file, err)
	return r.err()
}

// failSyntax reports an error of the YAML parser, which reads "yaml: line 3: cause".
func (r *reader) failSyntax(file File, err error) {
	at, cause := place{source: file.Name}, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(cause, "line %d:", &at.line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	// Text pasted from a page brings these, and the parser's words do not name them.
	for _, slip := range [][2]string{
		{"\n\t", "indent with spaces, not tabs"}, {"\u00a0", "replace the no-break spaces by plain ones"}, {"```", "remove the ``` lines"},
	} {
		if bytes.Contains(file.Data, []byte(slip[0])) {
			cause += " (" + slip[1] + ")"
		}
	}
	r.fail(&node{place: at}, "not valid YAML: %s", cause)
}

// An expander copies a YAML document into a tree, within the limits.
type expander struct {
	*reader
	source  string
	nodes   int
	stopped bool
}

func (e *expander) expand(y *yaml.Node, key string, line, depth int) *node {
	if y.Kind == yaml.AliasNode {
		y = y.Alias
	}
	n := &node{place: place{e.source, line}, key: key}
	e.nodes++
	switch {
	case e.stopped:
	case e.nodes > maxNodes:
		e.stop(n, "with its aliases expanded, the file has more than %d values", maxNodes)
	case depth > maxDepth:
		e.stop(n, "settings are nested more than %d deep", maxDepth)
	case max(len(key), len(y.Value)) > maxText:
		e.stop(n, "a key or value is longer than %d bytes", maxText)
	case y.Kind == yaml.MappingNode:
		n.kind, n.children = blockKind, e.entries(y, depth+1)
	case y.Kind == yaml.SequenceNode:
		n.kind = listKind
		for _, item := range y.Content {
			n.children = append(n.children, e.expand(item, key, item.Line, depth+1))
		}
	case y.ShortTag() != "!!null":
		n.kind, n.text = scalarKind, y.Value
	}
	if len(n.children) > maxEntries && !e.stopped {
		e.stop(n, "a block or list has more than %d entries", maxEntries)
	}
	return n
}

// entries expands a mapping. Its own keys beat those merged in with <<, and
// earlier merges beat later ones.
func (e *expander) entries(y *yaml.Node, depth int) []*node {
	var entries, merged []*node
	seen := map[string]*node{}
	for i := 0; i < len(y.Content) && !e.stopped; i += 2 {
		key := y.Content[i]
		entry := e.expand(y.Content[i+1], key.Value, key.Line, depth)
		switch first := seen[entry.key]; {
		case key.Kind != yaml.ScalarNode:
			e.fail(entry, "a key must be a plain name")
		case entry.key == "<<" && entry.is(listKind):
			merged = append(merged, entry.children...)
		case entry.key == "<<":
			merged = append(merged, entry)
		case first != nil:
			e.fail(entry, "%q is given twice; the first is on line %d", entry.key, first.line)
		default:
			seen[entry.key], entries = entry, append(entries, entry)
		}
	}
	for _, block := range merged {
		for _, entry := range e.block(block) {
			if seen[entry.key] == nil {
				seen[entry.key], entries = entry, append(entries, entry)
			}
		}
	}
	return entries
}

func (e *expander) stop(n *node, format string, limit int) {
	e.fail(n, format, limit)
	e.stopped = true
}
