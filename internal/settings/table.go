package settings

import "slices"

// A Setting ties one key to a Go variable, in both directions. A block's
// settings form its table.
type Setting struct {
	Key   string
	Read  func(r *Reader, n *Node) // nil for a key that is read elsewhere
	Write func() *Node             // nil, or returning nil, for a key that is left out
	Inner func() []Setting         // the table of a block; nil for a plain value
	Value func() any               // a float64, a bool or a string; nil for other settings
	Rule  Rule
}

// Rule says how a setting may change when a run resumes. A block's rule holds for all inside it.
type Rule int

// The rules, from the weakest.
const (
	MayChange    Rule = iota
	MayNotToggle      // its value may change, but it may be neither added nor removed
	MayNotChange
)

// Fixed makes s a setting that cannot change when a run resumes.
func Fixed(s Setting) Setting {
	s.Rule = MayNotChange
	return s
}

// FixedPresence makes s a setting that a resumed run can change, but neither add nor remove.
func FixedPresence(s Setting) Setting {
	s.Rule = MayNotToggle
	return s
}

// Keys lists a table's keys.
func Keys(table []Setting) []string {
	keys := make([]string, len(table))
	for i, s := range table {
		keys[i] = s.Key
	}
	return keys
}

// PathTo returns the dotted path of a key inside one of a table's blocks, or "".
func PathTo(key string, table []Setting) string {
	for _, s := range table {
		if s.Inner == nil {
			continue
		}
		inner := s.Inner()
		if slices.Contains(Keys(inner), key) {
			return s.Key + "." + key
		}
		path := PathTo(key, inner)
		if path != "" {
			return s.Key + "." + path
		}
	}
	return ""
}

// Block is a block that is always in force. It is left out when it has nothing to write.
func Block(key string, table ...Setting) Setting {
	return Setting{
		Key:   key,
		Read:  func(r *Reader, n *Node) { r.Read(n, table) },
		Inner: func() []Setting { return table },
		Write: func() *Node {
			n := Write(key, table)
			if len(n.Children) == 0 {
				return nil
			}
			return n
		},
	}
}

// Optional is a block whose presence turns a feature on.
func Optional[T any](key string, v **T, defaults T, table func(*T) []Setting) Setting {
	return Setting{
		Key: key,
		Read: func(r *Reader, n *Node) {
			if n.Given() {
				*v = new(defaults)
				r.Read(n, table(*v))
			}
		},
		Inner: func() []Setting { return table(new(T)) },
		Write: func() *Node {
			if *v == nil {
				return nil
			}
			return Write(key, table(*v))
		},
	}
}

// ReadOnly makes s a key that is read but never written, as its effect shows in others.
func ReadOnly(s Setting) Setting {
	s.Write = nil
	return s
}

// OmitIf leaves s unwritten while its value is spelt as unset.
func OmitIf(s Setting, unset string) Setting {
	write := s.Write
	s.Write = func() *Node {
		n := write()
		if n == nil || n.Text == unset {
			return nil
		}
		return n
	}
	return s
}

// Nullable lets a null leave s at its default.
func Nullable(s Setting) Setting {
	read := s.Read
	s.Read = func(r *Reader, n *Node) {
		if n.Given() {
			read(r, n)
		}
	}
	return s
}

// Ignored are keys that take any value, and are listed in [Reader.Ignored].
func Ignored(keys ...string) []Setting {
	table := make([]Setting, len(keys))
	for i, key := range keys {
		table[i] = Setting{Key: key, Read: func(r *Reader, _ *Node) { r.Ignore(key) }}
	}
	return table
}
