// Package matchup turns the names that a user types into a scene and its players,
// by the rules of train and play:
//
//	finder := matchup.Finder{Scenes: builtin.All}
//	m, err := finder.Resolve(matchup.Request{Scene: "flag", Players: []string{"results/flag", "chaser@0.3"}})
//	if err != nil {
//		log.Fatal(err)
//	}
//	result, err := evaluate.Job{Scene: m.Scene, Player: m.Players[0], Rival: m.Players[1], Episodes: 100}.Play()
package matchup

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
)

// Finder looks up names. Its zero value knows only a scene's own players, and paths.
type Finder struct {
	// Scenes are those that can be named, and whose shipped models can be, as SCENE/NAME.
	Scenes []*scenes.Definition
	// Elsewhere, unless nil, knows more scenes, as bridge.Python's Scene does. It is asked only for the user's own word.
	Elsewhere func(name string) (*scenes.Definition, bool)
	// ResultsDir, unless empty, holds runs that can be named by their ids.
	ResultsDir string
	// Given gives names a meaning that comes before any other.
	Given map[string]agents.Player
}

// Request is a scene and its players, as a user names them.
type Request struct {
	Scene string
	// Levels are as for WithLevels. Without any, they are those that the models were trained on.
	Levels  []string
	Players []string
	// Sets are parameters, each as KEY=VALUE.
	Sets []string
	// Deterministic makes models take their likeliest action.
	Deterministic bool
}

// Matchup is a scene with its level and parameters, and who plays it.
type Matchup struct {
	Scene   *scenes.Definition
	Players []agents.Player
}

// Resolve looks up all that a request names. Its errors are mistakes in the input.
func (f Finder) Resolve(r Request) (m Matchup, err error) {
	scene, err := f.Scene(r.Scene, r.Levels...)
	if err != nil {
		return m, err
	}
	for _, name := range r.Players {
		p, err := f.Player(scene, name)
		if err != nil {
			return m, err
		}
		p.Deterministic = r.Deterministic
		m.Players = append(m.Players, p)
	}
	m.Scene, err = Arrange(scene, m.Players, r.Sets)
	return m, err
}
