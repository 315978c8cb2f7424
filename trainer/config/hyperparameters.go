package config

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// Hyperparameters holds those of a behaviour's trainer type by their keys, such
// as "batch_size". Load leaves each value a float64, a bool or a string, and
// Sources.EditBehavior may also put in an int. A few keys that are off by default
// are absent until they are set.
// docs/reference/learners.md lists them for each trainer type.
type Hyperparameters map[string]any

const hyperparametersKey = "hyperparameters"

// signalKeys are the reward signals besides the game's own.
var signalKeys = []string{"curiosity", "rnd", "gail"}

// methodOf returns the method of a trainer type or, for an unknown one, the default method.
func methodOf(trainer string) learn.Method {
	method, ok := learners.Find(trainer)
	if !ok {
		method, _ = learners.Find(defaultTrainer)
	}
	return method
}

// keysOf returns those of a trainer type's hyperparameters.
func keysOf(trainer string) []string { return settings.Keys(methodOf(trainer).Defaults().Table()) }

// allHyperparameterKeys returns those of every method.
func allHyperparameterKeys() []string {
	var keys []string
	for _, method := range learners.All {
		for _, key := range keysOf(method.Name) {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// valuesOf returns what a method's table holds.
func valuesOf(table []settings.Setting) Hyperparameters {
	h := Hyperparameters{}
	for _, s := range table {
		if s.Value != nil && s.Write != nil && s.Write() != nil {
			h[s.Key] = s.Value()
		}
	}
	return h
}

func defaultHyperparameters(trainer string) Hyperparameters {
	return valuesOf(methodOf(trainer).Defaults().Table())
}

// setting ties h to its block, by way of the table of a trainer type.
func (h *Hyperparameters) setting(trainer string) settings.Setting {
	newTable := func() []settings.Setting { return methodOf(trainer).Defaults().Table() }
	return settings.Setting{
		Key:   hyperparametersKey,
		Inner: newTable,
		Read: func(r *settings.Reader, n *settings.Node) {
			table := newTable()
			r.Read(n, table)
			*h = valuesOf(table)
		},
		Write: func() *settings.Node {
			table := newTable()
			new(settings.Reader).Read(settings.FromValues(hyperparametersKey, *h), table) // Load has checked them
			return settings.Write(hyperparametersKey, table)
		},
	}
}

// count returns a whole number, or 0 if the method has no such key.
func (h Hyperparameters) count(key string) int {
	n, _ := h[key].(float64)
	return int(n)
}

// changeMethod returns a behaviour's block without the hyperparameters that do not suit the trainer type that is set over it.
func (r *reader) changeMethod(section, set *settings.Node, trainer string) *settings.Node {
	was := trainerOf(section)
	if !areKin(was, trainer) {
		r.Notice(set, "the config's hyperparameters are for %s, so %s starts from its own defaults; --method %s brings settings that suit the scene", was, trainer, trainer)
		return section.Without(hyperparametersKey)
	}
	kept := section.Get(hyperparametersKey)
	for _, key := range keysOf(was) {
		if kept.Get(key) != nil && !slices.Contains(keysOf(trainer), key) {
			r.Notice(set, "%s has no %s, so the config's is left out", trainer, key)
			kept = kept.Without(key)
		}
	}
	return section.With(kept)
}

// areKin reports whether hyperparameters tuned for one trainer type suit another, as
// between ppo and poca. That is so if all of one's keys have the same default in the other.
func areKin(a, b string) bool {
	within := func(some, all Hyperparameters) bool {
		for key, value := range some {
			if all[key] != value {
				return false
			}
		}
		return true
	}
	first, second := defaultHyperparameters(a), defaultHyperparameters(b)
	return within(first, second) || within(second, first)
}

// checkSupport refuses memory, imitation and intrinsic rewards for a method that cannot use them.
func (r *reader) checkSupport(n *settings.Node, trainer string) {
	check := func(block *settings.Node, supports func(learn.Method) bool) {
		if block.Given() && !supports(methodOf(trainer)) {
			r.Fail(block, "%s needs one of the trainer types %s; remove it to train with %s", block.Key, strings.Join(learners.Names(supports), ", "), trainer)
		}
	}
	check(n.Get("network_settings", "memory"), func(m learn.Method) bool { return m.Supports.Memory })
	check(n.Get("behavioral_cloning"), func(m learn.Method) bool { return m.Supports.Cloning })
	for _, signal := range signalKeys {
		check(n.Get("reward_signals", signal), func(m learn.Method) bool { return m.Supports.Signals })
	}
}

// noticeReplayLimits tells of settings that a method with a replay memory cannot honour.
func (r *reader) noticeReplayLimits(n *settings.Node, b Behavior) {
	signals := b.RewardSignals
	for i, signal := range []*Signal{signals.Curiosity, signals.RND, signals.GAIL} {
		gamma := n.Get("reward_signals", signalKeys[i], "gamma")
		if signal != nil && gamma != nil && signal.Gamma != signals.Extrinsic.Gamma {
			r.Notice(gamma, "%s has one value for all rewards, so %s is discounted by the extrinsic gamma, %g", b.TrainerType, signalKeys[i], signals.Extrinsic.Gamma)
		}
	}
	if b.Cloning != nil && (b.Cloning.NumEpoch > 0 || b.Cloning.SamplesPerUpdate > 0) {
		r.Notice(n.Get("behavioral_cloning"), "%s clones one minibatch for each of its own, so num_epoch and samples_per_update have no effect", b.TrainerType)
	}
}
