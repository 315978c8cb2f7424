package tilemap_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/tilemap"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var testdata = os.DirFS("testdata")

// loadText loads a map that lies beside the others.
func loadText(text string) (*tilemap.Map, error) {
	files := fstest.MapFS{"maps/m.tmx": {Data: []byte(text)}}
	for _, name := range []string{"sheet.tsx", "sheet.png", "tall.png", "coin.tx"} {
		files[name] = &fstest.MapFile{Data: must(fs.ReadFile(testdata, name))}
	}
	return tilemap.Load(files, "maps/m.tmx")
}

func mapOf(width, height int, inside string) string {
	return fmt.Sprintf(`<map width="%d" height="%d" tilewidth="4" tileheight="4">
<tileset firstgid="1" source="../sheet.tsx"/>
%s</map>`, width, height, inside)
}

func Example() {
	level, err := tilemap.Load(os.DirFS("testdata"), "maps/level.tmx")
	if err != nil {
		fmt.Println(err)
		return
	}
	space := physics.NewSpace()
	level.AddShapes(space.Ground)
	for _, coin := range level.Objects("coin") {
		fmt.Println("a coin at", coin.Center)
	}
	fmt.Println(level.Files)
	// Output:
	// a coin at {5.5 3.5}
	// [coin.tx maps/level.tmx sheet.png sheet.tsx]
}

// describe returns all that a game can learn of a map.
func describe(m *tilemap.Map) string {
	var b strings.Builder
	story, _ := m.Property("story")
	fmt.Fprintf(&b, "%v %#x %v %v %q\n", m.Bounds, m.Background, m.Number("gravity", 0), m.Number("boss.speed", 0), story)
	for _, o := range m.Layer("Things").Objects {
		fmt.Fprintf(&b, "%d %s/%s %d %.3g %.3g %.3g %d %s", o.ID, o.Name, o.Class, o.Kind, o.Center, o.Size, o.Angle, len(o.Points), o.Text)
		fmt.Fprintln(&b, o.Number("worth", 0), o.Bool("shiny", false))
	}
	for _, s := range m.AddShapes(physics.NewSpace().Ground) {
		if s.Tag != "pit" {
			fmt.Fprintln(&b, s.Tag, s.AppendVertices(nil), s.OneWay)
		}
	}
	return b.String()
}

const described = `{{0 0} {6 4}} 0x7f102030 9.5 3 "Two\nlines"
1 start/hero 2 {0.5 2} {0 0} 0 0 0 false
2 penny/coin 0 {5.5 3.5} {1 1} 0 0 5 true
3 /pit 3 {11.5 2.5} {3 3} 0 8 0 false
4 /path 4 {1 3.5} {2 1} 0 3 0 false
5 /ball 1 {-1.5 3.5} {1 1} 0 0 0 false
6 /door 0 {1.5 3} {2 1} -1.57 0 0 false
7 /sign 5 {1 3.5} {2 1} 0 0 Hello0 false
slope [{3 2} {4 2} {4 3}] {0 0}
slope [{4 2} {5 2} {4 3}] {0 0}
plank [{0 3.75} {2 3.75} {2 4} {0 4}] {0 1}
ground [{0 0} {6 0} {6 2} {0 2}] {0 0}
`

func TestEachFormGivesTheSameLevel(t *testing.T) {
	for _, name := range []string{"maps/level.tmx", "maps/level.tmj"} {
		text := string(must(fs.ReadFile(testdata, name)))
		wide := must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+strings.Replace(text, "UTF-8", "UTF-16", 1)))))
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), string(wide), strings.Replace(text, "../coin", `..\\coin`, 1)} {
			got := describe(must(loadText(saved)))
			if got != described {
				t.Errorf("%s gives\n%s", name, got)
			}
		}
	}
}

func TestEveryEncoding(t *testing.T) {
	ids := []uint32{1, 0, 0x80000002, 6}
	pack := func(compression string, open func(io.Writer) io.WriteCloser) string {
		var packed bytes.Buffer
		w := open(&packed)
		if binary.Write(w, binary.LittleEndian, ids) != nil || w.Close() != nil {
			t.Fatal("cannot pack")
		}
		return fmt.Sprintf(`<data encoding="base64" compression=%q> %s </data>`, compression, base64.StdEncoding.EncodeToString(packed.Bytes()))
	}
	for _, data := range []string{
		`<data><tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="6"/></data>`,
		"<data encoding=\"csv\">1.0, 0,\n2147483650,6</data>",
		`<data encoding="base64">AQAAAAAAAAACAACABgAAAA==</data>`,
		pack("zlib", func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }),
		pack("gzip", func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }),
		pack("zstd", func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) }),
	} {
		layer := must(loadText(mapOf(2, 2, `<layer width="2" height="2">`+data+`</layer>`))).Layers[0]
		got := ""
		for at, tile := range layer.Tiles() {
			got += fmt.Sprint(at, tile.ID, layer.TileAt(at) == tile, " ")
		}
		if got != "{0.5 1.5} 0 true {0.5 0.5} 1 true {1.5 0.5} 5 true " || layer.TileAt(geom.V(-0.1, 1)) != nil {
			t.Errorf("%s gives %s", data, got)
		}
	}
}

// A point is in one shape if its cell has a tile, and otherwise in none.
func TestMergedShapesCoverTheSolidCells(t *testing.T) {
	r := geom.Rand(1)
	for range 20 {
		cells := make([]string, 400)
		for i := range cells {
			cells[i] = []string{"0", "1", "1", "5", "6"}[r.Int(5)]
		}
		layer := must(loadText(mapOf(20, 20, `<layer width="20" height="20"><data>`+strings.Join(cells, ",")+`</data></layer>`))).Layers[0]
		space := physics.NewSpace()
		if len(layer.AddShapes(space.Ground)) > 110 {
			t.Errorf("%d shapes", len(space.Shapes()))
		}
		for range 500 {
			p := geom.V(r.Range(-1, 21), r.Range(-1, 21))
			if len(space.AppendAt(nil, p, 0, physics.Filter{})) != int(oneIf(layer.TileAt(p) != nil)) {
				t.Fatalf("the shapes and the cells disagree at %v", p)
			}
		}
	}
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func TestConcavePolygonsKeepTheirArea(t *testing.T) {
	r := geom.Rand(2)
	for range 200 {
		var corners []geom.Vec
		var points []string
		for i, n := 0, 4+r.Int(20); i < n; i++ {
			p := geom.Heading(2 * math.Pi * float64(i) / float64(n)).Scale(r.Range(10, 90))
			p = geom.V(math.Round(p.X), math.Round(p.Y))
			corners, points = append(corners, p.Scale(0.25)), append(points, fmt.Sprintf("%g,%g", p.X, p.Y))
		}
		if r.Int(2) == 0 {
			slices.Reverse(points)
		}
		m := must(loadText(mapOf(1, 1, `<objectgroup><object id="1"><polygon points="`+strings.Join(points, " ")+`"/></object></objectgroup>`)))
		got := 0.0
		for _, shape := range m.Object(1).AddShapes(physics.NewSpace().Ground) {
			got += areaOf(shape.AppendVertices(nil))
		}
		if math.Abs(got-areaOf(corners)) > 1e-6 {
			t.Fatalf("%v: the pieces cover %v of %v", points, got, areaOf(corners))
		}
	}
}

func areaOf(corners []geom.Vec) (area float64) {
	for i, p := range corners {
		area += p.Cross(corners[(i+1)%len(corners)]) / 2
	}
	return area
}

func TestDrawingTakesOnlyWhatIsInView(t *testing.T) {
	m := must(loadText(mapOf(300, 300, `<layer width="300" height="300" parallaxx="0.5"><data>`+strings.Repeat("4,", 90000)+`</data></layer>`)))
	var c canvas.Canvas
	draw := func() {
		c.Begin(40, 40)
		c.Camera(geom.R(400.25, 100.25, 410.25, 110.25)) // beyond the map, but for the parallax
		m.Draw(&c, 0.15)
	}
	draw()
	frames := m.Layers[0].TileAt(geom.V(1, 1)).Animation.Frames
	if len(c.Shapes()) != 11*11 || c.Shapes()[0].Sprite != frames[1] || testing.AllocsPerRun(2, draw) > 0 {
		t.Errorf("%d shapes, the wrong frame, or allocations", len(c.Shapes()))
	}
}

func TestMistakesAreNamed(t *testing.T) {
	layer := func(data string) string { return mapOf(2, 1, `<layer name="a" width="2" height="1">`+data+`</layer>`) }
	object := func(text string) string { return mapOf(2, 1, "<objectgroup>\n"+text+"</objectgroup>") }
	for text, want := range map[string]string{
		"":                                 "maps/m.tmx:1: this is neither XML nor JSON",
		"<map>\n<layer></map>":             "m.tmx:2: this is not well-formed XML",
		"{\n\"type\": \"map\",\n\"a\" 1}":  "m.tmx:3: this is not well-formed JSON",
		`{"layers": [`:                     "it ends too soon",
		"<tileset/>":                       "not a Tiled map",
		`<map orientation="isometric"/>`:   "the map is isometric; only orthogonal",
		`<map tilewidth="0"/>`:             `tilewidth is "0"; it must be a whole number from 1`,
		"<map>\n\xe9</map>":                "m.tmx:2: this line is not UTF-8",
		strings.Repeat("<group>", 100):     "nested more than 64 deep",
		`{"a":` + strings.Repeat("[", 1e5): "nested more than 64 deep",

		layer("<data>1</data>"):                                                                     `m.tmx:3: layer "a": it has 1 cells, but its width and height make 2`,
		layer("<data>1,1,1</data>"):                                                                 "more than the 2 cells",
		layer("<data>1,x</data>"):                                                                   `cell 2 is "x"`,
		layer("<data>1,7</data>"):                                                                   "tile 7, which none of the tile sets has",
		layer(`<data encoding="base64" compression="lz4">AA==</data>`):                              "must be zlib, gzip or zstd",
		layer(`<data encoding="base64" compression="zlib">AA==</data>`):                             "cannot be unpacked",
		mapOf(1, 1, `<layer width="9999" height="9999"><data>1</data></layer>`):                     "more than 16777216 cells",
		mapOf(1, 1, `<tileset source="gone.tsx"/>`):                                                 "m.tmx:3: cannot read maps/gone.tsx",
		mapOf(1, 1, `<tileset source="../../x.tsx"/>`):                                              "../../x.tsx is outside the folder",
		mapOf(1, 1, `<tileset source="C:/art/x.tsx"/>`):                                             "is outside the folder",
		mapOf(1, 1, `<imagelayer><image source="../coin.tx"/></imagelayer>`):                        "coin.tx is not a whole PNG",
		object(`<object x="NaN"/>`):                                                                 `m.tmx:4: x is "NaN"`,
		object(`<object template="m.tmx"/>`):                                                        "not a Tiled template",
		object(`<object><polygon points="0,0 1;2"/></object>`):                                      `"1;2" is not a point`,
		object(`<object><properties><property name="Friction" value="0,5"/></properties></object>`): `Friction is "0,5"`,
	} {
		_, err := loadText(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, name := range must(fs.Glob(testdata, "maps/*")) {
		f.Add(string(must(fs.ReadFile(testdata, name))))
	}
	tiles := string(must(fs.ReadFile(testdata, "sheet.tsx")))
	tiles = strings.ReplaceAll(tiles[strings.Index(tiles, "<tileset"):], "sheet.png", "../sheet.png")
	f.Add(`<map width="2" height="2" tilewidth="4" tileheight="4">` + tiles + `<layer width="2" height="2"><data>1,2,3,4</data></layer></map>`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := loadText(text)
		if err != nil {
			if !strings.Contains(err.Error(), ":") {
				t.Errorf("the error has no place: %v", err)
			}
			return
		}
		space := physics.NewSpace()
		for _, l := range m.Layers {
			l.AddShapes(space.Ground)
		}
		var c canvas.Canvas
		c.Begin(16, 16)
		c.Camera(m.Bounds)
		m.Draw(&c, 0.5)
		c.Paint(image.NewRGBA(image.Rect(0, 0, 16, 16)))
	})
}

func BenchmarkLoad(b *testing.B) {
	for _, side := range []int{100, 1000} {
		text := mapOf(side, side, fmt.Sprintf(`<layer width="%d" height="%[1]d"><data>%s</data></layer>`, side, strings.Repeat("1,1,1,0,5,", side*side/5)))
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(loadText(text)).Layers[0].AddShapes(physics.NewSpace().Ground)
			}
		})
	}
}
