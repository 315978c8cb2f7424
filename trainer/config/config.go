// Package config reads training settings in the YAML formats of Unity's
// ML-Agents, current and legacy, and fills their gaps from ML-Agents' defaults.
// It touches no files. docs/reference/config.md lists every key.
//
// [Load] parses each source into a tree that remembers file and line, rewrites
// legacy trees into the current shape, lays the overrides on top, and reads the
// result through tables of settings. The same tables write [Config.YAML].
package config

// Config is a run's settings, with every default filled in.
type Config struct {
	// Behaviors holds each behaviour's settings. After a Load with a scene it
	// has exactly that scene's behaviours.
	Behaviors map[string]Behavior
	// Default serves behaviours that have no entry. It is nil after a Load with a scene.
	Default *Behavior
	// Parameters are the scene parameters that the run sets, sorted by name.
	Parameters []Parameter
	Checkpoint Checkpoint
	// Seed is env_settings.seed, or -1 when it is unset.
	Seed int64
	Run  Run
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
	Copies     int    // worlds stepped side by side
	Opponent   string // the frozen player that fills the other team
	Evaluation Evaluation
}

// Evaluation says how a run measures its model. The trainer chooses what is left zero.
type Evaluation struct {
	Interval int64 // steps between evaluations
	Episodes int
	Opponent string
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
}

// Hyperparameters steer the update. Those that the trainer type lacks are zero.
type Hyperparameters struct {
	BatchSize, BufferSize, NumEpoch                     int
	LearningRate, Beta, Epsilon, Lambd                  float64
	LearningRateSchedule, BetaSchedule, EpsilonSchedule Schedule
	SharedCritic                                        bool

	// Of the methods that learn from whole episodes.
	EpisodesPerUpdate int
	EliteFraction     float64
	Forgetting        float64

	// Of the methods that learn action values.
	Exploration Exploration

	// Of the methods with a replay memory, whose capacity is BufferSize.
	BufferInitSteps int64
	StepsPerUpdate  float64

	// Of SAC.
	Tau, InitEntcoef float64

	// Of DQN. TargetUpdateInterval is in updates.
	TargetUpdateInterval                int64
	NStep                               int
	Double, Dueling, Noisy, Prioritized bool
	PriorityAlpha, PriorityBeta         float64
}

// Exploration is the chance of a random action, which goes from Initial to Final over Steps.
type Exploration struct {
	Initial, Final float64
	Steps          int64
}

// At returns the chance after a number of steps.
func (e Exploration) At(steps int64) float64 {
	return Linear.At(e.Initial, e.Final, float64(steps)/float64(e.Steps))
}

// Network is a network_settings block.
type Network struct {
	Normalize              bool
	HiddenUnits, NumLayers int
	Activation             string // swish, relu or tanh
	VisEncodeType          string // simple or nature_cnn
	Deterministic          bool
	Memory                 *Memory // nil without an LSTM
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

// Schedule is how a hyperparameter changes over a run.
type Schedule string

// The schedules.
const (
	Linear   Schedule = "linear"
	Constant Schedule = "constant"
)

// At returns the value when the share progress of the run is done. A linear
// schedule goes from start to end and stays there; any other stays at start.
func (s Schedule) At(start, end, progress float64) float64 {
	if s != Linear {
		return start
	}
	return float64((start-end)*(1-min(max(progress, 0), 1))) + end
}

// Parameter is a scene parameter and its curriculum. A plain value or sampler is one lesson.
type Parameter struct {
	Name    string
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
	// Sets are overrides of the form KEY=VALUE. KEY is a behaviour's key path,
	// applied to every behaviour unless it starts with one's name; a path under
	// run; or a scene parameter, whose curriculum it replaces.
	Sets []string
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
	Name      string
	Behaviors []string
	Params    []Param
}

// Param describes a parameter of a scene.
type Param struct {
	Name string
	// Min and Max bound the value, unless both are 0 or there are Choices.
	Min, Max float64
	// Choices name the values 0, 1 and so on. A switch has "false" and "true".
	Choices []string
	Whole   bool // only whole numbers are allowed
	Fixed   bool // only a constant is allowed: no sampler, no curriculum
}
