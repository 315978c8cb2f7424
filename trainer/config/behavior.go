package config

import (
	"slices"
	"strings"
)

// Upper limits that several settings share.
const (
	maxSteps  = 1e18
	maxBuffer = 100_000_000
	maxWidth  = 8192
)

const defaultTrainer = "ppo"

var defaultNetwork = Network{HiddenUnits: 128, NumLayers: 2, Activation: "swish", VisEncodeType: "simple"}

func defaultBehavior(trainer string) Behavior {
	return Behavior{
		TrainerType: trainer, MaxSteps: 500_000, TimeHorizon: 64, SummaryFreq: 50_000,
		CheckpointInterval: 500_000, KeepCheckpoints: 5,
		Hyperparameters: trainerTypes[trainer].defaults,
		Network:         defaultNetwork,
	}
}

func (b *Behavior) settings() []setting {
	return append([]setting{
		trainerSetting(&b.TrainerType),
		block("hyperparameters", b.Hyperparameters.settings(b.TrainerType)...),
		block("network_settings", b.Network.settings()...),
		block("reward_signals", b.RewardSignals.settings()...),
		optional("self_play", &b.SelfPlay, SelfPlay{
			SaveSteps: 20_000, SwapSteps: 2000, Window: 10, PlayAgainstLatestModelRatio: 0.5, InitialElo: 1200,
		}, (*SelfPlay).settings),
		count("max_steps", &b.MaxSteps, 1, maxSteps),
		count("time_horizon", &b.TimeHorizon, 1, maxBuffer),
		count("summary_freq", &b.SummaryFreq, 1, maxSteps),
		count("checkpoint_interval", &b.CheckpointInterval, 1, maxSteps),
		count("keep_checkpoints", &b.KeepCheckpoints, 1, 1_000_000),
		{key: "even_checkpoints", read: func(r *reader, n *node) {
			var even bool
			if flag(n.key, &even).read(r, n); even {
				b.CheckpointInterval = max(1, b.MaxSteps/int64(b.KeepCheckpoints))
			}
		}},
		text("init_path", &b.InitPath),
		optional("behavioral_cloning", &b.Cloning, Cloning{Strength: 1}, (*Cloning).settings),
	}, unityOnly("threaded", "framework")...)
}

func (n *Network) settings() []setting {
	return append([]setting{
		flag("normalize", &n.Normalize),
		count("hidden_units", &n.HiddenUnits, 1, maxWidth),
		count("num_layers", &n.NumLayers, 0, 32),
		choice("activation", &n.Activation, []string{"swish", "relu", "tanh"}),
		choice("vis_encode_type", &n.VisEncodeType, []string{"simple", "nature_cnn"}, "resnet", "match3", "fully_connected"),
		flag("deterministic", &n.Deterministic),
		optional("memory", &n.Memory, Memory{SequenceLength: 64, MemorySize: 128}, (*Memory).settings),
	}, unityOnly("goal_conditioning_type")...)
}

func (m *Memory) settings() []setting {
	return []setting{
		count("sequence_length", &m.SequenceLength, 1, 65_536),
		count("memory_size", &m.MemorySize, 2, maxWidth),
	}
}

func (s *SelfPlay) settings() []setting {
	ratio := func(key string) setting { return number(key, &s.PlayAgainstLatestModelRatio, 0, 1) }
	return []setting{
		count("save_steps", &s.SaveSteps, 1, maxSteps/5),
		count("team_change", &s.TeamChange, 1, maxSteps),
		count("swap_steps", &s.SwapSteps, 1, maxSteps),
		count("window", &s.Window, 1, 10_000),
		readOnly(ratio("play_against_current_self_ratio")), // its name before Release 1
		ratio("play_against_latest_model_ratio"),
		number("initial_elo", &s.InitialElo, -1e6, 1e6),
	}
}

func (s *RewardSignals) settings() []setting {
	intrinsic := func(learningRate float64) Signal {
		return Signal{Gamma: 0.99, Strength: 1, LearningRate: learningRate, Network: defaultNetwork}
	}
	return []setting{
		optional("extrinsic", &s.Extrinsic, Signal{Gamma: 0.99, Strength: 1}, (*Signal).extrinsicSettings),
		optional("curiosity", &s.Curiosity, intrinsic(3e-4), (*Signal).intrinsicSettings),
		optional("rnd", &s.RND, intrinsic(1e-4), (*Signal).intrinsicSettings),
		optional("gail", &s.GAIL, intrinsic(3e-4), (*Signal).gailSettings),
	}
}

func (s *Signal) commonSettings() []setting {
	return []setting{number("gamma", &s.Gamma, 0, 1), number("strength", &s.Strength, -1e6, 1e6)}
}

func (s *Signal) extrinsicSettings() []setting {
	// ML-Agents writes a network for this signal too, and never builds it.
	return append(s.commonSettings(), readOnly(block("network_settings", new(Network).settings()...)))
}

func (s *Signal) intrinsicSettings() []setting {
	return append(s.commonSettings(),
		number("learning_rate", &s.LearningRate, 0, 1),
		setting{key: "encoding_size", read: func(r *reader, n *node) {
			if n.given() {
				count(n.key, &s.Network.HiddenUnits, 1, maxWidth).read(r, n)
			}
		}},
		setting{
			key: "network_settings",
			read: func(r *reader, n *node) {
				if r.read(n, s.Network.settings()); s.Network.Memory != nil {
					r.notice(n.get("memory"), "a reward signal has no memory, so this block has no effect")
					s.Network.Memory = nil
				}
			},
			write: func() *node { return write("network_settings", s.Network.settings()) },
		},
	)
}

// behavior reads one behaviour's block, after defaults and overrides are merged into it.
func (r *reader) behavior(n *node) Behavior {
	trainer := trainerOf(n)
	if _, ok := trainerTypes[trainer]; !ok {
		// The table refuses the type. Its hyperparameters cannot be judged.
		trainer, n = defaultTrainer, n.without("hyperparameters")
	}
	b := defaultBehavior(trainer)
	r.read(withSchedules(n), b.settings())
	if b.SelfPlay != nil && b.SelfPlay.TeamChange == 0 {
		b.SelfPlay.TeamChange = 5 * b.SelfPlay.SaveSteps
	} else if b.SelfPlay != nil && b.SelfPlay.TeamChange != 5*b.SelfPlay.SaveSteps { // a resolved config spells out the default
		r.unused["team_change"] = true
	}
	if signals := &b.RewardSignals; signals.Extrinsic == nil {
		signals.Extrinsic = &Signal{Gamma: 0.99, Strength: 1}
		if n.get("reward_signals", "extrinsic") == nil && (signals.Curiosity != nil || signals.RND != nil || signals.GAIL != nil) {
			signals.Extrinsic.Strength = 0
			r.notice(n.get("reward_signals"), "reward_signals has no extrinsic entry, so the game's own rewards are not learnt from")
		}
	}
	r.checkSizes(n, b)
	r.checkDemos(n)
	r.checkExtras(n, trainer)
	return b
}

// checkSizes refuses sizes that are fine alone but do not fit together.
func (r *reader) checkSizes(n *node, b Behavior) {
	h, batch := b.Hyperparameters, n.get("hyperparameters", "batch_size")
	if h.BufferSize > 0 && h.BatchSize > h.BufferSize {
		r.failTogether([]*node{batch, n.get("hyperparameters", "buffer_size"), n},
			"batch_size (%d) must not exceed buffer_size (%d)", h.BatchSize, h.BufferSize)
	}
	m, memory := b.Network.Memory, n.get("network_settings", "memory")
	if m != nil && m.MemorySize%2 != 0 {
		r.fail(memory.get("memory_size"), "memory_size must be even, not %d", m.MemorySize)
	}
	if m != nil && trainerTypes[b.TrainerType].extras && m.SequenceLength > h.BatchSize {
		r.failTogether([]*node{memory.get("sequence_length"), batch, memory},
			"sequence_length (%d) must not exceed batch_size (%d)", m.SequenceLength, h.BatchSize)
	}
}

// trainerOf returns the trainer type that a behaviour's block asks for.
func trainerOf(n *node) string {
	if trainer := n.get("trainer_type"); trainer != nil {
		return strings.ToLower(trainer.text)
	}
	return defaultTrainer
}

// withSchedules gives a behaviour's omitted beta and epsilon schedules that of
// its learning rate.
func withSchedules(n *node) *node {
	trainer := trainerTypes[trainerOf(n)]
	source := n.get("hyperparameters", "learning_rate_schedule")
	schedule := string(trainer.defaults.LearningRateSchedule)
	if source != nil && slices.Contains([]Schedule{Linear, Constant}, Schedule(strings.ToLower(source.text))) {
		schedule = source.text
	}
	return withSchedule(n, schedule)
}

// withSchedule fills in a behaviour's omitted beta and epsilon schedules.
func withSchedule(n *node, schedule string) *node {
	omitted := newBlock(n.place, "hyperparameters")
	for _, key := range []string{"beta_schedule", "epsilon_schedule"} {
		if slices.Contains(trainerTypes[trainerOf(n)].keys, key) {
			omitted = omitted.with(newScalar(n.place, key, schedule))
		}
	}
	return overlay(newBlock(n.place, n.key, omitted), n)
}

// withSignals gives a behaviour that names no reward signals the extrinsic one,
// so that a signal laid over it comes in addition.
func withSignals(n *node) *node {
	if n.get("reward_signals").given() {
		return n
	}
	return n.with(newBlock(n.place, "reward_signals", newBlock(n.place, "extrinsic")))
}
