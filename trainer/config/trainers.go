package config

import (
	"maps"
	"slices"

	"github.com/gymkhana/gymkhana/internal/settings"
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
func (h *Hyperparameters) allSettings() []settings.Setting {
	schedules := []string{string(Linear), string(Constant)}
	return []settings.Setting{
		settings.Count("batch_size", &h.BatchSize, 1, maxBuffer),
		settings.Count("buffer_size", &h.BufferSize, 1, maxBuffer),
		settings.Number("learning_rate", &h.LearningRate, 0, 1),
		settings.Number("beta", &h.Beta, 0, 100),
		settings.Number("epsilon", &h.Epsilon, 0, 100),
		settings.Number("lambd", &h.Lambd, 0, 1),
		settings.Count("num_epoch", &h.NumEpoch, 1, 1000),
		settings.Fixed(settings.Flag("shared_critic", &h.SharedCritic)),
		settings.Choice("learning_rate_schedule", &h.LearningRateSchedule, schedules...),
		settings.Choice("beta_schedule", &h.BetaSchedule, schedules...),
		settings.Choice("epsilon_schedule", &h.EpsilonSchedule, schedules...),

		settings.Count("episodes_per_update", &h.EpisodesPerUpdate, 1, 100_000),
		settings.Number("elite_fraction", &h.EliteFraction, 0, 1),
		settings.Number("forgetting", &h.Forgetting, 0, 1),

		settings.Number("exploration_initial_eps", &h.Exploration.Initial, 0, 1),
		settings.Number("exploration_final_eps", &h.Exploration.Final, 0, 1),
		settings.Count("exploration_steps", &h.Exploration.Steps, 1, maxSteps),

		settings.Count("buffer_init_steps", &h.BufferInitSteps, 0, maxSteps),
		settings.Number("steps_per_update", &h.StepsPerUpdate, 0.001, 1e6),
		settings.Number("tau", &h.Tau, 0, 1),
		settings.Number("init_entcoef", &h.InitEntcoef, 1e-9, 1000),
		// The replay memory is always saved, and SAC has no reward signal to train.
		settings.ReadOnly(settings.Flag("save_replay_buffer", new(bool))),
		settings.ReadOnly(settings.Number("reward_signal_steps_per_update", new(float64), 0, 1e6)),

		settings.Count("target_update_interval", &h.TargetUpdateInterval, 1, maxSteps),
		settings.Count("n_step", &h.NStep, 1, 1000),
		settings.Flag("double", &h.Double),
		settings.Fixed(settings.Flag("dueling", &h.Dueling)),
		settings.Fixed(settings.Flag("noisy", &h.Noisy)),
		settings.Flag("prioritized", &h.Prioritized),
		settings.Number("priority_alpha", &h.PriorityAlpha, 0, 1),
		settings.Number("priority_beta", &h.PriorityBeta, 0, 1),
	}
}

// settings is the table of one trainer type's hyperparameters.
func (h *Hyperparameters) table(trainer string) []settings.Setting {
	all := h.allSettings()
	keys := settings.Keys(all)
	var table []settings.Setting
	for _, key := range trainerTypes[trainer].keys {
		table = append(table, all[slices.Index(keys, key)])
	}
	return table
}

func trainerSetting(v *string) settings.Setting {
	return settings.Choice("trainer_type", v, slices.Sorted(maps.Keys(trainerTypes))...)
}

// checkExtras refuses memory, imitation and intrinsic rewards for a method that cannot use them.
func (r *reader) checkExtras(n *settings.Node, trainer string) {
	if trainerTypes[trainer].extras {
		return
	}
	for _, extra := range []*settings.Node{
		n.Get("network_settings", "memory"), n.Get("behavioral_cloning"),
		n.Get("reward_signals", "curiosity"), n.Get("reward_signals", "rnd"), n.Get("reward_signals", "gail"),
	} {
		if extra.Given() {
			r.Fail(extra, "%s needs trainer_type ppo or poca; remove it to train with %s", extra.Key, trainer)
		}
	}
}
