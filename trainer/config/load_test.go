package config_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/config"
)

var pond = &config.Scene{Name: "pond", Behaviors: behaviors("Duck", "Pike"), Params: []env.Param{
	{Name: "depth", Min: 0, Max: 10}, {Name: "reeds", Min: 0, Max: 5, Whole: true},
	{Name: "weather", Choices: []string{"calm", "storm"}}, {Name: "eyes", Min: 1, Max: 9, Fixed: true},
}}

func behaviors(names ...string) func(map[string]float64) ([]string, error) {
	return func(map[string]float64) ([]string, error) { return names, nil }
}

func sources(text string, scene *config.Scene, sets ...string) config.Sources {
	return config.Sources{Config: config.File{Name: "c.yaml", Data: []byte(text)}, Scene: scene, Sets: sets}
}

// mustLoad also checks that the config reads back from its own YAML.
func mustLoad(t *testing.T, s config.Sources) *config.Config {
	t.Helper()
	c, err := config.Load(s)
	if err != nil {
		t.Fatal(err)
	}
	checkRoundTrip(t, c, s.Scene)
	return c
}

func checkRoundTrip(t *testing.T, c *config.Config, scene *config.Scene) {
	t.Helper()
	again, err := config.Load(sources(string(c.YAML()), scene))
	if err != nil {
		t.Fatalf("%v\nin its own YAML:\n%s", err, c.YAML())
	}
	if again.Notices = c.Notices; !reflect.DeepEqual(c, again) {
		t.Fatalf("it reads back with the changes %v from:\n%s", config.Diff(c, again), c.YAML())
	}
}

// mustRefuse wants an error with one line for each of the given beginnings.
func mustRefuse(t *testing.T, s config.Sources, lines ...string) {
	t.Helper()
	_, err := config.Load(s)
	if !slices.EqualFunc(strings.Split(fmt.Sprint(err), "\n"), lines, strings.HasPrefix) {
		t.Errorf("%.200q %q\ngot:  %.600v\nwant: %s", s.Config.Data, s.Sets, err, strings.Join(lines, "\n"))
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}

const current = `default_settings:
  trainer_type: ppo
  max_steps: 5.0e5
  hyperparameters: &shared
    learning_rate: 1e-3
    learning_rate_schedule: constant
  network_settings: {normalize: yes}
behaviors:
  Duck:
    max_steps: 6_000_000_000
    hyperparameters:
      <<: *shared
      buffer_size: 2e4
    reward_signals:
      curiosity: {strength: 0.02, encoding_size: 48}
    self_play: {save_steps: 700}
environment_parameters:
  weather: storm
  reeds:
    sampler_type: uniform
    sampler_parameters: {min_value: 1, max_value: 3}
  depth:
    curriculum:
      - name: shallow
        value: 1.5
        completion_criteria: {behavior: Duck, threshold: 0.7, min_lesson_length: 30}
      - name: deep
        value: {sampler_type: gaussian, sampler_parameters: {mean: 8, st_dev: 3}}
`

// exported has the shape of the configuration.yaml in ML-Agents' results.
const exported = `default_settings: null
behaviors:
  Duck: &duck
    trainer_type: ppo
    hyperparameters: {batch_size: 64, shared_critic: false, beta_schedule: constant}
    checkpoint_interval: 500000
    network_settings: &network
      {normalize: false, hidden_units: 96, vis_encode_type: simple, memory: null, goal_conditioning_type: hyper, deterministic: false}
    reward_signals:
      extrinsic: {gamma: 0.9, strength: 1.0, network_settings: *network}
      rnd: {gamma: 0.8, strength: 0.1, network_settings: *network, learning_rate: 0.0001, encoding_size: null}
    init_path: null
    even_checkpoints: false
    threaded: false
    self_play: null
    behavioral_cloning: null
  Pike: *duck
env_settings: {env_path: null, env_args: null, base_port: 5005, num_envs: 1, num_areas: 1, timeout_wait: 60, seed: -1,
  max_lifetime_restarts: 10, restarts_rate_limit_n: 1, restarts_rate_limit_period_s: 60}
engine_settings: {width: 84, height: 84, quality_level: 5, time_scale: 20, target_frame_rate: -1, capture_frame_rate: 60,
  no_graphics: false, no_graphics_monitor: false}
environment_parameters:
  depth:
    curriculum:
    - value: {sampler_type: constant, sampler_parameters: {seed: 4021, value: 2.0}}
      name: depth
      completion_criteria: null
checkpoint_settings: {run_id: first, initialize_from: null, load_model: false, resume: false, force: true,
  train_model: false, inference: false, results_dir: results}
torch_settings: {device: null}
debug: false
`

func TestGapsTakeTheDefaultsOfMLAgents(t *testing.T) {
	same(t, "Duck", mustLoad(t, config.Sources{Scene: pond}).Behaviors["Duck"], config.Behavior{
		TrainerType: "ppo", MaxSteps: 500_000, SummaryFreq: 50_000, CheckpointInterval: 500_000, TimeHorizon: 64, KeepCheckpoints: 5,
		Hyperparameters: config.Hyperparameters{
			"batch_size": 1024.0, "buffer_size": 10240.0, "num_epoch": 3.0, "learning_rate": 3e-4, "beta": 5e-3, "epsilon": 0.2, "lambd": 0.95,
			"shared_critic": false, "learning_rate_schedule": "linear", "beta_schedule": "linear", "epsilon_schedule": "linear",
		},
		Network:       config.Network{HiddenUnits: 128, NumLayers: 2, Activation: "swish", VisEncodeType: "simple"},
		RewardSignals: config.RewardSignals{Extrinsic: &config.Signal{Gamma: 0.99, Strength: 1}},
	})
}

func TestTheCurrentFormat(t *testing.T) {
	c := mustLoad(t, sources(current, pond))
	duck, pike := c.Behaviors["Duck"], c.Behaviors["Pike"]
	same(t, "max_steps", []int64{duck.MaxSteps, pike.MaxSteps}, []int64{6e9, 5e5})
	same(t, "buffer_size", []any{duck.Hyperparameters["buffer_size"], pike.Hyperparameters["buffer_size"]}, []any{20000.0, 10240.0})
	same(t, "learning_rate", duck.Hyperparameters["learning_rate"], 0.001)
	same(t, "beta_schedule", duck.Hyperparameters["beta_schedule"], "constant")
	same(t, "normalize", duck.Network.Normalize, true)
	same(t, "the inherited extrinsic strength", duck.RewardSignals.Extrinsic.Strength, 1)
	same(t, "curiosity's width", duck.RewardSignals.Curiosity.Network.HiddenUnits, 48)
	same(t, "team_change", duck.SelfPlay.TeamChange, 3500)
	same(t, "Pike's self_play", pike.SelfPlay, nil)
	same(t, "the first lesson", c.Parameters[0].Lessons[0], config.Lesson{
		Name: "shallow", Value: config.Sampler{Type: "constant", Value: 1.5},
		Criteria: &config.Criteria{Behavior: "Duck", Measure: "reward", Threshold: 0.7, MinLessonLength: 30, SignalSmoothing: true},
	})
	same(t, "weather", c.Parameters[2].Lessons[0].Value.Value, 1)
	mustLoad(t, sources(current, nil))
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	for name, clean := range map[string]string{"current": current, "legacy": legacy} {
		want := mustLoad(t, sources(clean, pond))
		for _, text := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + clean + "---\n", strings.TrimSpace(clean)} {
			same(t, name, config.Diff(want, mustLoad(t, sources(text, pond))), nil)
		}
	}
}

func TestTheConfigurationThatMLAgentsWrites(t *testing.T) {
	c := mustLoad(t, sources(exported, pond))
	same(t, "checkpoint_settings", c.Checkpoint, config.Checkpoint{RunID: "first", ResultsDir: "results", Force: true})
	same(t, "rnd's width", c.Behaviors["Pike"].RewardSignals.RND.Network.HiddenUnits, 96)
	same(t, "depth", c.Parameters[0].Lessons[0].Value.Value, 2)
	if len(c.Notices) != 1 || !strings.Contains(c.Notices[0], "only to Unity") || !strings.Contains(c.Notices[0], "engine_settings") {
		t.Errorf("the notices are %q", c.Notices)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for _, c := range [][3]string{
		{"5.0e5", "1000.5", `c.yaml:3: max_steps must be a whole number`},
		{"5.0e5", "500,000", `c.yaml:3: max_steps must be a number without commas`},
		{"5.0e5", "0500", `c.yaml:3: max_steps is 0500, which ML-Agents may read as octal`},
		{"5.0e5", "1e30", `c.yaml:3: max_steps must be from 1 to`},
		{"1e-3", ".nan", `c.yaml:5: learning_rate must be a finite number`},
		{"1e-3", "", `c.yaml:5: learning_rate must be a finite number, not empty`},
		{"type: ppo", "type: pppo", `c.yaml:2: unknown trainer_type "pppo"; did you mean "ppo"?`},
		{"normalize", "normalise", `c.yaml:7: unknown key "normalise"; did you mean "normalize"?`},
		{"normalize: yes", "vis_encode_type: resnt", `c.yaml:7: unknown vis_encode_type "resnt"; did you mean "resnet"?`},
		{"normalize: yes", "memory: {memory_size: 7}", `c.yaml:7: memory_size must be even`},
		{"  Duck:", "  Duk:", `c.yaml:9: unknown behavior "Duk"; did you mean "Duck"?`},
		{"max_steps: 6_000_000_000", "beta: 0.1", `c.yaml:10: unknown key "beta" here; did you mean "hyperparameters.beta"?`},
		{"max_steps: 6_000_000_000", "behavioral_cloning: {steps: 5}", `c.yaml:10: behavioral_cloning needs a demo_path`},
		{"2e4", "100", `c.yaml:13: batch_size (1024) must not exceed buffer_size (100)`},
		{"curiosity:", "gail:", `c.yaml:15: gail needs a demo_path`},
		{"save_steps: 700", "window: 1, window: 2", `c.yaml:16: "window" is given twice`},
		{"weather: storm", "wether: storm", `c.yaml:18: unknown parameter "wether"; did you mean "weather"?`},
		{"storm", "strom", `c.yaml:18: unknown weather "strom"; did you mean "storm"?`},
		{"reeds:", "eyes:", `c.yaml:19: eyes is fixed for the whole run`},
		{"min_value: 1", "min_value: 4", `c.yaml:21: min_value (4) must not exceed max_value (3)`},
		{"1.5", "11", `c.yaml:25: depth must be from 0 to 10`},
		{"behavior: Duck", "behavior: Pyke", `c.yaml:26: unknown behavior "Pyke"; did you mean "Pike"?`},
		{"storm", "storm # caf\xe9", `c.yaml:18: this line is not UTF-8 text; save the file again with the encoding UTF-8`},
		{"  weather", "\tweather", `c.yaml:18: not valid YAML`},
		{current, "# nothing\n", `c.yaml: the file holds no settings`},
		{current, "- a list\n", `c.yaml:1: the file must be a block`},
		{current, "behaviors: {Duck: {}}", `c.yaml:1: there are no settings for "Pike"`},
	} {
		mustRefuse(t, sources(strings.Replace(current, c[0], c[1], 1), pond), c[2])
	}
}

func TestWhatPastingLeavesBehindIsNamed(t *testing.T) {
	for cause, text := range map[string]string{
		"tabs":            strings.ReplaceAll(current, "\n  ", "\n\t"),
		"no-break spaces": strings.Replace(current, ": ppo", ":\u00a0ppo", 1),
		"```":             "```yaml\n" + current + "```\n",
	} {
		if _, err := config.Load(sources(text, pond)); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestSetsOverrideTheFile(t *testing.T) {
	before := mustLoad(t, sources(current, pond))
	after := mustLoad(t, sources(current, pond, "Pike.hyperparameters.beta=0.5", "time_horizon=9", "weather=calm", "run.copies=3"))
	same(t, "the changes", config.Diff(before, after), []config.Change{
		{Key: "Duck.time_horizon", Old: "64", New: "9"},
		{Key: "Pike.hyperparameters.beta", Old: "0.005", New: "0.5"},
		{Key: "Pike.time_horizon", Old: "64", New: "9"},
		{Key: "environment_parameters.weather", Old: "storm", New: "calm"},
		{Key: "run.copies", Old: "unset", New: "3", Fixed: true},
	})
	mustRefuse(t, sources(current, pond, "beta=1"), `--set beta=1: unknown key "beta"; did you mean "hyperparameters.beta"?`)
	mustRefuse(t, sources(current, pond, "depth"), `--set depth: expected KEY=VALUE`)
}

func TestASetMaySpellAParameterInAnyCase(t *testing.T) {
	same(t, "the changes", config.Diff(mustLoad(t, sources(current, pond, "DEPTH=2")), mustLoad(t, sources(current, pond, "depth=2"))), nil)
	values, err := config.ParseParams(pond.Params, []string{"DEPTH=2", "environment_parameters.weather=Storm"})
	same(t, "the values", values, map[string]float64{"depth": 2, "weather": 1})
	same(t, "the error", err, nil)
	_, err = config.ParseParams(pond.Params, []string{"depth={sampler_type: uniform, sampler_parameters: {}}"})
	same(t, "a sampler is refused", strings.Contains(fmt.Sprint(err), "takes one value here"), true)
}

func TestSamplersDrawWhatTheParameterAllows(t *testing.T) {
	for _, c := range []struct {
		set             string
		low, high, mean float64
	}{
		{"reeds={sampler_type: uniform, sampler_parameters: {min_value: 1, max_value: 3}}", 1, 3, 2},
		{"depth={sampler_type: gaussian, sampler_parameters: {mean: 5, st_dev: 4}}", 0, 10, 5},
		{"depth={sampler_type: multirangeuniform, sampler_parameters: {intervals: [[0, 1], [7, 10]]}}", 0, 10, (0.5 + 3*8.5) / 4},
	} {
		sampler := mustLoad(t, config.Sources{Scene: pond, Sets: []string{c.set}}).Parameters[0].Lessons[0].Value
		random, low, high, mean := geom.Rand(1), math.Inf(1), math.Inf(-1), 0.0
		for range 10_000 {
			x := sampler.Sample(&random)
			low, high, mean = min(low, x), max(high, x), mean+x/10_000
		}
		if low < c.low || low > c.low+0.01 || high > c.high || high < c.high-0.01 || math.Abs(mean-c.mean) > 0.15 {
			t.Errorf("%s draws from %v to %v, with mean %v", c.set, low, high, mean)
		}
	}
}

func ExampleLoad() {
	file := config.File{Name: "duck.yaml", Data: []byte("behaviors:\n  Duck:\n    max_steps: 2.5\n")}
	_, err := config.Load(config.Sources{Config: file})
	fmt.Println(err)
	// Output: duck.yaml:3: max_steps must be a whole number, not 2.5
}
