package config

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gymkhana/gymkhana/geom"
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

// bounds returns the least and greatest value that p allows.
func (p Param) bounds() (low, high float64) {
	switch {
	case len(p.Choices) > 0:
		return 0, float64(len(p.Choices) - 1)
	case p.Min == 0 && p.Max == 0:
		return -maxValue, maxValue
	}
	return max(p.Min, -maxValue), min(p.Max, maxValue)
}

func (p Param) whole() bool { return p.Whole || len(p.Choices) > 0 }

// value is a number that p allows.
func (p Param) value(key string, v *float64) setting {
	low, high := p.bounds()
	s := number(key, v, low, high)
	inRange := s.read
	s.read = func(r *reader, n *node) {
		if inRange(r, n.as(p.Name)); p.whole() && *v != math.Trunc(*v) {
			r.fail(n, "%s must be a whole number, not %s", p.Name, n.text)
		}
	}
	return s
}

// valueSetting is a key that holds a value or a sampler for p.
func (s *Sampler) valueSetting(key string, p Param) setting {
	return setting{
		key:  key,
		read: func(r *reader, n *node) { *s = r.sampler(n, p) },
		write: func() *node {
			switch _, constant := s.Constant(); {
			case !constant:
				return write(key, s.settings(p))
			case s.Choice != "":
				_, isSwitch := switches[s.Choice]
				return &node{key: key, kind: scalarKind, text: s.Choice, isString: !isSwitch}
			}
			return newNumber(key, s.Value)
		},
	}
}

func (s *Sampler) typeSetting() setting {
	return choice("sampler_type", &s.Type, []string{constantType, uniformType, gaussianType, multiRangeType})
}

func (s *Sampler) settings(p Param) []setting {
	arguments := map[string][]setting{
		constantType:   {p.value("value", &s.Value)},
		uniformType:    {p.value("min_value", &s.Min), p.value("max_value", &s.Max)},
		gaussianType:   {number("mean", &s.Mean, s.Min, s.Max), number("st_dev", &s.StDev, 0, maxValue)},
		multiRangeType: {s.intervalsSetting(p)},
	}[s.Type]
	seed := setting{key: "seed", read: func(r *reader, _ *node) { r.unused["sampler_parameters.seed"] = true }}
	return []setting{s.typeSetting(), block("sampler_parameters", append(arguments, seed)...)}
}

func (s *Sampler) intervalsSetting(p Param) setting {
	const key = "intervals"
	return setting{
		key: key,
		read: func(r *reader, n *node) {
			for _, pair := range r.list(n) {
				if !pair.is(listKind) || len(pair.children) != 2 {
					r.fail(pair, "each of intervals must be a pair such as [0, 1]")
					continue
				}
				var in [2]float64
				for i, end := range pair.children {
					p.value(key, &in[i]).read(r, end)
				}
				if in[0] > in[1] {
					r.fail(pair, "an interval must not start above its end")
				}
				s.Intervals = append(s.Intervals, in)
			}
		},
		write: func() *node {
			list := &node{key: key, kind: listKind}
			for _, in := range s.Intervals {
				pair := &node{kind: listKind, children: []*node{newNumber("", in[0]), newNumber("", in[1])}}
				list.children = append(list.children, pair)
			}
			return list
		},
	}
}

// samplerDefaults are each type's omitted arguments. They are read like written
// ones, and so checked against the parameter's range.
func samplerDefaults(at place, samplerType string) *node {
	unit := &node{place: at, kind: listKind, children: []*node{newScalar(at, "", "0"), newScalar(at, "", "1")}}
	return newBlock(at, "sampler_parameters", map[string][]*node{
		constantType:   {newScalar(at, "value", "0")},
		uniformType:    {newScalar(at, "min_value", "0"), newScalar(at, "max_value", "1")},
		gaussianType:   {newScalar(at, "mean", "1"), newScalar(at, "st_dev", "1")},
		multiRangeType: {{place: at, key: "intervals", kind: listKind, children: []*node{unit}}},
	}[samplerType]...)
}

// sampler reads a value of p: a number, a choice, a switch or a sampler's block.
func (r *reader) sampler(n *node, p Param) Sampler {
	s := Sampler{Type: constantType}
	if n.is(blockKind) {
		s = r.distribution(n, p)
	} else if !r.named(n, p, &s) {
		p.value(n.key, &s.Value).read(r, n)
	}
	if _, constant := s.Constant(); !constant {
		s.Whole = p.whole()
		if p.Fixed {
			r.fail(n, "%s is fixed for the whole run, so it cannot be sampled", p.Name)
		}
	} else if len(p.Choices) > 0 {
		s.Choice = p.Choices[int(s.Value)]
	}
	return s
}

func (r *reader) distribution(n *node, p Param) Sampler {
	var s Sampler
	if samplerType := n.get("sampler_type"); samplerType != nil {
		s.typeSetting().read(r, samplerType)
	}
	if !r.require(n, "sampler_type", "sampler_parameters") || s.Type == "" {
		r.read(n.without("sampler_parameters"), s.settings(p))
		return Sampler{}
	}
	if s.Type == gaussianType {
		s.Min, s.Max = p.bounds()
	}
	mistakes, arguments := len(r.mistakes), n.get("sampler_parameters")
	r.read(n.with(overlay(samplerDefaults(arguments.place, s.Type), arguments)), s.settings(p))
	if s.Min > s.Max && len(r.mistakes) == mistakes {
		r.fail(arguments, "min_value (%g) must not exceed max_value (%g)", s.Min, s.Max)
	}
	return s
}

// named reads a choice or a switch into s, and reports whether n was meant as one.
func (r *reader) named(n *node, p Param, s *Sampler) bool {
	word := n.text
	isWord := func(choice string) bool { return strings.EqualFold(choice, word) }
	on, isSwitch := switches[strings.ToLower(word)]
	if isSwitch && !slices.ContainsFunc(p.Choices, isWord) {
		word = strconv.FormatBool(on)
	}
	_, notNumber := strconv.ParseFloat(word, 64)
	startsWithLetter := strings.IndexFunc(word, unicode.IsLetter) == 0
	switch i := slices.IndexFunc(p.Choices, isWord); {
	case i >= 0:
		s.Value = float64(i)
	case notNumber == nil || !startsWithLetter:
		return false
	case len(p.Choices) > 0:
		r.failUnknown(n, p.Name, n.text, p.Choices)
	case r.scene != nil:
		return false
	default: // only a scene can tell whether the choice exists
		if s.Choice = word; on {
			s.Value = 1
		}
	}
	return true
}
