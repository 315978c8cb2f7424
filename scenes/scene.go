// Package scenes holds the contract between a game and the engine. This is a whole game:
//
//	type walk struct {
//		walker *agents.Agent
//		x      float64
//	}
//
//	func (g *walk) Reset(*scenes.World) { g.x = 0 }
//
//	func (g *walk) Tick(w *scenes.World) {
//		g.x += g.walker.Axis(0)
//		if g.x >= 3 {
//			g.walker.AddReward(1)
//			w.End()
//		}
//	}
//
//	var Definition = &scenes.Definition{Name: "walk", New: func(w *scenes.World) scenes.Scene {
//		g := &walk{}
//		behavior := &agents.Behavior{Name: "Walker", Axes: []agents.Axis{{Name: "step"}}}
//		g.walker = w.AddAgent(behavior, 0, sensors.Values("x", &g.x))
//		return g
//	}}
//
// A game implements [Scene] and describes itself in a [Definition]. A [World]
// steps one copy of it; training, evaluation, the window and the browser all
// step the same World.
//
// A round is one or more episodes, and is a function of its seed, its
// parameters and the actions taken. So a scene takes chance from World.Rand and
// time from ticks, and uses no globals, clock or map order. In return it gets
// replays and exact resume without any code to save its state.
package scenes

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/suggest"
)

// Scene is one copy of a game. Its third method, Draw, is that of a [Drawer].
type Scene interface {
	// Reset starts a round. It must set all state that the round depends on.
	Reset(w *World)
	// Tick advances the game by one fixed step: it reads the agents' actions,
	// gives rewards, and ends the episode when the rules say so.
	Tick(w *World)
}

// Drawer is a Scene that shows itself, as all do but those inside a game that has its own drawing.
type Drawer interface {
	// Draw shows the game, the fraction between of the way from the tick before
	// to this one. It must change nothing, and is never called in training.
	Draw(c *canvas.Canvas, between float64)
}

// Continuer is a Scene whose rounds have several episodes, as a match has points.
type Continuer interface {
	// Continue starts each episode of a round after the first.
	Continue(w *World)
}

// Definition describes a game. Only Name and New are needed.
type Definition struct {
	// Name is what users type.
	Name string
	// About is one line for lists and menus.
	About string
	// Guide is what the window tells people about the scene.
	Guide Guide
	// New builds one copy: it adds the agents, bodies, timers and stats to w.
	New func(w *World) Scene

	// TicksPerSecond is the game's fixed rate; 50 if zero.
	TicksPerSecond float64
	// MaxTicks is the length at which an episode times out; 5000 if zero.
	MaxTicks int
	// Episodes is the number of episodes in a round; 1 if zero. More need a Continuer.
	Episodes int
	// Params are the numbers that a config or a curriculum may set.
	Params []Param

	// Rival is the player that a contest is evaluated against; "random" if empty.
	Rival string
	// SwapsSides promises that the scene itself gives each team either side at
	// random. A learner then always plays the first team, and otherwise all in turn.
	SwapsSides bool

	// Files holds presets/NAME.yaml and models/NAME.safetensors. It may be nil.
	Files fs.FS
	// DefaultPreset is the one that a run takes unless it names another. If empty, it is ppo, or auto where there is none.
	DefaultPreset string
	// LoadLevel, if the scene has levels, makes the scene for a level's text.
	// The name is for messages. The text is UTF-8 with plain line ends, however
	// the file was saved. [ReadLevel] reads levels in YAML or JSON.
	LoadLevel func(name string, text []byte) (*Definition, error)
	// LoadLevelFiles is LoadLevel for a level that is no text, or that names other
	// files, as a Tiled map does. All that it reads goes into replays and checkpoints.
	LoadLevelFiles func(files fs.FS, name string) (*Definition, error)
	// LevelTypes are the endings of the files that are levels, in a folder that also holds
	// others. If empty, they are .yaml, .yml, .json, .txt, .tmx and .tmj.
	LevelTypes []string
	// Level is the user's level that WithLevel loaded, or all of several, as one text.
	Level string

	// Connect, in place of New, reaches a game that is no Scene, such as one in
	// another process. It can be trained and evaluated, but has no World.
	Connect func(arguments map[string]string) (*env.Env, error)
	// Arguments are given to Connect. Each is JSON, under a key such as "env.gravity".
	Arguments map[string]string

	levels    []*Definition // of which each round plays one; nil if there is just New
	original  *Definition   // the one that WithLevel was called on
	levelName string        // the name that WithLevel was given
	changed   []string      // the parameters to which With gave another default
}

// Param is a number that is set from outside the scene, and read with World.Param.
// One that New reads must be Fixed.
type Param = env.Param

// Switch is the Choices of a parameter that is off or on.
var Switch = []string{"false", "true"}

// Find returns the scene of the given name, in any letter case.
func Find(all []*Definition, name string) (*Definition, error) {
	var names []string
	for _, d := range all {
		if strings.EqualFold(d.Name, name) {
			return d, nil
		}
		names = append(names, d.Name)
	}
	return nil, suggest.Unknown("scene", name, names)
}

// ParamIndex returns the place of the named parameter in Params.
func (d *Definition) ParamIndex(name string) (int, error) {
	for i := range d.Params {
		if d.Params[i].Name == name {
			return i, nil
		}
	}
	var names []string
	for _, p := range d.Params {
		names = append(names, p.Name)
	}
	return 0, suggest.Unknown("parameter of "+d.Name, name, names)
}

// With returns the scene with other defaults for those of its parameters that values names.
func (d *Definition) With(values map[string]float64) *Definition {
	changed := *d
	changed.Params = slices.Clone(d.Params)
	for i, p := range d.Params {
		if value, ok := values[p.Name]; ok && p.Clamp(value) != p.Default {
			changed.Params[i].Default = p.Clamp(value)
			changed.changed = append(slices.Clip(changed.changed), p.Name)
		}
	}
	return &changed
}

// FixedParams returns the value of each Fixed parameter.
func (d *Definition) FixedParams() map[string]float64 {
	values := map[string]float64{}
	for _, p := range d.Params {
		if p.Fixed {
			values[p.Name] = p.Default
		}
	}
	return values
}
