package config

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/internal/settings"
)

// table is that of the top level. The scene may be nil.
func (c *Config) table(scene *Scene) []settings.Setting {
	environment := append(
		settings.Ignored("env_path", "env_args", "base_port", "num_envs", "num_areas", "timeout_wait",
			"max_lifetime_restarts", "restarts_rate_limit_n", "restarts_rate_limit_period_s"),
		settings.OmitIf(settings.Count("seed", &c.Seed, -1, math.MaxInt64), "-1"),
		settings.Text("level", &c.Level),
	)
	return slices.Concat(c.argumentSettings(), []settings.Setting{
		{Key: presetKey}, {Key: behaviorsKey}, {Key: defaultsKey}, {Key: parametersKey}, {Key: "curriculum"}, {Key: samplersKey},
		settings.Block("run", c.Run.table(scene)...),
		settings.Block("env_settings", environment...),
		settings.Block("checkpoint_settings", c.Checkpoint.table()...),
		ignoredBlock("engine_settings", "width", "height", "quality_level", "time_scale",
			"target_frame_rate", "capture_frame_rate", "no_graphics", "no_graphics_monitor"),
		ignoredBlock("torch_settings", "device"),
	}, settings.Ignored("debug"))
}

func topKeys() []string { return settings.Keys(new(Config).table(nil)) }

// ignoredBlock is a block that only Unity uses. Its keys are still checked.
func ignoredBlock(key string, keys ...string) settings.Setting {
	var table []settings.Setting
	for _, inner := range keys {
		table = append(table, settings.Setting{Key: inner})
	}
	return settings.Setting{Key: key, Read: func(r *settings.Reader, n *settings.Node) {
		r.Read(n, table)
		r.Ignore(key)
	}}
}

func (r *Run) table(scene *Scene) []settings.Setting {
	return []settings.Setting{
		settings.Fixed(settings.OmitIf(settings.Count("copies", &r.Copies, 0, 65_536), "0")),
		settings.FixedPresence(settings.Text("opponent", &r.Opponent)),
		settings.Fixed(settings.Text("team", &r.Team)),
		settings.OmitIf(settings.Count("patience", &r.Patience, 0, maxSteps/10), "0"),
		settings.Block("evaluation", r.Evaluation.table(scene)...),
	}
}

// table fixes what is played, since the best score so far would not compare with the next.
func (e *Evaluation) table(scene *Scene) []settings.Setting {
	return []settings.Setting{
		settings.OmitIf(settings.Count("interval", &e.Interval, 0, maxSteps), "0"),
		settings.OmitIf(settings.Count("episodes", &e.Episodes, 0, 1_000_000), "0"),
		settings.Fixed(settings.Text("opponent", &e.Opponent)),
		settings.Fixed(samplersSetting("parameters", &e.Parameters, scene)),
		settings.Fixed(settings.Text("level", &e.Level)),
	}
}

func (c *Checkpoint) table() []settings.Setting {
	return append([]settings.Setting{
		settings.Text("run_id", &c.RunID),
		settings.Text("results_dir", &c.ResultsDir),
		settings.Text("initialize_from", &c.InitializeFrom),
		settings.OmitIf(settings.Flag("resume", &c.Resume), "false"),
		settings.OmitIf(settings.Flag("force", &c.Force), "false"),
		{Key: "load_model", Read: func(r *settings.Reader, n *settings.Node) { // the old name of resume
			c.Resume = r.IsOn(n) || c.Resume
		}},
		{Key: "inference", Read: func(r *settings.Reader, n *settings.Node) {
			if n.Given() && r.IsOn(n) {
				r.Fail(n, "inference is not supported; remove it to train, or use train eval to play a model")
			}
		}},
	}, settings.Ignored("train_model")...)
}
