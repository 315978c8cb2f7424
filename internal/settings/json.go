package settings

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

var (
	wholeNumber = regexp.MustCompile(`^[-+]?(0|[1-9][\d_]*)$`)
	realNumber  = regexp.MustCompile(`(?i)^[-+]?((\d[\d_]*\.\d*|\.\d+)(e[-+]?\d+)?|\d+e[-+]?\d+)$`)
	// words are those that mean more than text, in YAML's spelling or Python's. No float reaches 1e999.
	words = map[string]string{
		"true": "true", "false": "false", "none": "null",
		"inf": "1e999", ".inf": "1e999", "-inf": "-1e999", "-.inf": "-1e999", "1e999": "1e999", "-1e999": "-1e999",
	}
)

// JSON returns a value for which no table knows the type. As in Python, 2 and 2.0 differ, and quotes make text.
func (n *Node) JSON() string {
	var parts []string
	for _, child := range n.Children {
		part := child.JSON()
		if n.Kind == BlockKind {
			part = quoteJSON(child.Key) + ": " + part
		}
		parts = append(parts, part)
	}
	switch {
	case n.Kind == NullKind:
		return "null"
	case n.Kind == BlockKind:
		return "{" + strings.Join(parts, ", ") + "}"
	case n.Kind == ListKind:
		return "[" + strings.Join(parts, ", ") + "]"
	case n.isString || n.quotes != 0:
		return quoteJSON(n.Text)
	}
	return bareJSON(n.Text)
}

func bareJSON(text string) string {
	// "none" is a common choice among words, so only Python's own spelling is its None.
	if meaning, ok := words[strings.ToLower(text)]; ok && (meaning != "null" || text == "None") {
		return meaning
	}
	plain := strings.TrimPrefix(strings.ReplaceAll(text, "_", ""), "+")
	if wholeNumber.MatchString(text) {
		return plain
	}
	x, err := strconv.ParseFloat(plain, 64)
	if err != nil || !realNumber.MatchString(text) {
		return quoteJSON(text)
	}
	number := strconv.FormatFloat(x, 'g', -1, 64)
	if !strings.ContainsAny(number, ".e") {
		number += ".0"
	}
	return number
}

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) // any text can be
	return string(quoted)
}
