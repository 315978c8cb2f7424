package tilemap

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// parseXML returns the root of a .tmx, .tsx or .tx file, or nil.
func (r *reader) parseXML(file, text string) *element {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // it is UTF-8 by now
	for {
		token, ok := r.nextXML(decoder, file)
		if !ok {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok {
			return r.xmlElement(decoder, file, start, 1)
		}
	}
}

func (r *reader) nextXML(decoder *xml.Decoder, file string) (xml.Token, bool) {
	token, err := decoder.Token()
	if err != nil {
		line, _ := decoder.InputPos()
		cause := err.Error()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			cause = syntax.Msg
		}
		r.fail(&element{file: file, line: line}, "this is not well-formed XML: %s", cause)
	}
	return token, r.err == nil
}

func (r *reader) xmlElement(decoder *xml.Decoder, file string, start xml.StartElement, depth int) *element {
	line, _ := decoder.InputPos()
	e := r.newElement(start.Name.Local, file, line, depth)
	for _, a := range start.Attr {
		r.setAttribute(e, a.Name.Local, a.Value)
	}
	var content strings.Builder
	for {
		token, ok := r.nextXML(decoder, file)
		if !ok {
			return e
		}
		switch token := token.(type) {
		case xml.CharData:
			content.Write(token)
		case xml.StartElement:
			if token.Name.Local == "tile" && (e.name == "data" || e.name == "chunk") {
				content.WriteString(gidOf(token) + ",")
				if err := decoder.Skip(); err != nil {
					r.fail(e, "its tiles are not well-formed XML: %v", err)
				}
			} else {
				e.adoptXML(r.xmlElement(decoder, file, token, depth+1))
			}
		case xml.EndElement:
			if e.content == "" {
				e.content = content.String()
			}
			return e
		}
	}
}

func gidOf(tile xml.StartElement) string {
	for _, a := range tile.Attr {
		if a.Name.Local == "gid" {
			return a.Value
		}
	}
	return "0"
}

// adoptXML adds a child. What the JSON form has as attributes of the parent becomes so here.
func (e *element) adoptXML(child *element) {
	take := func(from, to string) {
		if value, ok := child.lookup(from); ok && !e.has(to) {
			e.set(to, value)
		}
	}
	switch child.name {
	case "properties", "animation":
		e.children = append(e.children, child.children...)
	case "data":
		take("encoding", "encoding")
		take("compression", "compression")
		e.content, e.children = child.content, append(e.children, child.children...)
	case "image":
		child.set("source", "") // an embedded picture has none
		take("source", "image")
		take("trans", "transparentcolor")
	case "polygon", "polyline":
		take("points", child.name)
	case "ellipse", "point":
		child.set("is", "true")
		take("is", child.name)
	default:
		e.children = append(e.children, child)
	}
}
