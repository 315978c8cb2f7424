package config

import (
	"maps"
	"slices"
)

// A trainerType is a learning method, as a config sees it.
type trainerType struct {
	keys     []string // its hyperparameters, in the order they are written
	defaults Hyperparameters
}

// trainerTypes lists the methods. To add one, add its entry here; give any new
// hyperparameter a field in [Hyperparameters] and a line in allSettings below.
var trainerTypes = map[string]trainerType{
	"ppo": {
		keys: []string{
			"batch_size", "buffer_size", "learning_rate", "beta", "epsilon", "lambd", "num_epoch",
			"shared_critic", "learning_rate_schedule", "beta_schedule", "epsilon_schedule",
		},
		defaults: ppoDefaults,
	},
	"poca": {
		keys: []string{
			"batch_size", "buffer_size", "learning_rate", "beta", "epsilon", "lambd", "num_epoch",
			"learning_rate_schedule", "beta_schedule", "epsilon_schedule",
		},
		defaults: ppoDefaults,
	},
}

var ppoDefaults = Hyperparameters{
	BatchSize: 1024, BufferSize: 10240, LearningRate: 3e-4, Beta: 5e-3, Epsilon: 0.2, Lambd: 0.95, NumEpoch: 3,
	LearningRateSchedule: Linear, BetaSchedule: Linear, EpsilonSchedule: Linear,
}

// lackingTrainerTypes are known to ML-Agents or its plug-ins, and refused as
// unsupported unless trainerTypes has them.
var lackingTrainerTypes = []string{"sac", "dqn", "a2c"}

// allSettings is the table of every trainer type's hyperparameters.
func (h *Hyperparameters) allSettings() []setting {
	schedules := []string{string(Linear), string(Constant)}
	return []setting{
		count("batch_size", &h.BatchSize, 1, maxBuffer),
		count("buffer_size", &h.BufferSize, 1, maxBuffer),
		number("learning_rate", &h.LearningRate, 0, 1),
		number("beta", &h.Beta, 0, 100),
		number("epsilon", &h.Epsilon, 0, 100),
		number("lambd", &h.Lambd, 0, 1),
		count("num_epoch", &h.NumEpoch, 1, 1000),
		flag("shared_critic", &h.SharedCritic),
		choice("learning_rate_schedule", &h.LearningRateSchedule, schedules),
		choice("beta_schedule", &h.BetaSchedule, schedules),
		choice("epsilon_schedule", &h.EpsilonSchedule, schedules),
	}
}

// settings is the table of one trainer type's hyperparameters.
func (h *Hyperparameters) settings(trainer string) []setting {
	all := h.allSettings()
	keys := keysOf(all)
	var table []setting
	for _, key := range trainerTypes[trainer].keys {
		table = append(table, all[slices.Index(keys, key)])
	}
	return table
}

func trainerSetting(v *string) setting {
	return choice("trainer_type", v, slices.Sorted(maps.Keys(trainerTypes)), lackingTrainerTypes...)
}
