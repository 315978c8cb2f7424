package learn

import (
	"math"

	"github.com/gymkhana/gymkhana/internal/settings"
)

// The hyperparameters that several methods have are spelt and bounded here.

// Upper limits.
const (
	MaxSteps  = 1e18
	MaxBuffer = 100_000_000
)

const leastStepsPerUpdate = 0.001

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

// Setting ties the schedule to a key.
func (s *Schedule) Setting(key string) settings.Setting {
	return settings.Choice(key, s, string(Linear), string(Constant))
}

// Optimizer says how gradients become steps.
type Optimizer string

// The optimizers.
const (
	Adam Optimizer = "adam"
	SOAP Optimizer = "soap"
)

// Setting ties the optimizer to its key.
func (o *Optimizer) Setting() settings.Setting {
	return settings.Fixed(settings.OmitIf(settings.Choice("optimizer", o, string(Adam), string(SOAP)), string(Adam)))
}

// LearningRate is the hyperparameter of that name, and its schedule.
type LearningRate struct {
	Start    float64
	Schedule Schedule
}

// At returns the rate when the share progress of the run is done.
func (r LearningRate) At(progress float64) float64 { return r.Schedule.At(r.Start, 1e-10, progress) }

// Settings returns those of the rate and of its schedule.
func (r *LearningRate) Settings() (rate, schedule settings.Setting) {
	return settings.Number("learning_rate", &r.Start, 0, 1), r.Schedule.Setting("learning_rate_schedule")
}

// Beta is the weight of the policy's entropy in a loss, and its schedule.
type Beta struct {
	Start    float64
	Schedule Schedule
}

// At returns the weight when the share progress of the run is done.
func (b Beta) At(progress float64) float32 { return float32(b.Schedule.At(b.Start, 1e-5, progress)) }

// Settings returns those of the weight and of its schedule.
func (b *Beta) Settings() (beta, schedule settings.Setting) {
	return settings.Number("beta", &b.Start, 0, 100), b.Schedule.Setting("beta_schedule")
}

// Exploration is the chance of a random action, which goes from Initial to Final over Steps.
type Exploration struct {
	Initial, Final float64
	Steps          int64
}

// DefaultExploration is that of every method that learns action values.
var DefaultExploration = Exploration{Initial: 1, Final: 0.02, Steps: 100_000}

// At returns the chance after a number of steps.
func (e Exploration) At(steps int64) float64 {
	return Linear.At(e.Initial, e.Final, float64(steps)/float64(e.Steps))
}

// Table ties the exploration to its keys.
func (e *Exploration) Table() []settings.Setting {
	return []settings.Setting{
		settings.Number("exploration_initial_eps", &e.Initial, 0, 1),
		settings.Number("exploration_final_eps", &e.Final, 0, 1),
		settings.Count("exploration_steps", &e.Steps, 1, MaxSteps),
	}
}

// BatchSize is the number of steps in a minibatch.
func BatchSize(v *int) settings.Setting { return settings.Count("batch_size", v, 1, MaxBuffer) }

// BufferSize is the number of steps in a rollout.
func BufferSize(v *int) settings.Setting { return settings.Count("buffer_size", v, 1, MaxBuffer) }

// ReplaySize is buffer_size as the capacity of a replay memory, which a checkpoint holds.
func ReplaySize(v *int) settings.Setting { return settings.Fixed(BufferSize(v)) }

// NumEpoch is the number of passes over the same steps.
func NumEpoch(v *int) settings.Setting { return settings.Count("num_epoch", v, 1, 1000) }

// Lambda weighs later rewards against a network's estimates.
func Lambda(v *float64) settings.Setting { return settings.Number("lambd", v, 0, 1) }

// SharedCritic makes the value an output of the actor.
func SharedCritic(v *bool) settings.Setting { return settings.Fixed(settings.Flag("shared_critic", v)) }

// OffPolicy holds the hyperparameters of every method that draws its minibatches from a replay memory.
type OffPolicy struct {
	BatchSize, BufferSize int
	BufferInitSteps       int64
	StepsPerUpdate        float64
	LearningRate          LearningRate
	// SignalStepsPerUpdate is StepsPerUpdate for the networks of the reward signals. 0 is the same as that.
	SignalStepsPerUpdate float64
	NormalizeRewards     bool
	// Hold is that of policy.Exploration.
	Hold int
}

// Table ties them to their keys.
func (h *OffPolicy) Table() []settings.Setting {
	rate, schedule := h.LearningRate.Settings()
	signalSteps := settings.Number("reward_signal_steps_per_update", &h.SignalStepsPerUpdate, 0, 1e6)
	return []settings.Setting{
		BatchSize(&h.BatchSize),
		ReplaySize(&h.BufferSize),
		settings.Count("buffer_init_steps", &h.BufferInitSteps, 0, MaxSteps),
		settings.Number("steps_per_update", &h.StepsPerUpdate, leastStepsPerUpdate, 1e6),
		{Key: "save_replay_buffer", Read: func(r *settings.Reader, n *settings.Node) {
			if !r.IsOn(n) {
				r.Notice(n, "save_replay_buffer has no effect: a checkpoint always holds the replay memory, so that a run resumes exactly")
			}
		}},
		rate,
		schedule,
		settings.OmitIf(signalSteps, "0"),
		NormalizeRewards(&h.NormalizeRewards),
		settings.OmitIf(settings.Count("exploration_hold", &h.Hold, 0, 10_000), "0"),
	}
}

// Needs returns those of a method with so many networks.
func (h *OffPolicy) Needs(networks int) Needs {
	return Needs{RolloutSteps: int(math.Ceil(h.StepsPerUpdate)), ReplaySteps: h.BufferSize, Networks: networks, BatchSize: h.BatchSize}
}
