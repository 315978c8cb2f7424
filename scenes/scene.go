// Package scenes holds the contract between a game and the engine.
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
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/internal/textfile"
)

// Scene is one copy of a game.
type Scene interface {
	// Reset starts a round. It must set all state that the round depends on.
	Reset(w *World)
	// Tick advances the game by one fixed step: it reads the agents' actions,
	// gives rewards, and ends the episode when the rules say so.
	Tick(w *World)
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

	// Files holds presets/NAME.yaml, of which ppo.yaml is the default, and
	// models/NAME.safetensors. It may be nil.
	Files fs.FS
	// LoadLevel, if the scene has levels, makes the scene for a level's text.
	// The name is for messages. The text is UTF-8 with plain line ends, however
	// the file was saved. [ReadLevel] reads levels in YAML or JSON.
	LoadLevel func(name string, text []byte) (*Definition, error)
	// Level is the text of the user's level that WithLevel loaded.
	Level string
}

// Param is a number that is set from outside the scene, and read with World.Param.
type Param struct {
	Name, About string
	Default     float64
	// Min and Max bound the value, unless both are zero.
	Min, Max float64
	// Choices names the values 0, 1, 2 and so on, and allows no others.
	Choices []string
	// Whole allows only whole numbers.
	Whole bool
	// Fixed parameters are read in New, where they may change the agents and
	// their sensors. They stay the same for a whole run, and a model stores them.
	Fixed bool
}

// Switch is the Choices of a parameter that is off or on.
var Switch = []string{"false", "true"}

// Range returns the least and the greatest value allowed.
func (p Param) Range() (low, high float64) {
	switch {
	case p.Choices != nil:
		return 0, float64(len(p.Choices) - 1)
	case p.Min == 0 && p.Max == 0:
		return -math.MaxFloat64, math.MaxFloat64
	}
	return p.Min, p.Max
}

// Clamp returns the allowed value nearest to value.
func (p Param) Clamp(value float64) float64 {
	if p.Whole || p.Choices != nil {
		value = math.Round(value)
	}
	low, high := p.Range()
	return min(max(value, low), high)
}

// Format returns a value as users write it.
func (p Param) Format(value float64) string {
	if p.Choices != nil {
		return p.Choices[int(p.Clamp(value))]
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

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
		if value, ok := values[p.Name]; ok {
			changed.Params[i].Default = p.Clamp(value)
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

// WithLevel returns the scene for a user's level. It keeps d's name and files.
func (d *Definition) WithLevel(name string, text []byte) (*Definition, error) {
	if d.LoadLevel == nil {
		return nil, fmt.Errorf("%s has no levels", d.Name)
	}
	decoded, err := textfile.Decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	loaded, err := d.LoadLevel(name, []byte(decoded))
	if err != nil {
		return nil, err
	}
	loaded.Name, loaded.Files, loaded.Level = d.Name, d.Files, decoded
	loaded.Guide = d.Guide
	return loaded, nil
}
