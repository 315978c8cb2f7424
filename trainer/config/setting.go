package config

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A setting ties one key to a Go variable, in both directions. A block's
// settings form its table.
type setting struct {
	key   string
	read  func(r *reader, n *node)
	write func() *node     // nil, or returning nil, for a key that is left out
	inner func() []setting // the table of a block; nil for a plain value
}

// write returns the block that a table describes.
func write(key string, table []setting) *node {
	var entries []*node
	for _, s := range table {
		if s.write != nil {
			entries = append(entries, s.write())
		}
	}
	return newBlock(place{}, key, entries...)
}

func keysOf(table []setting) []string {
	keys := make([]string, len(table))
	for i, s := range table {
		keys[i] = s.key
	}
	return keys
}

// pathTo returns the dotted path of a key inside one of a table's blocks, or "".
func pathTo(key string, table []setting) string {
	for _, s := range table {
		if s.inner == nil {
			continue
		}
		if slices.Contains(keysOf(s.inner()), key) {
			return s.key + "." + key
		}
		if path := pathTo(key, s.inner()); path != "" {
			return s.key + "." + path
		}
	}
	return ""
}

// count is a whole number from low to high.
func count[T int | int64](key string, v *T, low, high T) setting {
	return setting{
		key: key,
		read: func(r *reader, n *node) {
			x, ok := r.number(n)
			whole, err := strconv.ParseInt(strings.ReplaceAll(n.text, "_", ""), 10, 64)
			if err != nil { // a spelling such as 5.0e5; plain digits keep all 64 bits
				whole = int64(x)
			}
			switch {
			case !ok:
			case x != math.Trunc(x):
				r.fail(n, "%s must be a whole number, not %s", key, n.text)
			case err != nil && math.Abs(x) >= 1<<63, whole < int64(low), whole > int64(high):
				r.fail(n, "%s must be from %d to %d, not %s", key, low, high, n.text)
			default:
				*v = T(whole)
			}
		},
		write: func() *node { return newScalar(place{}, key, strconv.FormatInt(int64(*v), 10)) },
	}
}

// number is a number from low to high.
func number(key string, v *float64, low, high float64) setting {
	return setting{
		key: key,
		read: func(r *reader, n *node) {
			if x, ok := r.number(n); ok && (x < low || x > high) {
				r.fail(n, "%s must be from %g to %g, not %s", n.key, low, high, n.text)
			} else if ok {
				*v = x
			}
		},
		write: func() *node { return newNumber(key, *v) },
	}
}

func newNumber(key string, x float64) *node {
	return newScalar(place{}, key, strconv.FormatFloat(x, 'f', -1, 64))
}

var (
	decimal = regexp.MustCompile(`^[-+]?(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)([eE][-+]?\d+)?$`)
	octal   = regexp.MustCompile(`^[-+]?0[\d_]+$`)
)

// number reads a finite decimal number.
func (r *reader) number(n *node) (float64, bool) {
	x, err := strconv.ParseFloat(strings.ReplaceAll(n.text, "_", ""), 64)
	switch {
	case strings.Contains(n.text, ","):
		r.fail(n, "%s must be a number without commas, such as 0.5 or 1_000_000, not %s", n.key, n.describe())
	case err != nil || !decimal.MatchString(n.text):
		r.fail(n, "%s must be a finite number, not %s", n.key, n.describe())
	case octal.MatchString(n.text) && math.Abs(x) > 7:
		r.fail(n, "%s is %s, which ML-Agents may read as octal; remove the leading zero", n.key, n.text)
	default:
		return x, true
	}
	return 0, false
}

// switches are YAML 1.1's words for true and false.
var switches = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// flag is true or false.
func flag(key string, v *bool) setting {
	return setting{
		key: key,
		read: func(r *reader, n *node) {
			on, ok := switches[strings.ToLower(n.text)]
			if !ok {
				r.fail(n, "%s must be true or false, not %s", key, n.describe())
			}
			*v = on
		},
		write: func() *node { return newScalar(place{}, key, strconv.FormatBool(*v)) },
	}
}

// text is any text. Null is the empty text, which is not written.
func text(key string, v *string) setting {
	return setting{
		key: key,
		read: func(r *reader, n *node) {
			if n.given() && !n.is(scalarKind) {
				r.fail(n, "%s must be text, not %s", key, n.describe())
			}
			*v = n.text
		},
		write: func() *node {
			if *v == "" {
				return nil
			}
			return &node{key: key, kind: scalarKind, text: *v, isString: true}
		},
	}
}

// choice is one of the valid words, in any letter case. The lacking ones exist
// in ML-Agents and are refused as features that we do not have.
func choice[T ~string](key string, v *T, valid []string, lacking ...string) setting {
	return setting{
		key: key,
		read: func(r *reader, n *node) {
			switch word := strings.ToLower(n.text); {
			case slices.Contains(valid, word):
				*v = T(word)
			case slices.Contains(lacking, word):
				r.fail(n, "%s %q is not supported; valid choices: %s", key, word, strings.Join(valid, ", "))
			case n.is(scalarKind):
				r.failUnknown(n, key, n.text, valid)
			default:
				r.fail(n, "%s must be one of %s, not %s", key, strings.Join(valid, ", "), n.describe())
			}
		},
		write: func() *node { return newScalar(place{}, key, string(*v)) },
	}
}

// block is a block that is always in force. It is left out when it has nothing to write.
func block(key string, table ...setting) setting {
	return setting{
		key:   key,
		read:  func(r *reader, n *node) { r.read(n, table) },
		inner: func() []setting { return table },
		write: func() *node {
			if n := write(key, table); len(n.children) > 0 {
				return n
			}
			return nil
		},
	}
}

// optional is a block whose presence turns a feature on.
func optional[T any](key string, v **T, defaults T, table func(*T) []setting) setting {
	return setting{
		key: key,
		read: func(r *reader, n *node) {
			if n.given() {
				*v = new(defaults)
				r.read(n, table(*v))
			}
		},
		inner: func() []setting { return table(new(T)) },
		write: func() *node {
			if *v == nil {
				return nil
			}
			return write(key, table(*v))
		},
	}
}

// readOnly makes s a key that is read but never written, as its effect shows in others.
func readOnly(s setting) setting {
	s.write = nil
	return s
}

// unlessUnset leaves s out of the written config while its value is unset.
func unlessUnset(s setting, unset string) setting {
	write := s.write
	s.write = func() *node {
		if n := write(); n.text != unset {
			return n
		}
		return nil
	}
	return s
}

// lacking is a feature of ML-Agents that we refuse, unless it is null or false.
func lacking(key string) setting {
	return setting{key: key, read: func(r *reader, n *node) {
		if on, isSwitch := switches[strings.ToLower(n.text)]; n.given() && (on || !isSwitch) {
			r.fail(n, "%s is not supported; remove it to train without it", key)
		}
	}}
}

// unityOnly are keys that are accepted, and named in one notice.
func unityOnly(keys ...string) []setting {
	table := make([]setting, len(keys))
	for i, key := range keys {
		table[i] = setting{key: key, read: func(r *reader, _ *node) { r.unused[key] = true }}
	}
	return table
}
