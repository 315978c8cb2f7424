package config

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/settings"
)

// maxValue bounds the numbers of a parameter, so that whole ones are exact and sums finite.
const maxValue = 1e15

// The values of [Sampler.Type].
const (
	constantType   = "constant"
	uniformType    = "uniform"
	gaussianType   = "gaussian"
	multiRangeType = "multirangeuniform"
)

// Sampler is a parameter's value: a constant, or a distribution to draw from.
// The zero Sampler is the constant 0.
type Sampler struct {
	// Type is constant, uniform, gaussian or multirangeuniform.
	Type string
	// Value is a constant's value. Choice is its name, if it is a choice or a switch.
	Value  float64
	Choice string
	// Min and Max are a uniform's range, and where a gaussian is clipped.
	Min, Max    float64
	Mean, StDev float64
	// Intervals are a multirangeuniform's ranges.
	Intervals [][2]float64
	// Whole makes every draw a whole number.
	Whole bool
}

// Constant returns the sampler's value, if it is a constant.
func (s Sampler) Constant() (float64, bool) {
	return s.Value, s.Type == constantType || s.Type == ""
}

// String describes the sampler in a few words.
func (s Sampler) String() string {
	switch s.Type {
	case uniformType:
		return fmt.Sprintf("%g to %g", s.Min, s.Max)
	case multiRangeType:
		return fmt.Sprintf("within %v", s.Intervals)
	case gaussianType:
		return fmt.Sprintf("around %g (deviation %g)", s.Mean, s.StDev)
	}
	return cmp.Or(s.Choice, fmt.Sprint(s.Value))
}

// Sample draws a value. After a [Load] with a scene, it is one that the
// parameter allows. A constant takes nothing from random.
func (s Sampler) Sample(random *geom.Rand) float64 {
	switch s.Type {
	case uniformType:
		return s.within([][2]float64{{s.Min, s.Max}}, random)
	case multiRangeType:
		return s.within(s.Intervals, random)
	case gaussianType:
		x := s.Mean + float64(s.StDev*random.Normal())
		if s.Whole {
			x = math.Round(x)
		}
		return min(max(x, s.Min), s.Max)
	}
	return s.Value
}

// within draws uniformly from the intervals laid end to end.
func (s Sampler) within(intervals [][2]float64, random *geom.Rand) float64 {
	var lastCell, total float64
	if s.Whole {
		lastCell = 1 // so that the upper end is as likely as any other whole number
	}
	for _, in := range intervals {
		total += in[1] - in[0] + lastCell
	}
	if total == 0 {
		return intervals[random.Int(len(intervals))][0]
	}
	offset := random.Range(0, total)
	if s.Whole {
		offset = math.Floor(offset)
	}
	for _, in := range intervals {
		length := in[1] - in[0] + lastCell
		if offset < length {
			return min(in[0]+offset, in[1])
		}
		offset -= length
	}
	return intervals[len(intervals)-1][1]
}

// param reads the values of one of a scene's parameters.
type param struct {
	env.Param
	unknown bool // there is no scene to say what it allows
}

// bounds returns the least and greatest value that p allows.
func (p param) bounds() (low, high float64) {
	low, high = p.Range()
	return max(low, -maxValue), min(high, maxValue)
}

func (p param) whole() bool { return p.Whole || len(p.Choices) > 0 }

// value is a number that p allows.
func (p param) value(key string, v *float64) settings.Setting {
	low, high := p.bounds()
	s := settings.Number(key, v, low, high)
	inRange := s.Read
	s.Read = func(r *settings.Reader, n *settings.Node) {
		inRange(r, n.As(p.Name))
		if p.whole() && *v != math.Trunc(*v) {
			r.Fail(n, "%s must be a whole number, not %s", p.Name, n.Text)
		}
	}
	return s
}

// valueSetting is a key that holds a value or a sampler for p.
func (s *Sampler) valueSetting(key string, p param) settings.Setting {
	return settings.Setting{
		Key:  key,
		Read: func(r *settings.Reader, n *settings.Node) { *s = p.sampler(r, n) },
		Write: func() *settings.Node {
			_, constant := s.Constant()
			switch {
			case !constant:
				return settings.Write(key, s.table(p))
			case s.Choice != "":
				if _, isSwitch := settings.Switch(s.Choice); isSwitch {
					return settings.NewScalar(settings.Place{}, key, s.Choice)
				}
				return settings.NewString(key, s.Choice)
			}
			return settings.NewNumber(key, s.Value)
		},
	}
}

func (s *Sampler) typeSetting() settings.Setting {
	return settings.Choice("sampler_type", &s.Type, constantType, uniformType, gaussianType, multiRangeType)
}

func (s *Sampler) table(p param) []settings.Setting {
	arguments := map[string][]settings.Setting{
		constantType:   {p.value("value", &s.Value)},
		uniformType:    {p.value("min_value", &s.Min), p.value("max_value", &s.Max)},
		gaussianType:   {settings.Number("mean", &s.Mean, s.Min, s.Max), settings.Number("st_dev", &s.StDev, 0, maxValue)},
		multiRangeType: {s.intervalsSetting(p)},
	}[s.Type]
	seed := settings.Setting{Key: "seed", Read: func(r *settings.Reader, _ *settings.Node) { r.Ignore("sampler_parameters.seed") }}
	return []settings.Setting{s.typeSetting(), settings.Block("sampler_parameters", append(arguments, seed)...)}
}

func (s *Sampler) intervalsSetting(p param) settings.Setting {
	const key = "intervals"
	return settings.Setting{
		Key: key,
		Read: func(r *settings.Reader, n *settings.Node) {
			for _, pair := range r.List(n, 1, settings.MaxEntries) {
				if !pair.Is(settings.ListKind) || len(pair.Children) != 2 {
					r.Fail(pair, "each of intervals must be a pair such as [0, 1]")
					continue
				}
				var in [2]float64
				for i, end := range pair.Children {
					p.value(key, &in[i]).Read(r, end)
				}
				if in[0] > in[1] {
					r.Fail(pair, "an interval must not start above its end")
				}
				s.Intervals = append(s.Intervals, in)
			}
		},
		Write: func() *settings.Node {
			list := settings.NewList(settings.Place{}, key)
			for _, in := range s.Intervals {
				pair := settings.NewList(settings.Place{}, "", settings.NewNumber("", in[0]), settings.NewNumber("", in[1]))
				list.Children = append(list.Children, pair)
			}
			return list
		},
	}
}

// samplerDefaults are each type's omitted arguments. They are read like written
// ones, and so checked against the parameter's range.
func samplerDefaults(at settings.Place, samplerType string) *settings.Node {
	unit := settings.NewList(at, "", settings.NewScalar(at, "", "0"), settings.NewScalar(at, "", "1"))
	return settings.NewBlock(at, "sampler_parameters", map[string][]*settings.Node{
		constantType:   {settings.NewScalar(at, "value", "0")},
		uniformType:    {settings.NewScalar(at, "min_value", "0"), settings.NewScalar(at, "max_value", "1")},
		gaussianType:   {settings.NewScalar(at, "mean", "1"), settings.NewScalar(at, "st_dev", "1")},
		multiRangeType: {settings.NewList(at, "intervals", unit)},
	}[samplerType]...)
}

// sampler reads a value of p: a number, a choice, a switch or a sampler's block.
func (p param) sampler(r *settings.Reader, n *settings.Node) Sampler {
	s := Sampler{Type: constantType}
	if n.Is(settings.BlockKind) {
		s = p.distribution(r, n)
	} else if !p.named(r, n, &s) {
		p.value(n.Key, &s.Value).Read(r, n)
	}
	if _, constant := s.Constant(); !constant {
		s.Whole = p.whole()
		if p.Fixed {
			r.Fail(n, "%s is fixed for the whole run, so it cannot be sampled", p.Name)
		}
	} else if len(p.Choices) > 0 {
		s.Choice = p.Choices[int(s.Value)]
	}
	return s
}

func (p param) distribution(r *settings.Reader, n *settings.Node) Sampler {
	var s Sampler
	samplerType := n.Get("sampler_type")
	if samplerType != nil {
		s.typeSetting().Read(r, samplerType)
	}
	if !r.Require(n, "sampler_type", "sampler_parameters") || s.Type == "" {
		r.Read(n.Without("sampler_parameters"), s.table(p))
		return Sampler{}
	}
	if s.Type == gaussianType {
		s.Min, s.Max = p.bounds()
	}
	mistakes, arguments := r.Mistakes(), n.Get("sampler_parameters")
	r.Read(n.With(settings.Overlay(samplerDefaults(arguments.Place, s.Type), arguments)), s.table(p))
	if s.Min > s.Max && r.Mistakes() == mistakes {
		r.Fail(arguments, "min_value (%g) must not exceed max_value (%g)", s.Min, s.Max)
	}
	return s
}

// named reads a choice or a switch into s, and reports whether n was meant as one.
func (p param) named(r *settings.Reader, n *settings.Node, s *Sampler) bool {
	word := n.Text
	isWord := func(choice string) bool { return strings.EqualFold(choice, word) }
	on, isSwitch := settings.Switch(word)
	if isSwitch && !slices.ContainsFunc(p.Choices, isWord) {
		word = strconv.FormatBool(on)
	}
	_, notNumber := strconv.ParseFloat(word, 64)
	startsWithLetter := strings.IndexFunc(word, unicode.IsLetter) == 0
	i := slices.IndexFunc(p.Choices, isWord)
	switch {
	case i >= 0:
		s.Value = float64(i)
	case notNumber == nil || !startsWithLetter:
		return false
	case len(p.Choices) > 0:
		r.FailUnknown(n, p.Name, n.Text, p.Choices)
	case !p.unknown:
		return false
	default: // only a scene can tell whether the choice exists
		s.Choice = word
		if on {
			s.Value = 1
		}
	}
	return true
}
