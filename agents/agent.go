// Package agents holds what decides in a game, and the model file that stores it.
//
// A game with its own loop needs only a model:
//
//	model, err := agents.LoadModel("results/catch/best.safetensors")
//	if err != nil {
//		log.Fatal(err)
//	}
//	actor := model.Brains[0].NewActor(1)
//	action := actor.Act([]float32{0, 0.5, 2})
//
// A scene declares a [Behavior] and holds an [Agent] of it. It reads the
// agent's action and gives it rewards, and never knows which [Player] chose the
// action: a person, a [Script], chance or a [Model], which holds the [Brain] of
// each behaviour of one run.
package agents

import (
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/ledger"
)

// Agent is one decision maker in a scene. Make one with scenes.World.AddAgent.
type Agent struct {
	Behavior *Behavior
	// Team is the agent's side, counted from 0. Teammates share group rewards and results.
	Team int
	// Scripts are hand-written players for this agent, by name.
	Scripts map[string]Script
	// Allowed masks discrete actions; nil allows all. It is asked at each
	// decision, and must allow at least one action of each branch.
	Allowed func(branch, action int) bool

	ledger ledger.Ledger
}

func init() {
	ledger.Of = func(agent any) *ledger.Ledger { return &agent.(*Agent).ledger }
}

// Ending says how an episode ended.
type Ending uint8

// A learner expects nothing more after a terminated episode, but values the
// last observation of one that timed out as if play went on.
const (
	NotEnded Ending = iota
	Terminated
	TimedOut
)

// Script is a hand-written player. It sets d.Action, which starts as zeros.
type Script func(d Decision)

// Decision is what a Script works with.
type Decision struct {
	Observation []float32
	// Memory holds ScriptMemory numbers that last from one decision to the next,
	// and are zero when an episode begins. A script keeps its state nowhere else.
	Memory []float32
	Action []float32
	// Forbidden is the mask, with an entry for each action of each branch.
	Forbidden []bool
	// Rand is the script's source of chance. World.Rand is the scene's alone, or replays would break.
	Rand *geom.Rand
}

// ScriptMemory is the length of a Decision's Memory.
const ScriptMemory = 8

// Action returns the index of the action chosen in the first branch.
func (a *Agent) Action() int { return int(a.ledger.Action[0]) }

// Choice returns the index of the action chosen in the given branch.
func (a *Agent) Choice(branch int) int { return int(a.ledger.Action[branch]) }

// Axis returns the value of a continuous action, from -1 to 1.
func (a *Agent) Axis(i int) float64 { return float64(a.ledger.Action[len(a.Behavior.Branches)+i]) }

// Decided reports whether the action is new on this tick, and not a repeat.
func (a *Agent) Decided() bool { return a.ledger.Decided }

// RequestDecision makes the agent decide before the next tick.
func (a *Agent) RequestDecision() { a.ledger.Requested = true }

// AddReward credits the agent's last decision with reward.
func (a *Agent) AddReward(reward float64) {
	a.ledger.Reward += reward
	a.ledger.Return += reward
}

// Leave terminates this agent's episode at the end of the tick, while the others
// play on. It decides nothing until it Joins or the scene's next episode starts.
func (a *Agent) Leave() {
	a.ledger.Present = false
	a.ledger.Interrupted = false
}

// Interrupt is Leave for an agent that has not failed but only run out of time,
// so a learner values its last observation as if play went on.
func (a *Agent) Interrupt() {
	if a.ledger.Present {
		a.ledger.Present = false
		a.ledger.Interrupted = true
	}
}

// Join starts an episode at the end of the tick, for an agent that left on an earlier one.
func (a *Agent) Join() { a.ledger.Present = true }

// Present reports whether the agent is in play.
func (a *Agent) Present() bool { return a.ledger.Present }
