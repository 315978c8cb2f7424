package tilemap

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // the formats of pictures
	_ "image/jpeg"
	_ "image/png"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	_ "golang.org/x/image/bmp"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/internal/textfile"
)

// The limits of one map, with all its files. docs/reference/tiled.md states them.
const (
	mostBytes      = 128 << 20
	mostElements   = 1 << 20
	mostCells      = 1 << 24
	mostCorners    = 1 << 22 // of objects, and of the colliders of all cells
	mostPixels     = 1 << 26
	mostProperties = 256 // of one thing, and so its attributes
	longestName    = 256
	longestOutline = 1024
	longestSide    = 1 << 14 // of a picture or a tile in pixels, and of a layer in cells
	furthest       = 1 << 24 // any other number
	deepest        = 64
)

// Load reads a map in XML (.tmx) or JSON (.tmj, .json), and the tile sets, templates and pictures that it names.
// Those must be in files too. An error says in which file, and on which line, the mistake is.
func Load(files fs.FS, name string) (*Map, error) {
	return load(files, name, map[pictureKey]*canvas.Sprite{})
}

// LoadAll loads, in order of name, each map that matches a pattern such as "levels/*.tmx". They share their pictures.
func LoadAll(files fs.FS, pattern string) ([]*Map, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil || len(names) == 0 {
		return nil, fmt.Errorf("no map matches %s", pattern)
	}
	all, pictures := make([]*Map, len(names)), map[pictureKey]*canvas.Sprite{}
	for i, name := range names {
		all[i], err = load(files, name, pictures)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// reader loads one map. It keeps the first mistake, and goes on with harmless values until it can stop.
type reader struct {
	files fs.FS
	err   error
	read  map[string]bool

	documents map[string]*element
	tileSets  map[*element]*tileSet
	templates map[*element]*template
	pictures  map[pictureKey]*canvas.Sprite
	places    map[uint32]uint32 // in Map.tiles, by global ID

	bytes, elements, cells, corners, pixels int // so far
}

type pictureKey struct {
	name        string
	transparent canvas.Color
}

func load(files fs.FS, name string, pictures map[pictureKey]*canvas.Sprite) (*Map, error) {
	r := &reader{
		files: files, pictures: pictures, read: map[string]bool{}, places: map[uint32]uint32{},
		documents: map[string]*element{}, tileSets: map[*element]*tileSet{}, templates: map[*element]*template{},
	}
	root := r.document(nil, name, "map")
	if root == nil {
		return nil, r.err
	}
	m := r.readMap(root)
	if r.err != nil {
		return nil, r.err
	}
	m.Name, m.Files = root.file, slices.Sorted(maps.Keys(r.read))
	return m, nil
}

// fail records a mistake at an element, which may be nil.
func (r *reader) fail(at *element, format string, args ...any) {
	if r.err != nil {
		return
	}
	r.err = fmt.Errorf(format, args...)
	if at != nil {
		r.err = fmt.Errorf("%s:%d: %w", at.file, at.line, r.err)
	}
}

// spend adds to one of the totals, and reports whether all is still well.
func (r *reader) spend(at *element, total *int, amount, limit int, what string) bool {
	*total += amount
	if *total > limit {
		r.fail(at, "the map has more than %d %s, which is the limit", limit, what)
	}
	return r.err == nil
}

func (r *reader) newElement(name, file string, line, depth int) *element {
	e := &element{name: name, file: file, line: line}
	r.spend(e, &r.elements, 1, mostElements, "elements")
	if depth > deepest {
		r.fail(e, "it is nested more than %d deep, which is the limit", deepest)
	}
	return e
}

func (r *reader) setAttribute(e *element, name, value string) {
	if len(e.attributes) >= mostProperties {
		r.fail(e, "it has more than %d attributes, which is the limit", mostProperties)
		return
	}
	e.set(name, value)
}

// locate returns the name in r.files of a file that an element, or with nil the caller, refers to.
func (r *reader) locate(from *element, source string) string {
	name := strings.ReplaceAll(source, `\`, "/")
	absolute := strings.HasPrefix(name, "/") || strings.Contains(name, ":/")
	if from != nil {
		name = path.Join(path.Dir(from.file), name)
	}
	name = path.Clean(name)
	if absolute || !fs.ValidPath(name) {
		r.fail(from, "%s is outside the folder that the level is read from; move it there", source)
	}
	r.read[name] = true
	return name
}

func (r *reader) readFile(from *element, name string) []byte {
	if r.err != nil {
		return nil
	}
	file, err := r.files.Open(name)
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, int64(mostBytes-r.bytes+1)))
		err = errors.Join(err, file.Close())
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		r.fail(from, "cannot read %s: %w", name, err)
	}
	r.spend(from, &r.bytes, len(data), mostBytes, "bytes in its files")
	return data
}

// document returns the root of a file, which must be of some kind, or nil.
func (r *reader) document(from *element, source, kind string) *element {
	name := r.locate(from, source)
	root := r.documents[name]
	if root == nil {
		root = r.parse(name, r.readFile(from, name))
		r.documents[name] = root
	}
	if r.err == nil && root.name != kind {
		r.fail(root, "this is not a Tiled %s, but a %.40q", kind, root.name)
	}
	if r.err != nil {
		return nil
	}
	return root
}

func (r *reader) parse(name string, data []byte) *element {
	text, err := textfile.Decode(data)
	if notText, ok := errors.AsType[*textfile.Error](err); ok {
		r.fail(&element{file: name, line: notText.Line}, textfile.Remedy)
	}
	start := strings.TrimSpace(text)
	switch {
	case r.err != nil:
	case strings.HasPrefix(start, "<"):
		return r.parseXML(name, text)
	case strings.HasPrefix(start, "{"):
		return r.parseJSON(name, text)
	default:
		r.fail(&element{file: name, line: 1}, "this is neither XML nor JSON, so it is no file of Tiled's")
	}
	return nil
}

// picture returns the picture that an element names, or nil.
func (r *reader) picture(e *element) *canvas.Sprite {
	if e.text("image") == "" {
		r.fail(e, "its picture must be a file of its own")
		return nil
	}
	key := pictureKey{r.locate(e, e.text("image")), r.color(e, "transparentcolor", canvas.Transparent)}
	if r.pictures[key] != nil {
		return r.pictures[key]
	}
	data := r.readFile(e, key.name)
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if max(size.Width, size.Height) > longestSide {
		r.fail(e, "%s is %d by %d pixels; the limit is %d on a side", key.name, size.Width, size.Height, longestSide)
	}
	var picture image.Image
	if err == nil && r.spend(e, &r.pixels, size.Width*size.Height, mostPixels, "pixels in its pictures") {
		picture, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		r.fail(e, "%s is not a whole PNG, JPEG, GIF or BMP picture: %w", key.name, err)
	}
	if r.err != nil {
		return nil
	}
	if key.transparent != canvas.Transparent {
		picture = withoutColor(picture, key.transparent)
	}
	r.pictures[key] = canvas.NewSprite(picture)
	return r.pictures[key]
}

func withoutColor(picture image.Image, transparent canvas.Color) image.Image {
	pixels := image.NewNRGBA(picture.Bounds())
	draw.Draw(pixels, pixels.Rect, picture, pixels.Rect.Min, draw.Src)
	red, green, blue := transparent.Parts()
	for y := pixels.Rect.Min.Y; y < pixels.Rect.Max.Y; y++ {
		for x := pixels.Rect.Min.X; x < pixels.Rect.Max.X; x++ {
			if pixels.NRGBAAt(x, y) == (color.NRGBA{red, green, blue, 255}) {
				pixels.SetNRGBA(x, y, color.NRGBA{})
			}
		}
	}
	return pixels
}
