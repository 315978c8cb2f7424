package settings

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gymkhana/gymkhana/internal/textfile"
)

// Limits on a file. All but the first count it with its aliases expanded.
const (
	MaxFileSize = 1 << 20
	MaxDepth    = 32
	MaxEntries  = 1000   // of one block
	MaxItems    = 10_000 // of one list
	MaxText     = 4096   // bytes of a key, or of a Text setting
	maxNodes    = 100_000
	maxAllText  = 8 << 20 // bytes of all keys and values
)

// Parse turns YAML or JSON into a tree. The name is for messages. It returns
// nil after a mistake that stops the reading.
func (r *Reader) Parse(name string, data []byte) *Node {
	whole := &Node{Place: Place{Source: name}}
	if len(data) > MaxFileSize {
		r.Fail(whole, "the file is larger than the limit of %d bytes", MaxFileSize)
		return nil
	}
	text, err := textfile.Decode(data)
	if notText, ok := errors.AsType[*textfile.Error](err); ok {
		r.Fail(&Node{Place: Place{name, notText.Line}}, "%s", textfile.Remedy)
		return nil
	}
	var root *yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			r.failSyntax(name, text, err)
			return nil
		}
		content := document.Content[0]
		if content.ShortTag() == "!!null" {
			continue
		}
		if root != nil {
			r.Fail(&Node{Place: Place{name, content.Line}}, "a second YAML document starts here; remove the --- above it")
			return nil
		}
		root = content
	}
	if root == nil {
		r.Fail(whole, "the file holds no settings")
		return nil
	}
	e := expander{Reader: r, source: name}
	tree := e.expand(root, "", root.Line, 0)
	if e.stopped {
		return nil
	}
	return tree
}

// ParseBlock is Parse for a file that must be a block.
func (r *Reader) ParseBlock(name string, data []byte) *Node {
	root := r.Parse(name, data)
	if !root.Is(BlockKind) {
		r.Block(root)
		return nil
	}
	return root
}

// pasted lists what text pasted from a page brings, since the parser's words do not name it.
var pasted = []struct{ text, remedy string }{
	{"\n\t", "indent with spaces, not tabs"},
	{"\u00a0", "replace the no-break spaces by plain ones"},
	{"```", "remove the ``` lines"},
}

// failSyntax reports an error of the YAML parser, which gives the line only in its text: "yaml: line 3: cause".
func (r *Reader) failSyntax(name, text string, err error) {
	at := Place{Source: name}
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	_, err = fmt.Sscanf(cause, "line %d:", &at.Line)
	if err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	for _, slip := range pasted {
		if strings.Contains(text, slip.text) {
			cause += " (" + slip.remedy + ")"
		}
	}
	r.Fail(&Node{Place: at}, "not valid YAML: %s", cause)
}

// An expander copies a YAML document into a tree, within the limits.
type expander struct {
	*Reader
	source      string
	nodes, text int
	stopped     bool
}

func (e *expander) expand(y *yaml.Node, key string, line, depth int) *Node {
	if y.Kind == yaml.AliasNode {
		y = y.Alias
	}
	n := &Node{Place: Place{e.source, line}, Key: key}
	e.nodes++
	e.text += len(key) + len(y.Value)
	switch {
	case e.stopped:
	case e.nodes > maxNodes:
		e.stop(n, "with its aliases expanded, the file has more than %d values", maxNodes)
	case e.text > maxAllText:
		e.stop(n, "with its aliases expanded, the file has more than %d bytes", maxAllText)
	case depth > MaxDepth:
		e.stop(n, "settings are nested more than %d deep", MaxDepth)
	case len(key) > MaxText:
		e.stop(n, "a key is longer than %d bytes", MaxText)
	case y.Kind == yaml.MappingNode:
		n.Kind = BlockKind
		n.Children = e.entries(y, depth+1)
		if len(n.Children) > MaxEntries && !e.stopped {
			e.stop(n, "a block has more than %d entries", MaxEntries)
		}
	case y.Kind == yaml.SequenceNode && len(y.Content) > MaxItems:
		e.stop(n, "a list has more than %d items", MaxItems)
	case y.Kind == yaml.SequenceNode:
		n.Kind = ListKind
		for _, item := range y.Content {
			n.Children = append(n.Children, e.expand(item, key, item.Line, depth+1))
		}
	case y.ShortTag() != "!!null":
		n.Kind = ScalarKind
		n.Text = y.Value
		n.quotes = y.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
	}
	return n
}

// entries expands a mapping. Its own keys beat those merged in with <<, and
// earlier merges beat later ones.
func (e *expander) entries(y *yaml.Node, depth int) []*Node {
	var entries, merged []*Node
	seen := map[string]*Node{}
	add := func(entry *Node) {
		seen[entry.Key] = entry
		entries = append(entries, entry)
	}
	for i := 0; i < len(y.Content) && !e.stopped; i += 2 {
		key := y.Content[i]
		name := key.Value
		if e.LowerKeys {
			name = strings.ToLower(name)
		}
		entry := e.expand(y.Content[i+1], name, key.Line, depth)
		switch {
		case key.Kind != yaml.ScalarNode:
			e.Fail(entry, "a key must be a plain name")
		case name == "<<" && entry.Is(ListKind):
			merged = append(merged, entry.Children...)
		case name == "<<":
			merged = append(merged, entry)
		case seen[name] != nil:
			e.Fail(entry, "%q is given twice; the first is on line %d", name, seen[name].Place.Line)
		default:
			add(entry)
		}
	}
	for _, block := range merged {
		for _, entry := range e.Block(block) {
			if seen[entry.Key] == nil {
				add(entry)
			}
		}
	}
	return entries
}

func (e *expander) stop(n *Node, format string, limit int) {
	e.Fail(n, format, limit)
	e.stopped = true
}
