package config

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Upper limits that several settings share.
const (
	maxSteps   = learn.MaxSteps
	maxBuffer  = learn.MaxBuffer
	maxWidth   = 8192
	maxLessons = 1000
)

const defaultTrainer = "ppo"

var defaultNetwork = Network{HiddenUnits: 128, NumLayers: 2, Activation: "swish", VisEncodeType: "simple"}

var defaultSelfPlay = SelfPlay{SaveSteps: 20_000, SwapSteps: 2000, Window: 10, PlayAgainstLatestModelRatio: 0.5, InitialElo: 1200}

func defaultBehavior(trainer string) Behavior {
	return Behavior{
		TrainerType: trainer, MaxSteps: 500_000, TimeHorizon: 64, SummaryFreq: 50_000,
		CheckpointInterval: 500_000, KeepCheckpoints: 5,
		Hyperparameters: defaultHyperparameters(trainer),
		Network:         defaultNetwork,
	}
}

func (b *Behavior) table() []settings.Setting {
	flatten := settings.Fixed(settings.OmitIf(settings.Flag("flatten_small_grids", &b.Network.FlattenSmallGrids), "false"))
	return append([]settings.Setting{
		settings.Fixed(settings.Choice("trainer_type", &b.TrainerType, learners.Names(nil)...)),
		b.Hyperparameters.setting(b.TrainerType),
		settings.Block("network_settings", append(b.Network.table(), flatten)...),
		settings.FixedPresence(settings.Block("reward_signals", b.RewardSignals.table()...)),
		settings.FixedPresence(settings.Optional("self_play", &b.SelfPlay, defaultSelfPlay, (*SelfPlay).table)),
		settings.Count("max_steps", &b.MaxSteps, 1, maxSteps),
		settings.Count("time_horizon", &b.TimeHorizon, 1, maxBuffer),
		settings.OmitIf(settings.Number("average_weights", &b.AverageWeights, 0, 1), "0"),
		settings.Count("summary_freq", &b.SummaryFreq, 1, maxSteps),
		settings.Count("checkpoint_interval", &b.CheckpointInterval, 1, maxSteps),
		settings.Count("keep_checkpoints", &b.KeepCheckpoints, 0, 1_000_000),
		{Key: "even_checkpoints", Read: func(r *settings.Reader, n *settings.Node) {
			if r.IsOn(n) && b.KeepCheckpoints > 0 {
				b.CheckpointInterval = max(1, b.MaxSteps/int64(b.KeepCheckpoints))
			}
		}},
		settings.Text("init_path", &b.InitPath),
		settings.FixedPresence(settings.Optional("behavioral_cloning", &b.Cloning, Cloning{Strength: 1}, (*Cloning).table)),
	}, settings.Ignored("threaded", "framework")...)
}

func (n *Network) table() []settings.Setting {
	return append([]settings.Setting{
		settings.Fixed(settings.Flag("normalize", &n.Normalize)),
		settings.Fixed(settings.Count("hidden_units", &n.HiddenUnits, 1, maxWidth)),
		settings.Fixed(settings.Count("num_layers", &n.NumLayers, 0, 32)),
		settings.Fixed(settings.Choice("activation", &n.Activation, "swish", "relu", "tanh")),
		settings.Fixed(settings.Choice("vis_encode_type", &n.VisEncodeType, "simple", "nature_cnn", "resnet", "match3", "fully_connected")),
		settings.Fixed(settings.OmitIf(settings.Flag("layer_norm", &n.LayerNorm), "false")),
		settings.Flag("deterministic", &n.Deterministic),
		settings.FixedPresence(settings.Optional("memory", &n.Memory, Memory{SequenceLength: 64, MemorySize: 128}, (*Memory).table)),
	}, settings.Ignored("goal_conditioning_type")...)
}

func (m *Memory) table() []settings.Setting {
	return []settings.Setting{
		settings.Count("sequence_length", &m.SequenceLength, 1, 65_536),
		settings.Fixed(settings.Count("memory_size", &m.MemorySize, 2, maxWidth)),
	}
}

func (s *SelfPlay) table() []settings.Setting {
	ratio := func(key string) settings.Setting { return settings.Number(key, &s.PlayAgainstLatestModelRatio, 0, 1) }
	return []settings.Setting{
		settings.Count("save_steps", &s.SaveSteps, 1, maxSteps/5),
		settings.Count("team_change", &s.TeamChange, 1, maxSteps),
		settings.Count("swap_steps", &s.SwapSteps, 1, maxSteps),
		settings.Count("window", &s.Window, 1, 10_000),
		settings.ReadOnly(ratio("play_against_current_self_ratio")), // its name before Release 1
		ratio("play_against_latest_model_ratio"),
		settings.Number("initial_elo", &s.InitialElo, -1e6, 1e6),
	}
}

func (s *RewardSignals) table() []settings.Setting {
	intrinsic := func(learningRate float64) Signal {
		return Signal{Gamma: 0.99, Strength: 1, LearningRate: learningRate, Network: defaultNetwork}
	}
	return []settings.Setting{
		settings.Optional("extrinsic", &s.Extrinsic, Signal{Gamma: 0.99, Strength: 1}, (*Signal).extrinsicSettings),
		settings.Optional("curiosity", &s.Curiosity, intrinsic(3e-4), (*Signal).intrinsicSettings),
		settings.Optional("rnd", &s.RND, intrinsic(1e-4), (*Signal).intrinsicSettings),
		settings.Optional("gail", &s.GAIL, intrinsic(3e-4), (*Signal).gailSettings),
	}
}

func (s *Signal) commonSettings() []settings.Setting {
	return []settings.Setting{settings.Number("gamma", &s.Gamma, 0, 1), settings.Number("strength", &s.Strength, -1e6, 1e6)}
}

func (s *Signal) extrinsicSettings() []settings.Setting {
	// ML-Agents writes a network for this signal too, and never builds it.
	return append(s.commonSettings(), settings.ReadOnly(settings.Block("network_settings", new(Network).table()...)))
}

func (s *Signal) intrinsicSettings() []settings.Setting {
	return append(s.commonSettings(),
		settings.Number("learning_rate", &s.LearningRate, 0, 1),
		settings.ReadOnly(settings.Nullable(settings.Count("encoding_size", &s.Network.HiddenUnits, 1, maxWidth))),
		settings.Setting{
			Key: "network_settings",
			Read: func(r *settings.Reader, n *settings.Node) {
				r.Read(n, s.Network.table())
				if s.Network.Memory != nil {
					r.Notice(n.Get("memory"), "a reward signal has no memory, so this block has no effect")
					s.Network.Memory = nil
				}
			},
			Write: func() *settings.Node { return settings.Write("network_settings", s.Network.table()) },
		},
	)
}

// behavior reads one behaviour's block, after defaults and overrides are merged into it.
func (r *reader) behavior(n *settings.Node) Behavior {
	trainer := trainerOf(n)
	if _, ok := learners.Find(trainer); !ok {
		// The table refuses the type. Its hyperparameters cannot be judged.
		trainer, n = defaultTrainer, n.Without("hyperparameters")
	}
	b := defaultBehavior(trainer)
	r.Read(withSchedules(n), b.table())
	if b.SelfPlay != nil && b.SelfPlay.TeamChange == 0 {
		b.SelfPlay.TeamChange = 5 * b.SelfPlay.SaveSteps
	} else if b.SelfPlay != nil && b.SelfPlay.TeamChange != 5*b.SelfPlay.SaveSteps { // a resolved config spells out the default
		r.Ignore("team_change")
	}
	signals := &b.RewardSignals
	if signals.Extrinsic == nil {
		signals.Extrinsic = &Signal{Gamma: 0.99, Strength: 1}
		if n.Get("reward_signals", "extrinsic") == nil && (signals.Curiosity != nil || signals.RND != nil || signals.GAIL != nil) {
			signals.Extrinsic.Strength = 0
			r.Notice(n.Get("reward_signals"), "reward_signals has no extrinsic entry, so the game's own rewards are not learnt from")
		}
	}
	if signals.Curiosity == nil && signals.RND == nil && signals.GAIL == nil {
		delete(b.Hyperparameters, "reward_signal_steps_per_update") // there is nothing for it to pace
	}
	r.checkSizes(n, b)
	r.checkDemos(n)
	r.checkSupport(n, trainer)
	if methodOf(trainer).Supports.Replay {
		r.noticeReplayLimits(n, b)
	}
	return b
}

// checkSizes refuses sizes that are fine alone but do not fit together.
func (r *reader) checkSizes(n *settings.Node, b Behavior) {
	if r.unchosen {
		return
	}
	batchSize, bufferSize := b.Hyperparameters.count("batch_size"), b.Hyperparameters.count("buffer_size")
	batch := n.Get("hyperparameters", "batch_size")
	if bufferSize > 0 && batchSize > bufferSize {
		r.FailTogether([]*settings.Node{batch, n.Get("hyperparameters", "buffer_size"), n},
			"batch_size (%d) must not exceed buffer_size (%d)", batchSize, bufferSize)
	}
	m, memory := b.Network.Memory, n.Get("network_settings", "memory")
	if m != nil && m.MemorySize%2 != 0 {
		r.Fail(memory.Get("memory_size"), "memory_size must be even, not %d", m.MemorySize)
	}
	if m != nil && methodOf(b.TrainerType).Supports.Memory && m.SequenceLength > batchSize {
		r.FailTogether([]*settings.Node{memory.Get("sequence_length"), batch, memory},
			"sequence_length (%d) must not exceed batch_size (%d)", m.SequenceLength, batchSize)
	}
}

// trainerOf returns the trainer type that a behaviour's block asks for.
func trainerOf(n *settings.Node) string {
	trainer := n.Get("trainer_type")
	if trainer != nil {
		return strings.ToLower(trainer.Text)
	}
	return defaultTrainer
}

// withSchedules gives a behaviour's omitted beta and epsilon schedules that of
// its learning rate.
func withSchedules(n *settings.Node) *settings.Node {
	source := n.Get("hyperparameters", "learning_rate_schedule")
	schedule, _ := defaultHyperparameters(trainerOf(n))["learning_rate_schedule"].(string)
	if source != nil && slices.Contains([]learn.Schedule{learn.Linear, learn.Constant}, learn.Schedule(strings.ToLower(source.Text))) {
		schedule = source.Text
	}
	return withSchedule(n, schedule)
}

// withSchedule fills in a behaviour's omitted beta and epsilon schedules.
func withSchedule(n *settings.Node, schedule string) *settings.Node {
	omitted := settings.NewBlock(n.Place, "hyperparameters")
	for _, key := range []string{"beta_schedule", "epsilon_schedule"} {
		if slices.Contains(keysOf(trainerOf(n)), key) {
			omitted = omitted.With(settings.NewScalar(n.Place, key, schedule))
		}
	}
	return settings.Overlay(settings.NewBlock(n.Place, n.Key, omitted), n)
}

// withSignals gives a behaviour that names no reward signals the extrinsic one,
// so that a signal laid over it comes in addition.
func withSignals(n *settings.Node) *settings.Node {
	if n.Get("reward_signals").Given() {
		return n
	}
	return n.With(settings.NewBlock(n.Place, "reward_signals", settings.NewBlock(n.Place, "extrinsic")))
}
