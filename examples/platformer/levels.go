package platformer

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/tilemap"
)

//go:generate go run ./maker

//go:embed art levels models sounds
var files embed.FS

// Definition is the scene "platformer". Each round plays one of the maps in levels.
var Definition = builtIn()

func builtIn() *scenes.Definition {
	var levels []*scenes.Definition
	for _, level := range must(tilemap.LoadAll(files, "levels/*.tmx")) {
		levels = append(levels, define(level))
	}
	return must(scenes.Levels(levels...))
}

func define(level *tilemap.Map) *scenes.Definition {
	return &scenes.Definition{
		Name:  "platformer",
		About: "Run to the flag, over pits, lifts, spikes and slimes",
		Guide: scenes.Guide{
			Title: "Acorn Run",
			HowTo: "Reach the flag, and gather coins on the way. Jump on slimes, and keep off spikes.",
			Music: "sounds/music.wav",
		},
		MaxTicks:       2000,
		Files:          files,
		New:            func(w *scenes.World) scenes.Scene { return build(w, level) },
		LoadLevelFiles: loadLevel,
	}
}

// loadLevel reads a map that was given to --level.
func loadLevel(files fs.FS, name string) (*scenes.Definition, error) {
	level, err := tilemap.Load(files, name)
	if err != nil {
		return nil, err
	}
	if len(level.Objects("start")) != 1 {
		return nil, fmt.Errorf("%s needs one object of the class start", name)
	}
	return define(level), nil
}

// must is for the embedded files, which the tests have read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
