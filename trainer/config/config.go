// Package config reads training settings in the YAML formats of Unity's
// ML-Agents, current and legacy, and fills their gaps from ML-Agents' defaults.
// It touches no files. docs/reference/config.md lists every key.
//
//	file := config.File{Name: "runner.yaml", Data: data}
//	c, err := config.Load(config.Sources{
//		Config: file,
//		Sets:   []string{"hyperparameters.beta=0.01"},
//		EditBehavior: func(name string, b *config.Behavior) { b.MaxSteps = 2_000_000 },
//	})
//	if err != nil {
//		log.Fatal(err) // every mistake, with its file and line
//	}
//	os.Stdout.Write(c.YAML())
//
// [Load] parses each source into a tree that remembers file and line, rewrites
// legacy trees into the current shape, lays the overrides on top, and reads the
// result through tables of settings. The same tables write [Config.YAML].
package config

import (
	"maps"

	"github.com/gymkhana/gymkhana/env"
)

// Config is a run's settings, with every default filled in.
type Config struct {
	// Behaviors holds each behaviour's settings. After a Load with a scene it
	// has exactly that scene's behaviours.
	Behaviors map[string]Behavior
	// Default serves behaviours that have no entry. It is nil after a Load with a scene.
	Default *Behavior
	// Parameters are the scene parameters that the run sets, sorted by name.
	Parameters []Parameter
	// Arguments are the blocks env and agents, which are for a Python environment. Each is JSON, under a key such as "env.gravity".
	Arguments  map[string]string
	Checkpoint Checkpoint
	// Seed is env_settings.seed, or -1 when it is unset.
	Seed int64
	// Level is env_settings.level: the path of a level's file, from the config's folder. Package run reads it.
	Level string
	Run   Run
	// Notices tell the user of settings that have no effect or a surprising one.
	Notices []string
}

// Checkpoint is the checkpoint_settings block. Empty strings are unset.
type Checkpoint struct {
	RunID, ResultsDir, InitializeFrom string
	Resume, Force                     bool
}

// Run is the run block, which ML-Agents lacks. The trainer chooses what is left zero.
type Run struct {
	Copies   int    // worlds stepped side by side
	Opponent string // the frozen player that fills the other team
	Team     string // the team that learns against Opponent: its number, or the name of one of its behaviours
	// Patience, unless zero, ends the run once it has not improved for that many
	// steps, and for as long as it took to improve. max_steps is then only a limit.
	Patience   int64
	Evaluation Evaluation
}

// Evaluation says how a run measures its model. The trainer chooses what is left zero.
type Evaluation struct {
	Interval int64 // steps between evaluations
	Episodes int
	Opponent string
	// Parameters and Level, the path of a level's file, take the place of the
	// run's own, for a test on what training never saw. No parameter is a Fixed one.
	Parameters map[string]Sampler
	Level      string
}

// Behavior is how one behaviour is trained.
type Behavior struct {
	TrainerType                               string
	MaxSteps, SummaryFreq, CheckpointInterval int64
	TimeHorizon, KeepCheckpoints              int
	InitPath                                  string
	Hyperparameters                           Hyperparameters
	Network                                   Network
	RewardSignals                             RewardSignals
	SelfPlay                                  *SelfPlay // nil without self-play
	Cloning                                   *Cloning  // nil without behavioural cloning
	// AverageWeights, unless zero, gives models the mean of the weights over about this share of the run so far.
	AverageWeights float64
}

// Network is a network_settings block.
type Network struct {
	Normalize              bool
	HiddenUnits, NumLayers int
	Activation             string // swish, relu or tanh
	VisEncodeType          string // simple, nature_cnn, resnet, match3 or fully_connected
	Deterministic          bool
	LayerNorm              bool
	Memory                 *Memory // nil without an LSTM
	// FlattenSmallGrids reads images under 20 cells a side as vectors. A behaviour's choice holds for its reward signals too.
	FlattenSmallGrids bool
}

// FlattenSmallGrids sets that option for one behaviour, and for no other config that shares c's Behaviors.
func (c *Config) FlattenSmallGrids(behavior string) {
	b, ok := c.Behaviors[behavior]
	if ok {
		b.Network.FlattenSmallGrids = true
		c.Behaviors = maps.Clone(c.Behaviors)
		c.Behaviors[behavior] = b
	}
}

// Memory sizes an LSTM, whose width is half of MemorySize.
type Memory struct {
	SequenceLength, MemorySize int
}

// RewardSignals are what a behaviour learns from. Extrinsic is never nil: where
// a file leaves it out, its Strength is 0. The others are nil when off.
type RewardSignals struct {
	Extrinsic, Curiosity, RND, GAIL *Signal
}

// Signal is one reward signal. LearningRate and Network are zero in the extrinsic one.
type Signal struct {
	Gamma, Strength, LearningRate float64
	Network                       Network
	// DemoPath and UseActions are GAIL's.
	DemoPath   string
	UseActions bool
}

// SelfPlay is the self_play block.
type SelfPlay struct {
	SaveSteps, TeamChange, SwapSteps        int64
	Window                                  int
	PlayAgainstLatestModelRatio, InitialElo float64
}

// Parameter is a scene parameter and its curriculum. A plain value or sampler is one lesson.
type Parameter struct {
	Name    string
	Fixed   bool // as in the scene's env.Param
	Lessons []Lesson
}

// Lesson is one stage of a curriculum.
type Lesson struct {
	Name     string
	Value    Sampler
	Criteria *Criteria // nil in the last lesson, and only there
}

// Criteria say when a lesson is over.
type Criteria struct {
	Behavior, Measure             string
	Threshold                     float64
	MinLessonLength               int // episodes
	SignalSmoothing, RequireReset bool
}

// The values of [Criteria.Measure].
const (
	MeasureReward   = "reward"
	MeasureProgress = "progress"
	MeasureRating   = "rating"
	MeasureWinRate  = "win_rate"
)

// Sources is everything that [Load] combines. Later fields override earlier ones.
type Sources struct {
	// Config is the trainer's file. The zero File gives the defaults.
	Config File
	// Curriculum is an optional legacy curriculum, or a file with only
	// environment_parameters. It replaces the parameters that it names.
	Curriculum File
	// Curricula are more such files, as those of a folder with one for each behaviour.
	Curricula []File
	// Pairs, of the form FILE=SCENE, give a behaviour of the scene the settings
	// of one in the file. For a scene with one behaviour, FILE alone will do.
	Pairs []string
	// Sets are overrides of the form KEY=VALUE. KEY is a behaviour's key path,
	// applied to every behaviour unless it starts with one's name; a path under
	// run; or a scene parameter, whose curriculum it replaces.
	Sets []string
	// Params set scene parameters to constants.
	Params map[string]float64
	// EditBehavior and EditRun, unless nil, change the settings that the fields
	// above give. What they leave is checked as a file is. To change the method,
	// use Config or Sets, which also bring its defaults.
	EditBehavior func(name string, b *Behavior)
	EditRun      func(r *Run)
	// Scene, unless nil, is what behaviours and parameters are checked against.
	Scene *Scene
}

// File is the contents of a file, and the name that messages give it.
type File struct {
	Name string
	Data []byte
}

// Scene is what a config must fit.
type Scene struct {
	Name   string
	Params []env.Param
	// Behaviors names the scene's behaviours, given the fixed parameters that the config sets.
	Behaviors func(fixed map[string]float64) ([]string, error)
	// Auto chooses a behaviour's settings for a file that says "preset: auto". It returns
	// them as YAML, with those of the run under the key run.
	Auto func(Wish) ([]byte, error)
}
