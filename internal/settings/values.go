package settings

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Count is a whole number from low to high.
func Count[T int | int64](key string, v *T, low, high T) Setting {
	return Setting{
		Key: key,
		Read: func(r *Reader, n *Node) {
			x, ok := r.number(n)
			if !ok {
				return
			}
			whole, err := strconv.ParseInt(digits(n), 10, 64)
			if err != nil { // a spelling such as 5.0e5; plain digits keep all 64 bits
				whole = int64(x)
			}
			switch {
			case x != math.Trunc(x):
				r.Fail(n, "%s must be a whole number, not %.60s", key, n.Text)
			case err != nil && math.Abs(x) >= 1<<63, whole < int64(low), whole > int64(high):
				r.Fail(n, "%s must be from %d to %d, not %.60s", key, low, high, n.Text)
			default:
				*v = T(whole)
			}
		},
		Write: func() *Node { return NewScalar(Place{}, key, strconv.FormatInt(int64(*v), 10)) },
		Value: func() any { return float64(*v) },
	}
}

// Number is a number from low to high.
func Number(key string, v *float64, low, high float64) Setting {
	return Setting{
		Key: key,
		Read: func(r *Reader, n *Node) {
			x, ok := r.number(n)
			switch {
			case !ok:
			case x < low || x > high:
				r.Fail(n, "%s must be from %g to %g, not %.60s", n.Key, low, high, n.Text)
			default:
				*v = x
			}
		},
		Write: func() *Node { return NewNumber(key, *v) },
		Value: func() any { return *v },
	}
}

// NewNumber makes a node that reads back as exactly x.
func NewNumber(key string, x float64) *Node {
	return NewScalar(Place{}, key, strconv.FormatFloat(x, 'f', -1, 64))
}

var octal = regexp.MustCompile(`^[-+]?0\d+$`)

func digits(n *Node) string { return strings.ReplaceAll(strings.TrimSpace(n.Text), "_", "") }

// number reads a finite number.
func (r *Reader) number(n *Node) (float64, bool) {
	x, err := strconv.ParseFloat(digits(n), 64)
	switch {
	case strings.Contains(n.Text, ","):
		r.Fail(n, "%s must be a number without commas, such as 0.5 or 1_000_000, not %s", n.Key, n.Describe())
	case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
		r.Fail(n, "%s must be a finite number, not %s", n.Key, n.Describe())
	case r.NoOctal && octal.MatchString(digits(n)) && math.Abs(x) > 7:
		r.Fail(n, "%s is %.60s, which ML-Agents may read as octal; remove the leading zero", n.Key, n.Text)
	default:
		return x, true
	}
	return 0, false
}

// Switch reads YAML 1.1's words for true and false, in any letter case.
func Switch(word string) (on, ok bool) {
	switch strings.ToLower(word) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// Flag is true or false.
func Flag(key string, v *bool) Setting {
	return Setting{
		Key: key,
		Read: func(r *Reader, n *Node) {
			on, ok := Switch(n.Text)
			if !ok {
				r.Fail(n, "%s must be true or false, not %s", key, n.Describe())
			}
			*v = on
		},
		Write: func() *Node { return NewScalar(Place{}, key, strconv.FormatBool(*v)) },
		Value: func() any { return *v },
	}
}

// IsOn reads n as a Flag. A missing one is off.
func (r *Reader) IsOn(n *Node) (on bool) {
	if n != nil {
		Flag(n.Key, &on).Read(r, n)
	}
	return on
}

// Text is a name or a path. Null is the empty text, which is not written.
func Text(key string, v *string) Setting {
	return Setting{
		Key: key,
		Read: func(r *Reader, n *Node) {
			switch {
			case n.Given() && !n.Is(ScalarKind):
				r.Fail(n, "%s must be text, not %s", key, n.Describe())
			case len(n.Text) > MaxText:
				r.Fail(n, "%s is longer than %d bytes", key, MaxText)
			default:
				*v = n.Text
			}
		},
		Write: func() *Node {
			if *v == "" {
				return nil
			}
			return NewString(key, strings.ToValidUTF8(*v, "\ufffd"))
		},
	}
}

// Choice is one of the valid words, in any letter case.
func Choice[T ~string](key string, v *T, valid ...string) Setting {
	return Setting{
		Key: key,
		Read: func(r *Reader, n *Node) {
			i := slices.IndexFunc(valid, func(word string) bool { return strings.EqualFold(word, n.Text) })
			switch {
			case !n.Is(ScalarKind):
				r.Fail(n, "%s must be one of %s, not %s", key, strings.Join(valid, ", "), n.Describe())
			case i < 0:
				r.FailUnknown(n, key, n.Text, valid)
			default:
				*v = T(valid[i])
			}
		},
		Write: func() *Node { return NewScalar(Place{}, key, string(*v)) },
		Value: func() any { return string(*v) },
	}
}

// FromValues returns a block of Go's numbers, bools and strings, sorted by key.
func FromValues(key string, values map[string]any) *Node {
	block := NewBlock(Place{}, key)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		block.Children = append(block.Children, NewScalar(Place{}, key, fmt.Sprint(values[key])))
	}
	return block
}
