package settings

import (
	"bytes"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Write returns the block that a table describes.
func Write(key string, table []Setting) *Node {
	block := NewBlock(Place{}, key)
	for _, s := range table {
		if s.Write == nil {
			continue
		}
		entry := s.Write()
		if entry != nil {
			entry.Rule = s.Rule
			block.Children = append(block.Children, entry)
		}
	}
	return block
}

// YAML returns the tree as a file. Lists that hold no blocks take one line.
func (n *Node) YAML() []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(n.yaml()); err != nil {
		panic(err) // only text that is not UTF-8 can fail, and none is let in
	}
	return out.Bytes()
}

// Line returns the value on one line, as the command line takes it.
func (n *Node) Line() string {
	if n.Kind == ScalarKind {
		return n.Text
	}
	y := n.yaml()
	y.Style = yaml.FlowStyle
	text, _ := yaml.Marshal(y) // as in YAML
	return strings.TrimSpace(string(text))
}

func (n *Node) yaml() *yaml.Node {
	switch {
	case n.Kind == NullKind:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case n.isString:
		return yamlString(n.Text)
	case n.Kind == ScalarKind:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text, Style: n.quotes}
	case n.Kind == BlockKind:
		y := &yaml.Node{Kind: yaml.MappingNode}
		for _, entry := range n.Children {
			y.Content = append(y.Content, yamlString(entry.Key), entry.yaml())
		}
		return y
	}
	y := &yaml.Node{Kind: yaml.SequenceNode}
	if !slices.ContainsFunc(n.Children, func(item *Node) bool { return item.Is(BlockKind) }) {
		y.Style = yaml.FlowStyle
	}
	for _, item := range n.Children {
		y.Content = append(y.Content, item.yaml())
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
