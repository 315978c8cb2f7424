// Package settings reads and writes the YAML that users write: configs,
// studies and levels.
//
// [Reader.Parse] turns a file into a tree of [Node] that remembers file and
// line. [Reader.Read] reads a block of it through a table of [Setting], each of
// which ties a key to a Go variable. [Write] makes a block from the same table.
// A Reader gathers every mistake, so that one error lists them all.
package settings

import (
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"
)

// Kind is the sort of value that a Node is.
type Kind int

// The kinds.
const (
	NullKind Kind = iota
	ScalarKind
	BlockKind
	ListKind
)

// A Place is where something was written. Line 0 is the whole source.
type Place struct {
	Source string
	Line   int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.Source
	}
	return fmt.Sprintf("%s:%d", p.Source, p.Line)
}

// A Node is a YAML value with its key and place, free of aliases and merges.
// Nodes are shared between trees, so edits make copies.
type Node struct {
	Place    Place
	Key      string // the items of a list have the list's key
	Kind     Kind
	Text     string
	Children []*Node
	// Rule is that of the setting that wrote the node.
	Rule Rule

	isString bool       // when written, needs quotes if it looks like a number or a switch
	quotes   yaml.Style // those that it had in its file
}

// NewBlock makes a block of the entries that are not nil.
func NewBlock(at Place, key string, entries ...*Node) *Node {
	entries = slices.DeleteFunc(slices.Clone(entries), func(c *Node) bool { return c == nil })
	return &Node{Place: at, Key: key, Kind: BlockKind, Children: entries}
}

// NewList makes a list.
func NewList(at Place, key string, items ...*Node) *Node {
	return &Node{Place: at, Key: key, Kind: ListKind, Children: items}
}

// NewScalar makes a value that is written as it is.
func NewScalar(at Place, key, text string) *Node {
	return &Node{Place: at, Key: key, Kind: ScalarKind, Text: text}
}

// NewString makes a value that is written in quotes if it looks like anything but text.
func NewString(key, text string) *Node {
	return &Node{Key: key, Kind: ScalarKind, Text: text, isString: true}
}

// Get follows keys down from n. It returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if !n.Is(BlockKind) {
			return nil
		}
		i := slices.IndexFunc(n.Children, func(c *Node) bool { return c.Key == key })
		if i < 0 {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

// Is reports whether n is there and of that kind.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// Given reports whether n is there and not null.
func (n *Node) Given() bool { return n != nil && n.Kind != NullKind }

// As returns n under another key.
func (n *Node) As(key string) *Node {
	renamed := *n
	renamed.Key = key
	return &renamed
}

// At returns n as if all of it had been written in one place.
func (n *Node) At(place Place) *Node {
	moved := *n
	moved.Place, moved.Children = place, nil
	for _, child := range n.Children {
		moved.Children = append(moved.Children, child.At(place))
	}
	return &moved
}

// With returns the block n with entries added, or put in the place of those of the same key.
func (n *Node) With(entries ...*Node) *Node {
	block := NewBlock(n.Place, n.Key, n.Children...)
	block.Rule = n.Rule
	for _, entry := range entries {
		if entry == nil {
			continue
		}
		i := slices.Index(block.Children, block.Get(entry.Key))
		if i >= 0 {
			block.Children[i] = entry
		} else {
			block.Children = append(block.Children, entry)
		}
	}
	return block
}

// Without returns the block n less some keys.
func (n *Node) Without(keys ...string) *Node {
	block := n.With()
	block.Children = slices.DeleteFunc(block.Children, func(c *Node) bool { return slices.Contains(keys, c.Key) })
	return block
}

// Describe names a value for a message.
func (n *Node) Describe() string {
	switch {
	case n.Kind == ScalarKind:
		return fmt.Sprintf("%.60q", n.Text)
	case n.Kind == BlockKind:
		return "a block"
	case len(n.Children) > 0:
		return "a list"
	}
	return "empty"
}

// Overlay lays top over base, block by block. Either may be nil.
func Overlay(base, top *Node) *Node {
	if top == nil {
		return base
	}
	if !base.Is(BlockKind) || !top.Is(BlockKind) {
		return top
	}
	entries := make([]*Node, len(top.Children))
	for i, entry := range top.Children {
		entries[i] = Overlay(base.Get(entry.Key), entry)
	}
	return NewBlock(top.Place, top.Key, base.Children...).With(entries...)
}

// Nest returns a block that holds n at the end of path.
func Nest(n *Node, path ...string) *Node {
	for _, key := range slices.Backward(path) {
		n = NewBlock(n.Place, "", n.As(key))
	}
	return n
}
