package config

import (
	"maps"
	"slices"
)

// A trainerType is a learning method, as a config sees it.
type trainerType struct {
	keys     []string // its hyperparameters, in the order they are written
	defaults Hyperparameters
	// extras says that it can train an LSTM and learn from intrinsic rewards.
	extras bool
}

// Keys that several methods share.
var (
	rateKeys        = []string{"learning_rate", "learning_rate_schedule"}
	explorationKeys = []string{"exploration_initial_eps", "exploration_final_eps", "exploration_steps"}
	replayKeys      = []string{"batch_size", "buffer_size", "buffer_init_steps", "steps_per_update", "save_replay_buffer"}
)

// trainerTypes lists the methods. To add one, add its entry here; give any new
// hyperparameter a field in [Hyperparameters] and a line in allSettings below.
var trainerTypes = map[string]trainerType{
	"ppo": {
		keys: []string{
			"batch_size", "buffer_size", "learning_rate", "beta", "epsilon", "lambd", "num_epoch",
			"shared_critic", "learning_rate_schedule", "beta_schedule", "epsilon_schedule",
		},
		defaults: ppoDefaults, extras: true,
	},
	"poca": {
		keys: []string{
			"batch_size", "buffer_size", "learning_rate", "beta", "epsilon", "lambd", "num_epoch",
			"learning_rate_schedule", "beta_schedule", "epsilon_schedule",
		},
		defaults: ppoDefaults, extras: true,
	},
	"sac": {
		keys: slices.Concat(replayKeys, rateKeys, []string{"tau", "init_entcoef", "reward_signal_steps_per_update"}),
		defaults: Hyperparameters{
			BatchSize: 128, BufferSize: 50_000, StepsPerUpdate: 1, LearningRate: 3e-4, LearningRateSchedule: Constant,
			Tau: 0.005, InitEntcoef: 1,
		},
	},
	"dqn": {
		keys: slices.Concat(replayKeys, rateKeys, explorationKeys, []string{
			"target_update_interval", "n_step", "double", "dueling", "noisy", "prioritized", "priority_alpha", "priority_beta",
		}),
		defaults: Hyperparameters{
			BatchSize: 32, BufferSize: 100_000, BufferInitSteps: 1000, StepsPerUpdate: 4, LearningRate: 3e-4, LearningRateSchedule: Constant,
			Exploration: defaultExploration, TargetUpdateInterval: 1000, NStep: 1, PriorityAlpha: 0.6, PriorityBeta: 0.4,
		},
	},
	"a2c": {
		keys: slices.Concat([]string{"batch_size"}, rateKeys, []string{"beta", "beta_schedule", "shared_critic"}),
		defaults: Hyperparameters{
			BatchSize: 128, LearningRate: 1e-3, LearningRateSchedule: Constant, Beta: 0.01, BetaSchedule: Constant,
		},
	},
	"reinforce": {
		keys: slices.Concat([]string{"episodes_per_update", "buffer_size"}, rateKeys, []string{"beta", "beta_schedule"}),
		defaults: Hyperparameters{
			EpisodesPerUpdate: 8, BufferSize: 100_000, LearningRate: 3e-3, LearningRateSchedule: Constant, Beta: 0.01, BetaSchedule: Constant,
		},
	},
	"cem": {
		keys: slices.Concat([]string{"episodes_per_update", "elite_fraction", "buffer_size", "num_epoch"}, rateKeys),
		defaults: Hyperparameters{
			EpisodesPerUpdate: 16, EliteFraction: 0.3, BufferSize: 100_000, NumEpoch: 1, LearningRate: 0.01, LearningRateSchedule: Constant,
		},
	},
	"monte_carlo": {
		keys:     slices.Concat([]string{"buffer_size", "forgetting"}, explorationKeys),
		defaults: Hyperparameters{BufferSize: 100_000, Exploration: defaultExploration},
	},
	"q_learning": temporalDifference,
	"double_q":   temporalDifference,
	"sarsa":      temporalDifference,
}

var (
	ppoDefaults = Hyperparameters{
		BatchSize: 1024, BufferSize: 10240, LearningRate: 3e-4, Beta: 5e-3, Epsilon: 0.2, Lambd: 0.95, NumEpoch: 3,
		LearningRateSchedule: Linear, BetaSchedule: Linear, EpsilonSchedule: Linear,
	}
	defaultExploration = Exploration{Initial: 1, Final: 0.02, Steps: 100_000}
	temporalDifference = trainerType{
		keys:     slices.Concat(rateKeys, explorationKeys),
		defaults: Hyperparameters{LearningRate: 0.1, LearningRateSchedule: Linear, Exploration: defaultExploration},
	}
)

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

		count("episodes_per_update", &h.EpisodesPerUpdate, 1, 100_000),
		number("elite_fraction", &h.EliteFraction, 0, 1),
		number("forgetting", &h.Forgetting, 0, 1),

		number("exploration_initial_eps", &h.Exploration.Initial, 0, 1),
		number("exploration_final_eps", &h.Exploration.Final, 0, 1),
		count("exploration_steps", &h.Exploration.Steps, 1, maxSteps),

		count("buffer_init_steps", &h.BufferInitSteps, 0, maxSteps),
		number("steps_per_update", &h.StepsPerUpdate, 0.001, 1e6),
		number("tau", &h.Tau, 0, 1),
		number("init_entcoef", &h.InitEntcoef, 1e-9, 1000),
		// The replay memory is always saved, and SAC has no reward signal to train.
		readOnly(flag("save_replay_buffer", new(bool))),
		readOnly(number("reward_signal_steps_per_update", new(float64), 0, 1e6)),

		count("target_update_interval", &h.TargetUpdateInterval, 1, maxSteps),
		count("n_step", &h.NStep, 1, 1000),
		flag("double", &h.Double),
		flag("dueling", &h.Dueling),
		flag("noisy", &h.Noisy),
		flag("prioritized", &h.Prioritized),
		number("priority_alpha", &h.PriorityAlpha, 0, 1),
		number("priority_beta", &h.PriorityBeta, 0, 1),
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
	return choice("trainer_type", v, slices.Sorted(maps.Keys(trainerTypes)))
}

// checkExtras refuses memory, imitation and intrinsic rewards for a method that cannot use them.
func (r *reader) checkExtras(n *node, trainer string) {
	if trainerTypes[trainer].extras {
		return
	}
	for _, extra := range []*node{
		n.get("network_settings", "memory"), n.get("behavioral_cloning"),
		n.get("reward_signals", "curiosity"), n.get("reward_signals", "rnd"), n.get("reward_signals", "gail"),
	} {
		if extra.given() {
			r.fail(extra, "%s needs trainer_type ppo or poca; remove it to train with %s", extra.key, trainer)
		}
	}
}
