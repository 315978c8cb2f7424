// Package arena is the flag-capture game. Touch the flag to take it, and keep
// your rival off it for three seconds to win the point. Its scenes are levels
// of one game; docs/reference/arena.md has the rules and the level format.
//
//	func main() { cli.Main(arena.Flag, arena.Void) }
package arena

import (
	"io/fs"

	"github.com/gymkhana/gymkhana/assets"
	"github.com/gymkhana/gymkhana/scenes"
)

// The built-in arenas.
var (
	Flag   = shipped("flag", "Take the flag and keep your rival off it for three seconds")
	Solo   = shipped("flag-solo", "Find the flag, with nobody in your way")
	Void   = shipped("flag-void", "Capture the flag on a floor with no wall: fall off and you lose")
	Walls  = shipped("flag-walls", "Capture the flag, hidden in one of four rooms")
	Button = shipped("flag-button", "Capture the flag, with a tile that makes you heavy and fast")
)

// The values of the parameter countdown_reward.
const (
	countdownFree = iota
	countdownBonus
	countdownPenalty
)

func shipped(name, about string) *scenes.Definition {
	files := assets.Scene(name)
	text, err := fs.ReadFile(files, "level.yaml")
	if err != nil {
		panic(err)
	}
	d, err := load(name+"/level.yaml", text)
	if err != nil {
		panic(err)
	}
	d.Name = name
	d.About = about
	d.Guide = guides[name]
	d.Files = files
	return d
}

func load(name string, text []byte) (*scenes.Definition, error) {
	l, err := parseLevel(name, text)
	if err != nil {
		return nil, err
	}
	d := &scenes.Definition{
		New:        func(w *scenes.World) scenes.Scene { return newArena(w, l) },
		MaxTicks:   maxTicks,
		Episodes:   pointsPerRound,
		Rival:      "chaser",
		SwapsSides: true,
		LoadLevel:  load,
		Params: []scenes.Param{
			{Name: "flag_max_position", Default: reach, Max: reach, About: "how far from the centre the flag may appear, on each axis"},
			{Name: "agent_mass", Default: playerMass, Min: 0.1, Max: 1000, About: "the mass of the first team's player"},
			{Name: "countdown_reward", Choices: []string{"free", "bonus", "penalty"}, Shaping: true, About: "what holding the flag earns: nothing, 0.25 a second, or the usual step penalty"},
			{Name: "max_ticks", Default: maxTicks, Min: 1, Max: maxTicks, Whole: true, Shaping: true, About: "when a point times out; less spends training on openings, not stalemates"},
			{Name: "observe_distance", Choices: scenes.Switch, Fixed: true, About: "whether players observe their distance to the flag"},
		},
	}
	if l.hasButton {
		d.Params = append(d.Params, scenes.Param{Name: "button_effect", Default: float64(l.effect), Choices: effectNames, About: "what stepping on the tile does"})
	}
	return d, nil
}
