package tabular

import (
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// The methods.
var (
	QLearning  = temporalMethod("q_learning", 1, (*temporal).qLearning)
	SARSA      = temporalMethod("sarsa", 1, (*temporal).sarsa)
	DoubleQ    = temporalMethod("double_q", 2, (*temporal).doubleQ)
	MonteCarlo = learn.Method{
		Name: monteCarloName,
		Defaults: func() learn.Hyperparameters {
			return &monteCarloSettings{bufferSize: 100_000, exploration: learn.DefaultExploration}
		},
	}
)

const monteCarloName = "monte_carlo"

type temporalSettings struct {
	learningRate learn.LearningRate
	exploration  learn.Exploration

	// These tell the methods apart.
	name   string
	tables int
	rule   func(*temporal, step)
}

func temporalMethod(name string, tables int, rule func(*temporal, step)) learn.Method {
	defaults := temporalSettings{
		learningRate: learn.LearningRate{Start: 0.1, Schedule: learn.Linear},
		exploration:  learn.DefaultExploration,
		name:         name, tables: tables, rule: rule,
	}
	return learn.Method{Name: name, Defaults: func() learn.Hyperparameters { return new(defaults) }}
}

func (h *temporalSettings) Table() []settings.Setting {
	rate, schedule := h.learningRate.Settings()
	return append([]settings.Setting{rate, schedule}, h.exploration.Table()...)
}

// Needs one step at a time: a table learns from each as it comes.
func (h *temporalSettings) Needs() learn.Needs { return learn.Needs{RolloutSteps: 1} }

func (h *temporalSettings) New(setup learn.Setup) (learn.Learner, error) {
	b, err := newBase(h.name, setup, h.exploration, h.tables, h.tables)
	return &temporal{base: b, settings: *h}, err
}

type monteCarloSettings struct {
	bufferSize  int
	forgetting  float64
	exploration learn.Exploration
}

func (h *monteCarloSettings) Table() []settings.Setting {
	own := []settings.Setting{learn.ReplaySize(&h.bufferSize), settings.Number("forgetting", &h.forgetting, 0, 1)}
	return append(own, h.exploration.Table()...)
}

func (h *monteCarloSettings) Needs() learn.Needs {
	return learn.Needs{RolloutSteps: 1, ReplaySteps: h.bufferSize}
}

func (h *monteCarloSettings) New(setup learn.Setup) (learn.Learner, error) {
	b, err := newBase(monteCarloName, setup, h.exploration, 2, 1)
	if err != nil {
		return nil, err
	}
	memory := replay.New(setup.Layout, replay.Options{Capacity: h.bufferSize, Episodes: true})
	return &monteCarlo{base: b, forgetting: h.forgetting, memory: memory}, nil
}
