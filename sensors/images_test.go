package sensors_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
	"github.com/gymkhana/gymkhana/sensors"
)

func output(s sensors.Sensor) []float32 {
	dst := make([]float32, s.Spec().Size())
	s.Observe(dst)
	return dst
}

func ExampleCamera() {
	camera := &sensors.Camera{Width: 2, Height: 1, Draw: func(c *canvas.Canvas) {
		c.Camera(geom.R(-10, 0, 10, 10))
		c.Rect(geom.R(0, 0, 10, 10), canvas.RGB(255, 0, 51))
	}}
	fmt.Println(camera.Spec(), output(camera))
	// Output: camera [3 1 2] as image [0 1 0 0 0 0.2]
}

func ExampleEntities() {
	enemies := []geom.Vec{{X: 1, Y: 2}, {X: 3, Y: 4}, {X: 5, Y: 6}}
	list := &sensors.Entities{Max: 2, Columns: 2, Fill: func(t *sensors.Table) {
		for _, enemy := range enemies {
			row := t.Add()
			row[0], row[1] = float32(enemy.X), float32(enemy.Y)
		}
	}}
	fmt.Println(output(list))
	enemies = enemies[2:]
	fmt.Println(output(list))
	// Output:
	// [1 2 3 4]
	// [5 6 0 0]
}

func TestEveryByteSurvivesUnpackAndPack(t *testing.T) {
	pixels := make([]byte, 259)
	for i := range pixels {
		pixels[i] = byte(i)
	}
	values, back := make([]float32, len(pixels)), make([]byte, len(pixels))
	sensors.Unpack(values, pixels)
	sensors.Pack(back, values)
	if !slices.Equal(back, pixels) || values[255] != 1 {
		t.Errorf("got %v", back)
	}
}

func TestACameraKeepsNothingOfItsLastPicture(t *testing.T) {
	for _, gray := range []bool{false, true} {
		color := canvas.White
		camera := &sensors.Camera{Gray: gray, Draw: func(c *canvas.Canvas) { c.Clear(color) }}
		lit := slices.Min(output(camera))
		color = canvas.Transparent
		dark := slices.Max(output(camera))
		if lit != 1 || dark != 0 {
			t.Errorf("gray %t: white gives %g, and then nothing gives %g", gray, lit, dark)
		}
	}
}

func TestStoredSpecs(t *testing.T) {
	for want, s := range map[string]sensors.Sensor{
		`{"name":"v x2","shape":[6]}`:                                      sensors.Stack(2, sensors.Vector("v", 3, nil)),
		`{"name":"camera x4","shape":[4,84,84],"kind":"image","frames":4}`: sensors.Stack(4, &sensors.Camera{Gray: true}),
		`{"name":"entities","shape":[3,2],"kind":"entities"}`:              &sensors.Entities{Max: 3, Columns: 2},
		`{"name":"entities x2","shape":[6,2]}`:                             sensors.Stack(2, &sensors.Entities{Max: 3, Columns: 2}),
	} {
		got, _ := json.Marshal(s.Spec())
		if string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAGridAgreesWithAskingEachCell(t *testing.T) {
	const cells, size = 9, 1.5
	r, tags, marked := geom.Rand(1), []string{"food", "wall"}, 0
	place := func() geom.Vec { return geom.V(r.Range(-10, 10), r.Range(-10, 10)) }
	for try := range 50 {
		space := physics.NewSpace()
		body := space.AddBody(1, 1)
		body.AddCircle(1, geom.Vec{}).Tag = "food"
		body.SetPosition(place().Scale(0.3))
		body.SetAngle(r.Range(0, 7))
		for range 4 {
			space.Ground.AddCircle(r.Range(0.1, 2), place()).Tag = "food"
			space.Ground.AddSegment(place(), place(), 0.1).Tag = "wall"
			space.Ground.AddCircle(2, place()).Tag = "other"
		}
		grid, want := &sensors.Grid{Body: body, Tags: tags, Cells: cells, CellSize: size, Turns: try%2 == 0}, make([]float32, 2*cells*cells)
		for i := range cells * cells {
			offset := geom.V(float64(i%cells-cells/2), float64(i/cells-cells/2)).Scale(size)
			if grid.Turns {
				offset = offset.Rotate(body.Heading())
			}
			nearest, tag := math.Inf(1), ""
			for _, shape := range space.Ground.Shapes() {
				d := shape.Nearest(body.Position().Add(offset)).Distance
				if d < nearest && shape.Tag != "other" {
					nearest, tag = d, shape.Tag
				}
			}
			if nearest < size/2 {
				want[slices.Index(tags, tag)*cells*cells+i] = 1
				marked++
			}
		}
		got := output(grid)
		if !slices.Equal(got, want) {
			t.Fatalf("try %d:\ngot  %v\nwant %v", try, got, want)
		}
	}
	if marked < 500 {
		t.Errorf("only %d cells held anything", marked)
	}
}
