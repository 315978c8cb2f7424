package learn

import "slices"

// Signal is a reward that a learner works out for itself: curiosity, RND or GAIL.
type Signal struct {
	// Name is that in its metrics' tags.
	Name            string
	Gamma, Strength float32
	// Endless says that there is more of it to come even after an episode has terminated.
	Endless bool
	// New adds the signal's networks and loss to a base, on whose minibatches it then trains.
	New func(*Base) (Rewarder, error)
}

// Rewarder is a Signal at work.
type Rewarder interface {
	// Rewards returns each step's reward before strength, valid until the worker's next call.
	Rewards(c *Chunk) []float32
	// Report adds the losses since the last call to stats.
	Report(stats Stats)
}

// Cloner trains a brain's actor on a demonstration, with an optimiser of its own.
type Cloner interface {
	// Epochs takes its passes over the demonstration, as after an update on a whole rollout.
	Epochs(stats Stats) error
	// Step takes one minibatch step.
	Step(stats Stats) error
	Updates() int64
	State() State
	Restore(State) error
}

// CloningDefaults are the learner's own hyperparameters, which cloning takes where it has none.
type CloningDefaults struct {
	LearningRate        float64
	BatchSize, NumEpoch int
}

// Stage is what a learner learns from besides the game's reward. The zero Stage adds nothing.
type Stage struct {
	Signals   []Signal
	Rewarders []Rewarder // by signal
	Cloner    Cloner     // nil without behavioural cloning
}

// AddSignals starts the setup's signals on a base.
func (s *Stage) AddSignals(setup Setup, base *Base) error {
	s.Signals = setup.Signals
	for _, signal := range s.Signals {
		rewarder, err := signal.New(base)
		if err != nil {
			return err
		}
		s.Rewarders = append(s.Rewarders, rewarder)
	}
	return nil
}

// AddCloning starts the setup's cloning, if it has any, once the base's brain has its actor.
func (s *Stage) AddCloning(setup Setup, base *Base, defaults CloningDefaults) (err error) {
	if setup.Cloning != nil {
		s.Cloner, err = setup.Cloning(base, defaults)
	}
	return err
}

// OnlyClones reports whether there is cloning, and no reward of any strength.
// A learner's own losses then follow nothing but its critic's noise, and would undo the cloning.
func (s Setup) OnlyClones() bool {
	rewarded := slices.ContainsFunc(s.Signals, func(signal Signal) bool { return signal.Strength != 0 })
	return s.Cloning != nil && s.Strength == 0 && !rewarded
}

// Report adds the signals' losses since the last call to stats.
func (s *Stage) Report(stats Stats) {
	for _, rewarder := range s.Rewarders {
		rewarder.Report(stats)
	}
}

// Updates counts the minibatch steps of cloning.
func (s *Stage) Updates() int64 {
	if s.Cloner == nil {
		return 0
	}
	return s.Cloner.Updates()
}
