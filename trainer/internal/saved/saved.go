// Package saved holds the state of a trainer, as a checkpoint stores it.
// Checkpoints know these fields by their names, so fields may be added but not renamed.
package saved

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/stats"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/curriculum"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/plateau"
	"github.com/gymkhana/gymkhana/trainer/internal/selfplay"
)

// Of describes a *trainer.Trainer. The state shares memory with it until its
// next Advance. Restore has a new one with the same options take over a state,
// which must not be shared with another. Package trainer sets both, so that
// package run can reach what is no business of a user's program.
var (
	Of      func(trainer any) State
	Restore func(trainer any, state State) error
)

// State is all that a trainer needs to go on exactly.
type State struct {
	Behaviors []Behavior
	Groups    []collect.GroupState
	// League is that of self-play, or nil.
	League     *selfplay.State
	Curriculum curriculum.State
	// Judge is the record of the evaluations.
	Judge   Evaluations
	Plateau plateau.Watch
}

// Behavior is the part of one behaviour that learns.
type Behavior struct {
	Name    string
	Layout  agents.Layout
	Steps   int64
	Learner learn.State
	// Student is what the trainer keeps about it.
	Student Progress
}

// Progress is what the trainer keeps about a behaviour.
type Progress struct {
	// Stats are the metrics since step SummarizedAt.
	Stats        learn.Stats
	SummarizedAt int64
	// Rewards holds that of each episode since then, without the group's, for a histogram.
	Rewards []float64
	// Recent is the reward of about the last 100 episodes, and Latest that of each of exactly those.
	Recent learn.Mean
	Latest []float64
	// Length is the mean number of decisions in the episodes that ended last, and Longest the most in any.
	Length  float64
	Longest int
	// Returns sums up the episodes since the last evaluation, and Lowest and Highest all of them.
	Returns         stats.Running
	Lowest, Highest float64
	// Grouped says that it has had a group reward. GroupReturn is its team's in the games that ended last, if HasGames.
	Grouped, HasGames bool
	GroupReturn       float64
	// Idle counts the decisions of others since its last step.
	Idle int64
	// Origin describes the model that it started from, if any.
	Origin string
	// Average is the running mean of the actor's weights, with average_weights.
	Average []float32
}

// Evaluations is the record of a run's evaluations.
type Evaluations struct {
	// Pending says that one is due or under way.
	Pending bool
	// Last is the score at step LastAt, and Best the highest. BestModel is from step BestAt.
	Last, Best     float64
	LastAt, BestAt int64
	// Reward is the last evaluation's mean reward, Sides its figures by team, and Decisions how many it played.
	Reward    float64
	Sides     []evaluate.Side
	Decisions int64
	// Epsilon says that brains of action values last played better with a small chance of a random action.
	Epsilon bool
	// BestModel is a model file, or nil before the first evaluation.
	BestModel []byte
}
