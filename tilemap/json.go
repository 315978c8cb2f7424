package tilemap

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// jsonParser reads a .tmj, .tsj, .tj or .json file.
type jsonParser struct {
	*reader
	*json.Decoder
	file, text    string
	line, counted int // the line at an offset in text
}

// itemNames has what the XML form calls an item of each list.
var itemNames = map[string]string{
	"tilesets": "tileset", "tiles": "tile", "objects": "object", "chunks": "chunk", "properties": "property", "animation": "frame",
}

func (r *reader) parseJSON(file, text string) *element {
	p := jsonParser{reader: r, Decoder: json.NewDecoder(strings.NewReader(text)), file: file, text: text, line: 1}
	p.UseNumber()
	p.next() // the opening brace
	root := p.object("", 1)
	root.name = root.text("type")
	if root.name == "" { // old versions of Tiled do not say
		root.name = "tileset"
		if root.has("orientation") {
			root.name = "map"
		}
	}
	return root
}

func (p *jsonParser) currentLine() int {
	offset := int(p.InputOffset())
	p.line += strings.Count(p.text[p.counted:offset], "\n")
	p.counted = offset
	return p.line
}

func (p *jsonParser) check(err error) {
	if err == nil {
		return
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); !ok {
		err = errors.New("it ends too soon")
	}
	p.fail(&element{file: p.file, line: p.currentLine()}, "this is not well-formed JSON: %v", err)
}

func (p *jsonParser) next() json.Token {
	token, err := p.Token()
	p.check(err)
	return token
}

// object reads what follows an opening brace.
func (p *jsonParser) object(name string, depth int) *element {
	e := p.newElement(name, p.file, p.currentLine(), depth)
	for p.err == nil && p.More() {
		key, _ := p.next().(string)
		if key == "data" && name != "value" && name != "properties" {
			p.cells(e)
		} else {
			p.value(e, key, depth+1)
		}
	}
	p.next()
	return e
}

// cells reads a list of numbers or a string, either of which may be long.
func (p *jsonParser) cells(e *element) {
	var raw json.RawMessage
	p.check(p.Decode(&raw))
	if json.Unmarshal(raw, &e.content) != nil {
		e.content = strings.Trim(string(raw), "[]")
	}
}

func (p *jsonParser) value(e *element, key string, depth int) {
	token := p.next()
	switch token {
	case nil:
	case json.Delim('{'):
		e.adoptJSON(p.object(key, depth))
	case json.Delim('['):
		list := p.newElement(key, p.file, p.currentLine(), depth)
		for p.err == nil && p.More() {
			list.attributes = nil // no list of plain values means anything to us
			p.value(list, "", depth+1)
		}
		p.next()
		e.adoptList(list)
	default:
		p.setAttribute(e, key, fmt.Sprint(token))
	}
}

func (e *element) adoptList(list *element) {
	if list.name == "polygon" || list.name == "polyline" {
		var points strings.Builder
		for _, point := range list.children {
			fmt.Fprintf(&points, "%s,%s ", point.text("x"), point.text("y"))
		}
		e.set(list.name, points.String())
		return
	}
	for _, item := range list.children {
		item.name = itemNames[list.name]
		if list.name == "layers" {
			item.name = strings.TrimPrefix(item.text("type"), "tile")
		}
		e.children = append(e.children, item)
	}
}

func (e *element) adoptJSON(child *element) {
	switch child.name {
	case "value", "properties": // of a class, and of an old version of Tiled
		e.adoptMembers(child)
	case "tiles": // by ID, in an old version
		for _, tile := range child.children {
			tile.set("id", tile.name)
			tile.name = "tile"
			e.children = append(e.children, tile)
		}
	case "text":
		child.content = child.text("text")
		e.children = append(e.children, child)
	default:
		e.children = append(e.children, child)
	}
}

// adoptMembers makes a property of each member of an object.
func (e *element) adoptMembers(object *element) {
	add := func(name string) *element {
		member := &element{name: "property", file: object.file, line: object.line}
		member.set("name", name)
		e.children = append(e.children, member)
		return member
	}
	for _, a := range object.attributes {
		add(a.name).set("value", a.value)
	}
	for _, inner := range object.children {
		add(inner.name).adoptMembers(inner)
	}
}
