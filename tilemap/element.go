package tilemap

import (
	"math"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
)

// element is a part of a Tiled file. The XML and JSON forms are both brought to this one, so that they are read by the same code.
type element struct {
	name       string
	attributes []property
	children   []*element
	content    string // the cells of a layer or chunk, or a property's value
	file       string
	line       int
	template   *element // has the attributes that an object lacks
}

func (e *element) set(name, value string) { e.attributes = append(e.attributes, property{name, value}) }

func (e *element) lookup(name string) (string, bool) {
	for _, a := range e.attributes {
		if a.name == name {
			return a.value, true
		}
	}
	if e.template != nil {
		return e.template.lookup(name)
	}
	return "", false
}

func (e *element) has(name string) bool {
	_, ok := e.lookup(name)
	return ok
}

func (e *element) text(name string) string {
	value, _ := e.lookup(name)
	return value
}

// class was called type, in some versions of Tiled.
func (e *element) class() string {
	if e.text("class") != "" {
		return e.text("class")
	}
	return e.text("type")
}

func (e *element) all(name string) []*element {
	var found []*element
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		}
	}
	return found
}

func (e *element) first(name string) *element {
	for _, child := range e.children {
		if child.name == name {
			return child
		}
	}
	return nil
}

// The methods below read an attribute. They return the default for one that is missing or wrong, and record the mistake.

func (r *reader) number(e *element, name string, byDefault float64) float64 {
	text, ok := e.lookup(name)
	if !ok {
		return byDefault
	}
	number, ok := parseNumber(text)
	if !ok || math.Abs(number) > furthest {
		r.fail(e, "%s is %.40q; it must be a number from %d to %d", name, text, -furthest, furthest)
		return byDefault
	}
	return number
}

func (r *reader) whole(e *element, name string, byDefault, low, high int) int {
	text, ok := e.lookup(name)
	if !ok {
		return byDefault
	}
	number, ok := parseNumber(text)
	if !ok || number != math.Trunc(number) || number < float64(low) || number > float64(high) {
		r.fail(e, "%s is %.40q; it must be a whole number from %d to %d", name, text, low, high)
		return byDefault
	}
	return int(number)
}

// size reads a count of cells or pixels, which must be there.
func (r *reader) size(e *element, name string, least int) int {
	if !e.has(name) {
		r.fail(e, "%s is missing", name)
	}
	return r.whole(e, name, 1, least, longestSide)
}

func (r *reader) flag(e *element, name string, byDefault bool) bool {
	text, ok := e.lookup(name)
	if !ok {
		return byDefault
	}
	value, ok := parseBool(text)
	if !ok {
		r.fail(e, "%s is %.40q; it must be 1, 0, true or false", name, text)
	}
	return value
}

func (r *reader) color(e *element, name string, byDefault canvas.Color) canvas.Color {
	digits := strings.TrimPrefix(e.text(name), "#")
	if digits == "" {
		return byDefault
	}
	value, err := strconv.ParseUint(digits, 16, 32)
	switch {
	case err == nil && len(digits) == 6:
		return canvas.Color(value)
	case err == nil && len(digits) == 8:
		return canvas.Color(value) ^ canvas.Transparent
	}
	r.fail(e, "%s is %.40q; it must be a colour, as #RRGGBB or #AARRGGBB", name, e.text(name))
	return byDefault
}
