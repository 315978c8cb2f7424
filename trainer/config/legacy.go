package config

import (
	"cmp"
	"slices"

	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/trainer/internal/learners"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

const legacyDefaultKey = "default"

// Flat keys that have no place of their own in the current format.
var (
	oldRewardKeys = []string{"gamma", "use_curiosity", "curiosity_strength", "curiosity_enc_size"}
	oldUpdateKeys = []string{"train_interval", "num_update"}
	// ML-Agents added these itself, and users copied them from its console.
	oldIgnoredKeys = []string{"summary_path", "model_path", "output_path", "reward_signal_num_update"}
)

// legacyKeys returns the flat keys of a legacy trainer section, each with the
// path that it has in the current format.
func legacyKeys() (keys []string, paths map[string][]string) {
	paths = map[string][]string{}
	add := func(key string, path ...string) {
		keys = append(keys, key)
		paths[key] = path
	}
	add("trainer", "trainer_type")
	for _, key := range allHyperparameterKeys() {
		add(key, "hyperparameters", key)
	}
	for _, key := range settings.Keys(new(Network).table()) {
		if key != "memory" {
			add(key, "network_settings", key)
		}
	}
	add("use_recurrent")
	for _, key := range settings.Keys(new(Memory).table()) {
		add(key, "network_settings", "memory", key)
	}
	for _, key := range settings.Keys(behaviorTable()) {
		if !slices.Contains([]string{"trainer_type", "hyperparameters", "network_settings"}, key) {
			add(key, key)
		}
	}
	add("pretraining", "behavioral_cloning")
	for _, key := range slices.Concat(oldRewardKeys, oldUpdateKeys, oldIgnoredKeys) {
		add(key)
	}
	return keys, paths
}

func hasKey(block *settings.Node, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return block.Get(key) != nil })
}

// hasSectionWith reports whether one of the sections holds one of the keys.
func hasSectionWith(sections *settings.Node, keys []string) bool {
	return slices.ContainsFunc(sections.Children, func(section *settings.Node) bool { return hasKey(section, keys) })
}

func hasLegacyTrainer(file *settings.Node) bool {
	keys, _ := legacyKeys()
	return !hasKey(file, []string{"measure", "thresholds"}) && hasSectionWith(file.Without(topKeys()...), keys)
}

// legacySection returns a legacy behaviour in the current format. Its keys
// replace those of the default section whole, blocks included.
func (r *reader) legacySection(file, name *settings.Node) *settings.Node {
	at := name.Place
	section := r.followNames(file, name)
	if section == nil || r.Full() {
		return settings.NewBlock(at, name.Key)
	}
	flat := settings.NewBlock(at, name.Key, r.Block(file.Get(legacyDefaultKey))...).With(r.Block(section)...)
	converted := settings.NewBlock(at, name.Key, settings.NewScalar(at, "summary_freq", "10000"), r.oldRewards(flat))
	if flat.Get("self_play").Given() {
		converted = converted.With(settings.NewBlock(at, "self_play",
			settings.NewScalar(at, "swap_steps", "20000"), settings.NewScalar(at, "team_change", "100000")))
	}
	recurrent := r.IsOn(flat.Get("use_recurrent"))
	if recurrent {
		converted = settings.Overlay(converted, settings.Nest(settings.NewBlock(flat.Get("use_recurrent").Place, ""), "network_settings", "memory"))
	}
	flat = flat.With(r.oldUpdates(flat))
	keys, paths := legacyKeys()
	for _, entry := range flat.Children {
		path, known := paths[entry.Key]
		switch {
		case !known:
			r.failLegacyKey(entry, keys)
		case slices.Contains(oldIgnoredKeys, entry.Key):
			r.Ignore(entry.Key)
		case path == nil, slices.Contains(path, "memory") && !recurrent:
		default:
			converted = settings.Overlay(converted, settings.Nest(entry, path...))
		}
	}
	converted = r.withoutOtherMethods(settings.NewBlock(at, name.Key, converted.Children...), section)
	// Beta and epsilon always decayed, whatever the learning rate did.
	return withSchedule(converted, string(learn.Linear))
}

// followNames returns the section that n is or names. It returns nil after a mistake.
func (r *reader) followNames(file, n *settings.Node) *settings.Node {
	section := n
	for hops := 0; section.Is(settings.ScalarKind); hops++ {
		section = file.Get(section.Text)
		if section == nil || hops > settings.MaxDepth {
			r.Fail(n, "%s must be a block of settings, or the name of a section that is one, not %s", n.Key, n.Describe())
			return nil
		}
	}
	return section
}

// withoutOtherMethods drops the hyperparameters that a behaviour's method lacks, as
// ML-Agents did: one default section served every method. Those in its own section get a notice.
func (r *reader) withoutOtherMethods(converted, section *settings.Node) *settings.Node {
	_, known := learners.Find(trainerOf(converted))
	given := converted.Get("hyperparameters")
	if !known || given == nil {
		return converted
	}
	kept := given
	for _, entry := range given.Children {
		if slices.Contains(keysOf(trainerOf(converted)), entry.Key) {
			continue
		}
		kept = kept.Without(entry.Key)
		if section.Get(entry.Key) != nil {
			r.Notice(entry, "%s is not a setting of %s, so it has no effect", entry.Key, trainerOf(converted))
		}
	}
	return converted.With(kept)
}

// oldRewards returns the reward_signals block that the keys from before reward signals amount to, or nil.
func (r *reader) oldRewards(flat *settings.Node) *settings.Node {
	if !hasKey(flat, oldRewardKeys) {
		return nil
	}
	if flat.Get("reward_signals").Given() { // and so the file was for a version that had dropped them
		for _, entry := range flat.Children {
			if slices.Contains(oldRewardKeys, entry.Key) {
				r.Notice(entry, "%s has no effect beside reward_signals, which took its place", entry.Key)
			}
		}
		return nil
	}
	at, gamma := flat.Place, flat.Get("gamma")
	signals := settings.NewBlock(at, "reward_signals", settings.NewBlock(at, "extrinsic", gamma))
	if !r.IsOn(flat.Get("use_curiosity")) {
		return signals
	}
	// Curiosity was added to the game's reward, so the two had one discount.
	strength := cmp.Or(flat.Get("curiosity_strength"), settings.NewScalar(at, "", "0.01"))
	size := cmp.Or(flat.Get("curiosity_enc_size"), settings.NewScalar(at, "", "128"))
	return signals.With(settings.NewBlock(flat.Get("use_curiosity").Place, "curiosity", gamma, strength.As("strength"), size.As("encoding_size")))
}

// oldUpdates returns the steps_per_update of num_update updates every train_interval steps, or nil.
func (r *reader) oldUpdates(flat *settings.Node) *settings.Node {
	first := cmp.Or(flat.Get("train_interval"), flat.Get("num_update"))
	if first == nil {
		return nil
	}
	if flat.Get("steps_per_update") != nil {
		r.Notice(first, "%s has no effect beside steps_per_update, which took its place", first.Key)
		return nil
	}
	interval, updates := 1, 1
	r.Read(settings.NewBlock(flat.Place, "", flat.Get("train_interval"), flat.Get("num_update")), []settings.Setting{
		settings.Count("train_interval", &interval, 1, 1_000_000),
		settings.Count("num_update", &updates, 1, 1_000_000),
	})
	return settings.NewNumber("steps_per_update", float64(interval)/float64(updates)).At(first.Place)
}

func (r *reader) failLegacyKey(entry *settings.Node, keys []string) {
	table := make([]settings.Setting, len(keys))
	for i, key := range keys {
		table[i].Key = key
		if key == "reward_signals" {
			table[i].Inner = new(RewardSignals).table
		}
	}
	r.FailKey(entry, table)
}
