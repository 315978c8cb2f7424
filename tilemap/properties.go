package tilemap

import (
	"iter"
	"math"
	"strconv"
	"strings"
)

// Properties are the custom properties of a map, layer, tile or object. Names match in any letter case.
// A member of a property whose type is a class is named as in "stats.speed".
type Properties struct {
	own       []property
	inherited *Properties
}

type property struct{ name, value string }

// AllProperties yields each name and value. Where a name comes twice, the first counts.
func (p *Properties) AllProperties() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for from := p; from != nil; from = from.inherited {
			for _, one := range from.own {
				if !yield(one.name, one.value) {
					return
				}
			}
		}
	}
}

// Property returns a property as it is written, and whether there is one.
func (p *Properties) Property(name string) (string, bool) {
	for other, value := range p.AllProperties() {
		if strings.EqualFold(other, name) {
			return value, true
		}
	}
	return "", false
}

// Number returns a property, or byDefault if there is none or it is no number.
func (p *Properties) Number(name string, byDefault float64) float64 {
	text, _ := p.Property(name)
	if number, ok := parseNumber(text); ok {
		return number
	}
	return byDefault
}

// Bool returns a property, or byDefault if there is none or it is neither true nor false.
func (p *Properties) Bool(name string, byDefault bool) bool {
	text, _ := p.Property(name)
	if value, ok := parseBool(text); ok {
		return value
	}
	return byDefault
}

func parseNumber(text string) (float64, bool) {
	if text == "" { // spares the error's allocation
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "1":
		return true, true
	case "false", "no", "0":
		return false, true
	}
	return false, false
}

// properties reads those of an element.
func (r *reader) properties(e *element, inherited *Properties) Properties {
	p := Properties{inherited: inherited}
	r.appendProperties(&p, e, "")
	if len(p.own) > mostProperties {
		r.fail(e, "it has %d properties; the limit is %d", len(p.own), mostProperties)
		p.own = nil
	}
	return p
}

func (r *reader) appendProperties(p *Properties, e *element, prefix string) {
	for _, child := range e.all("property") {
		name := prefix + child.text("name")
		if len(name) > longestName {
			r.fail(child, "a property's name has more than %d letters", longestName)
			return
		}
		if child.first("property") != nil {
			r.appendProperties(p, child, name+".")
			continue
		}
		value, ok := child.lookup("value")
		if !ok {
			value = child.content
		}
		r.checkPhysical(child, name, value)
		p.own = append(p.own, property{name, value})
	}
}

// checkPhysical checks the properties that AddShapes obeys.
func (r *reader) checkPhysical(e *element, name, value string) {
	switch strings.ToLower(name) {
	case solidKey, sensorKey, oneWayKey:
		if _, ok := parseBool(value); !ok {
			r.fail(e, "the property %s is %.40q; it must be true or false", name, value)
		}
	case frictionKey, elasticityKey:
		number, ok := parseNumber(value)
		if !ok || number < 0 {
			r.fail(e, "the property %s is %.40q; it must be a number of 0 or more, such as 0.5", name, value)
		}
	}
}
