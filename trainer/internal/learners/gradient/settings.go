package gradient

import (
	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// The methods.
var (
	A2C = learn.Method{
		Name: "a2c",
		Defaults: func() learn.Hyperparameters {
			return &a2cSettings{
				batchSize:    128,
				learningRate: learn.LearningRate{Start: 1e-3, Schedule: learn.Constant},
				beta:         defaultBeta,
			}
		},
	}
	Reinforce = learn.Method{
		Name:     "reinforce",
		Defaults: func() learn.Hyperparameters { return &reinforceSettings{episodicDefaults(8, 3e-3, defaultBeta)} },
	}
	CrossEntropy = learn.Method{
		Name: "cem",
		Defaults: func() learn.Hyperparameters {
			return &crossEntropySettings{episodicDefaults(16, 0.01, learn.Beta{}), 0.3}
		},
	}
)

var defaultBeta = learn.Beta{Start: 0.01, Schedule: learn.Constant}

type a2cSettings struct {
	batchSize    int
	learningRate learn.LearningRate
	beta         learn.Beta
	sharedCritic bool
}

func (h *a2cSettings) Table() []settings.Setting {
	rate, rateSchedule := h.learningRate.Settings()
	beta, betaSchedule := h.beta.Settings()
	return []settings.Setting{learn.BatchSize(&h.batchSize), rate, rateSchedule, beta, betaSchedule, learn.SharedCritic(&h.sharedCritic)}
}

func (h *a2cSettings) Needs() learn.Needs {
	return learn.Needs{RolloutSteps: h.batchSize, Networks: 2, BatchSize: h.batchSize}
}

// episodicSettings are what the methods that learn from whole episodes share.
type episodicSettings struct {
	episodesPerUpdate, bufferSize, epochs int
	learningRate                          learn.LearningRate
	beta                                  learn.Beta
}

func episodicDefaults(episodes int, rate float64, beta learn.Beta) episodicSettings {
	return episodicSettings{
		episodesPerUpdate: episodes,
		bufferSize:        100_000,
		epochs:            1,
		learningRate:      learn.LearningRate{Start: rate, Schedule: learn.Constant},
		beta:              beta,
	}
}

func (h *episodicSettings) episodes() settings.Setting {
	return settings.Count("episodes_per_update", &h.episodesPerUpdate, 1, 100_000)
}

// Needs one step at a time, so that an update comes as soon as its last episode ends.
func (h *episodicSettings) Needs() learn.Needs {
	return learn.Needs{RolloutSteps: 1, ReplaySteps: h.bufferSize, Networks: 1, BatchSize: usualSteps}
}

type reinforceSettings struct{ episodicSettings }

func (h *reinforceSettings) Table() []settings.Setting {
	rate, rateSchedule := h.learningRate.Settings()
	beta, betaSchedule := h.beta.Settings()
	return []settings.Setting{h.episodes(), learn.ReplaySize(&h.bufferSize), rate, rateSchedule, beta, betaSchedule}
}

func (h *reinforceSettings) New(setup learn.Setup) (learn.Learner, error) {
	return newEpisodic(setup, h.episodicSettings, (*episodic).reinforce)
}

type crossEntropySettings struct {
	episodicSettings
	eliteFraction float64
}

func (h *crossEntropySettings) Table() []settings.Setting {
	rate, rateSchedule := h.learningRate.Settings()
	return []settings.Setting{
		h.episodes(),
		settings.Number("elite_fraction", &h.eliteFraction, 0, 1),
		learn.ReplaySize(&h.bufferSize),
		learn.NumEpoch(&h.epochs),
		rate,
		rateSchedule,
	}
}

func (h *crossEntropySettings) New(setup learn.Setup) (learn.Learner, error) {
	return newEpisodic(setup, h.episodicSettings, func(l *episodic) { l.crossEntropy(h.eliteFraction) })
}
