// Package studies runs many trials as one: grids, chains, searches, populations
// and leagues. docs/reference/studies.md describes the file.
//
// A study lives in a [store.Store] and advances in rounds. A [Runner] has the two steps
// that are all there is to running one: [Runner.Next] says which tasks are open,
// and [Runner.Work] does one. Either may be repeated, abandoned or run twice at
// once, on any machine. [Study.Run] loops over them in one process, and package
// cluster on Temporal.
package studies

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// version is that of everything a study stores.
const version = 1

// Limits on a study.
const (
	maxTrials = 10_000
	maxWidth  = 1000 // tasks in a round, well under the 2,000 that Temporal lets a workflow have open
	maxKeys   = 100  // of one block
)

// The kinds of study, by their keys in the file.
const (
	grid       = "grid"
	chain      = "chain"
	search     = "search"
	population = "population"
	league     = "league"
)

// Study is a study file that was read and checked, with every file that it names.
type Study struct {
	spec
	files map[string][]byte // the models and demonstrations, by their names in the store
	made  []byte            // the file that was made for a study that had none
}

// spec is the stored part of a Study.
type spec struct {
	Version    int
	Name, Kind string
	Seeds      []uint64
	// Recipes has one entry, but in a chain one for each stage and in a grid one for each preset.
	Recipes []recipe
	Axes    []axis
	// Players and Demos lead from all that the study's configs name into the store, so that a worker never opens a path.
	Players map[string]player
	Demos   map[string]string
	// Levels holds the text of each run.evaluation.level, by its path.
	Levels map[string]string `json:",omitempty"`
	// Builds holds the fingerprint of each recipe's scene.
	Builds []string

	// Size counts the settings of a search, or the members of a population or league.
	// Each of their runs is trained in Parts. Width is how many settings a round advances.
	Size, Parts, Width int
	// MiddleFirst starts a search in the middle of each axis.
	MiddleFirst bool `json:",omitempty"`
	// FreshSeeds is the number of new seeds on which the winning settings are trained again.
	FreshSeeds int
	// A league's Anchors are always in its pool, beside Window of its members' models.
	// Games against each measure who beats whom.
	Anchors       []string
	Window, Games int
}

// recipe is what to train and how to score it.
type recipe struct {
	Name, Scene   string
	Level, Config config.File
	Sets          []string
	Score         scoring

	// Until the study is loaded, these stand for Config and Level.
	preset string
	levels []string
	// fromPreset says that Config is no file of the user's.
	fromPreset bool
}

type scoring struct {
	Measure, Opponent string
	Episodes          int
	// Target, unless nil, ends a run whose evaluation reaches it. The fewer steps that takes, the better.
	Target *float64 `json:",omitempty"`
}

// The measures.
const (
	reward = "reward"
	wins   = "wins"
)

// player is an agents.Player whose model, if it has one, is in the store under that name.
type player struct {
	Name          string
	Script, Model string  `json:",omitempty"`
	Handicap      float64 `json:",omitempty"`
}

var (
	plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	plainID   = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}-[0-9a-f]{12}$`)
)

// ID is the study's name with a hash of all that decides its result.
func (s *Study) ID() string { return fmt.Sprintf("%s-%.6x", s.Name, sha256.Sum256(encode(s.spec))) }

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // only a number that is not finite can fail, and none is let in
	}
	return data
}

func modelName(data []byte) string { return fmt.Sprintf("models/%x.safetensors", sha256.Sum256(data)) }

// scene finds the recipe's scene by its name.
func (r *recipe) scene(finder matchup.Finder) (*scenes.Definition, error) {
	d, err := finder.Scene(r.Scene)
	if err != nil || r.Level.Name == "" {
		return d, err
	}
	return d.WithLevel(r.Level.Name, r.Level.Data)
}

func (r *recipe) sources(sets []string) config.Sources {
	return config.Sources{Config: r.Config, Sets: append(append([]string{}, r.Sets...), sets...)}
}

func (r *recipe) load(scene *scenes.Definition, sets []string) (*config.Config, error) {
	c, err := trainer.LoadConfig(scene, r.sources(sets))
	if err == nil && c.Level != "" && scene.Level == "" {
		return nil, fmt.Errorf("%s has env_settings.level; a study takes that file as its own key level", r.Config.Name)
	}
	return c, err
}

func demosOf(c *config.Config) (paths []string) {
	for _, b := range c.Behaviors {
		paths = append(paths, b.DemoPaths()...)
	}
	return paths
}

// playersOf returns the names of the players that a config uses.
func playersOf(c *config.Config) []string {
	names := []string{c.Run.Opponent, c.Run.Evaluation.Opponent, c.Checkpoint.InitializeFrom}
	for _, b := range c.Behaviors {
		names = append(names, b.InitPath)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// evaluationScene returns the scene with the level that a config is evaluated on.
func (s *spec) evaluationScene(scene *scenes.Definition, c *config.Config) (*scenes.Definition, error) {
	scene, err := scene.WithArguments(c.Arguments)
	if err != nil {
		return nil, err
	}
	path := c.Run.Evaluation.Level
	text, known := s.Levels[path]
	switch {
	case path == "":
		return scene, nil
	case !known:
		return nil, fmt.Errorf("it needs %s, of which the study has no copy", path)
	case text == "":
		return scene.WithOwnLevel(), nil
	}
	return scene.WithLevel(path, []byte(text))
}

// probe returns the options of a trainer that is set up as a trial's is, with chance in place of other players.
func (s *spec) probe(scene *scenes.Definition, c *config.Config, demos map[string][]byte) trainer.Options {
	chance := &agents.Player{Name: "random"}
	options := trainer.Options{
		Scene: scene, Config: c, Threads: 1, Rival: chance, Demos: demos,
		Initial: map[string]*agents.Model{}, EvaluationLevel: s.Levels[c.Run.Evaluation.Level],
	}
	for name := range c.Behaviors {
		options.Initial[name] = nil
	}
	if c.Run.Opponent != "" || s.Kind == league {
		options.Opponent = chance
	}
	return options
}
