package config

import "github.com/gymkhana/gymkhana/internal/settings"

// Cloning is the behavioral_cloning block.
type Cloning struct {
	DemoPath string
	// Steps is the step by which cloning has faded out; with 0 it never does.
	Steps int64
	// Strength multiplies the learning rate.
	Strength float64
	// SamplesPerUpdate is the whole demonstration if zero. NumEpoch and BatchSize are the trainer's if zero.
	SamplesPerUpdate, NumEpoch, BatchSize int
}

// DemoPaths returns those of the demonstrations that the behaviour learns from.
func (b *Behavior) DemoPaths() (paths []string) {
	if b.Cloning != nil {
		paths = append(paths, b.Cloning.DemoPath)
	}
	if b.RewardSignals.GAIL != nil {
		paths = append(paths, b.RewardSignals.GAIL.DemoPath)
	}
	return paths
}

func (c *Cloning) table() []settings.Setting {
	return []settings.Setting{
		settings.Text("demo_path", &c.DemoPath),
		settings.Count("steps", &c.Steps, 0, maxSteps),
		settings.Number("strength", &c.Strength, 0, 1000),
		settings.Count("samples_per_update", &c.SamplesPerUpdate, 0, maxBuffer),
		settings.Nullable(settings.Count("num_epoch", &c.NumEpoch, 0, 1000)),
		settings.Nullable(settings.Count("batch_size", &c.BatchSize, 0, maxBuffer)),
	}
}

func (s *Signal) gailSettings() []settings.Setting {
	return append(s.intrinsicSettings(),
		settings.Text("demo_path", &s.DemoPath),
		settings.Fixed(settings.Flag("use_actions", &s.UseActions)),
		settings.Setting{Key: "use_vail", Read: func(r *settings.Reader, n *settings.Node) {
			if r.IsOn(n) {
				r.Notice(n, "use_vail has no effect: the discriminator is always held back by mixup")
			}
		}})
}

// checkDemos refuses imitation with nothing to imitate.
func (r *reader) checkDemos(n *settings.Node) {
	for _, block := range []*settings.Node{n.Get("behavioral_cloning"), n.Get("reward_signals", "gail")} {
		path := block.Get("demo_path")
		if block.Given() && (!path.Given() || path.Is(settings.ScalarKind) && path.Text == "") {
			r.Fail(block, "%s needs a demo_path: a replay, a demonstration or a folder of them", block.Key)
		}
	}
}
