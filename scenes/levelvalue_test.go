package scenes_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

func ExampleReadLevel() {
	level := scenes.ReadLevel("track.yaml", []byte(`
Laps: 3
night: yes
surface: mud
gates:
  - {at: [0, 5], width: 2}
  - {at: [40, 5], widht: 2}
  - {width: 1}
`))
	fmt.Println(level.Get("name").Text("unnamed"), level.Get("laps").Int(1, 1, 99), level.Get("night").Bool(false))
	fmt.Println(level.Get("surface").Choice("road", "ice"))
	for _, gate := range level.Get("gates").Required().List(2, 100) {
		fmt.Println(gate.Get("at").Required().Point(geom.Vec{}, 20), gate.Get("width").Number(1.5, 0.5, 10))
	}
	fmt.Println(level.Err())
	// Output:
	// unnamed 3 true
	// road
	// {0 5} 2
	// {0 5} 1.5
	// {0 0} 1
	// track.yaml:4: unknown surface "mud"; valid choices: road, ice
	// track.yaml:7: at must be from -20 to 20, not 40
	// track.yaml:7: unknown key "widht"; did you mean "width"? Valid choices: at, width
	// track.yaml:8: "at" is missing
}
