package config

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

func (c *Cloning) settings() []setting {
	return []setting{
		text("demo_path", &c.DemoPath),
		count("steps", &c.Steps, 0, maxSteps),
		number("strength", &c.Strength, 0, 1000),
		count("samples_per_update", &c.SamplesPerUpdate, 0, maxBuffer),
		nullable(count("num_epoch", &c.NumEpoch, 0, 1000)),
		nullable(count("batch_size", &c.BatchSize, 0, maxBuffer)),
	}
}

// nullable lets a null leave s at its default.
func nullable(s setting) setting {
	read := s.read
	s.read = func(r *reader, n *node) {
		if n.given() {
			read(r, n)
		}
	}
	return s
}

func (s *Signal) gailSettings() []setting {
	return append(s.intrinsicSettings(), text("demo_path", &s.DemoPath), flag("use_actions", &s.UseActions),
		setting{key: "use_vail", read: func(r *reader, n *node) {
			var on bool
			if flag(n.key, &on).read(r, n); on {
				r.notice(n, "use_vail has no effect: the discriminator is always held back by mixup")
			}
		}})
}

// checkDemos refuses imitation with nothing to imitate.
func (r *reader) checkDemos(n *node) {
	for _, block := range []*node{n.get("behavioral_cloning"), n.get("reward_signals", "gail")} {
		if path := block.get("demo_path"); block.given() && (!path.given() || path.is(scalarKind) && path.text == "") {
			r.fail(block, "%s needs a demo_path: a replay, a demonstration or a folder of them", block.key)
		}
	}
}
