// Package learn says what a learner is, and holds the parts that learners are made of.
//
// A [Method] describes a learner to configs and to the trainer, which makes the
// [Learner] from a [Setup]. One with networks embeds a [Base], or a [ReplayBase]
// if it learns from a replay memory.
package learn

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
)

// Method is one trainer_type.
type Method struct {
	Name string
	// Defaults returns new hyperparameters, each at its default.
	Defaults func() Hyperparameters
	Supports Support
	// Linker makes steps of the rows that are collected. With nil, each agent's step is its own.
	Linker collect.Linker
}

// Support lists the parts of a config that only some methods can honour.
type Support struct {
	// Memory is an LSTM, Signals are curiosity, RND and GAIL, and Cloning is behavioural cloning.
	Memory, Signals, Cloning bool
	// Replay says that they come by way of a ReplayBase, where all rewards have one gamma and cloning has no epochs.
	Replay bool
}

// Hyperparameters are those of one method.
type Hyperparameters interface {
	// Table ties them to their keys, in the order in which they are written.
	Table() []settings.Setting
	Needs() Needs
	// New returns a learner that knows nothing yet, or says why the method does not suit the behaviour.
	New(Setup) (Learner, error)
}

// Needs is what the trainer must know before a learner exists, to choose the
// number of copies and to refuse a run that cannot fit in memory.
type Needs struct {
	// RolloutSteps is how many new steps an update takes.
	RolloutSteps int
	// ReplaySteps is the capacity of the replay memory, if there is one.
	ReplaySteps int
	// Networks counts those of the size that Setup.Network gives, which train on minibatches of BatchSize.
	Networks, BatchSize int
}

// Setup is all that a learner is told, besides its hyperparameters.
type Setup struct {
	Behavior    string
	Layout      *agents.Layout
	Seed        uint64
	Pool        *parallel.Pool
	Network     Architecture
	TimeHorizon int
	// Gamma and Strength are those of the game's own reward, and Signals are the other rewards.
	Gamma, Strength float64
	Signals         []Signal
	// Cloning is nil without behavioural cloning.
	Cloning func(*Base, CloningDefaults) (Cloner, error)
}

// Architecture is a network_settings block, applied to a layout.
type Architecture struct {
	// Body has no outputs.
	Body                     nn.Spec
	Normalize, Deterministic bool
	// SequenceLength is 1 without memory.
	SequenceLength int
}

// Spec returns the body with a head of so many outputs.
func (a Architecture) Spec(outputs int) nn.Spec {
	spec := a.Body
	spec.Inputs = slices.Clone(spec.Inputs)
	spec.Outputs = outputs
	return spec
}

// Vector describes an input of plain numbers.
func Vector(size int) nn.Input { return nn.Input{Kind: nn.Vector, Shape: []int{size}} }

// Learner improves one behaviour's brain.
type Learner interface {
	// Brain returns the brain that plays and is updated in place.
	Brain() brains.Brain
	// Update learns from the rollouts, when the given share of the run is done.
	Update(rollouts []*collect.Rollout, progress float64, stats Stats) error
	// Updates counts the optimiser's steps.
	Updates() int64
	// State shares memory with the learner until the next Update.
	State() State
	Restore(State) error
}

// State is all that a learner needs to go on exactly. Checkpoints know its fields by their names.
type State struct {
	Rand        geom.Rand
	Networks    []NetworkState
	Normalizers []policy.Normalizer
	Rewards     RewardScale
	// Braking is the share that max_kl takes off the learning rate.
	Braking float64
	// Tables holds whatever other numbers the learner keeps, in an order of its choosing.
	Tables [][]float64
	Replay *replay.State
	// Cloning and Signals are those of the parts of a Stage that have an optimiser of their own, or nil.
	Cloning, Signals *State
}

// NetworkState is a network's weights and its optimiser's moments.
type NetworkState struct {
	Params, M, V []float32
	// Bases are SOAP's.
	Bases []float32
	Steps int64
}
