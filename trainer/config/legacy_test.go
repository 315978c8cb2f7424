package config_test

import (
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/trainer/config"
)

const legacy = `default:
  trainer: ppo
  lambd: 0.9
  learning_rate_schedule: constant
  max_steps: 2.0e6
  hidden_units: 40
  use_recurrent: false
  memory_size: 32
  reward_signals:
    extrinsic: {strength: 1.0, gamma: 0.8}
    curiosity: {strength: 0.05, gamma: 0.7, encoding_size: 24}
Duck:
  use_recurrent: true
  reward_signals:
    extrinsic: {strength: 2.0}
  self_play:
    play_against_current_self_ratio: 0.25
Heron:
  batch_size: 16
Pike: Heron
`

const legacyConverted = `default_settings:
  hyperparameters: {lambd: 0.9, learning_rate_schedule: constant, beta_schedule: linear, epsilon_schedule: linear}
  network_settings: {hidden_units: 40}
  max_steps: 2000000
  summary_freq: 10000
behaviors:
  Duck:
    network_settings: {memory: {memory_size: 32}}
    reward_signals: {extrinsic: {strength: 2}}
    self_play: {play_against_latest_model_ratio: 0.25, swap_steps: 20000, team_change: 100000}
  Pike:
    hyperparameters: {batch_size: 16}
    reward_signals:
      extrinsic: {gamma: 0.8}
      curiosity: {strength: 0.05, gamma: 0.7, network_settings: {hidden_units: 24}}
`

const legacyCurriculum = `Duck:
  measure: progress
  thresholds: [0.3]
  min_lesson_length: 12
  signal_smoothing: true
  parameters:
    depth: [1.0, 4]
`

const curriculumConverted = `environment_parameters:
  depth:
    curriculum:
      - {name: Lesson0, value: 1, completion_criteria: {behavior: Duck, measure: progress, threshold: 0.3, min_lesson_length: 12}}
      - {name: Lesson1, value: 4}
`

func withCurriculum(curriculum string) config.Sources {
	s := sources(legacy, pond)
	s.Curriculum = config.File{Name: "lessons.yaml", Data: []byte(curriculum)}
	return s
}

func TestALegacyFileEqualsItsConversion(t *testing.T) {
	c := mustLoad(t, sources(legacy, pond))
	same(t, "the behaviours", c.Behaviors, mustLoad(t, sources(legacyConverted, pond)).Behaviors)
	same(t, "the notices", c.Notices, []string{"c.yaml:18: Heron and any other behavior that pond lacks are passed over"})
	same(t, "the behaviours without a scene", len(mustLoad(t, sources(legacy, nil)).Behaviors), 3)
}

func TestALegacyCurriculumEqualsItsConversion(t *testing.T) {
	want := mustLoad(t, sources(curriculumConverted, pond)).Parameters
	for name, s := range map[string]config.Sources{
		"as a curriculum":       withCurriculum(legacyCurriculum),
		"in the current format": withCurriculum(curriculumConverted),
		"as the config":         sources(legacyCurriculum, pond),
		"inside a config":       sources(legacyConverted+"curriculum:\n  "+strings.ReplaceAll(legacyCurriculum, "\n", "\n  "), pond),
	} {
		same(t, name, mustLoad(t, s).Parameters, want)
	}
}

func TestLegacySamplers(t *testing.T) {
	c := mustLoad(t, sources("parameter_randomization:\n  resampling-interval: 500\n  depth: {sampler-type: uniform, min_value: 2, max_value: 6}\n", pond))
	same(t, "depth", c.Parameters[0].Lessons[0].Value, config.Sampler{Type: "uniform", Min: 2, Max: 6})
	const alone = "resampling-interval: 500\ndepth: {sampler-type: uniform, min_value: 2, max_value: 6}\n"
	same(t, "a file of them alone", mustLoad(t, sources(alone, pond)).Parameters, c.Parameters)
	same(t, "that file as a curriculum", mustLoad(t, withCurriculum(alone)).Parameters, c.Parameters)
}

func TestKeysThatMLAgentsPassedOverAreReportedTogether(t *testing.T) {
	text := strings.NewReplacer("lambd:", "lambda:", "  use_recurrent: true", "  curiosity: {strength: 0.1}").Replace(legacy)
	mustRefuse(t, sources(text, pond),
		`c.yaml:3: unknown key "lambda"; did you mean "lambd"?`,
		`c.yaml:13: unknown key "curiosity" here; did you mean "reward_signals.curiosity"?`)
}

func TestLegacyMistakes(t *testing.T) {
	mustRefuse(t, sources("default: {trainer: ppo}\nDuk: {beta: 0.1}\n", pond), `c.yaml:2: unknown behavior "Duk"; did you mean "Duck"?`)
	mustRefuse(t, sources("Duck: {trainer: ppo}\nPike: Pike\n", pond), `c.yaml:2: Pike must be a block of settings`)
	for _, c := range [][3]string{
		{"[1.0, 4]", "[1, 2, 3]", `lessons.yaml:7: depth needs 2 values`},
		{"[1.0, 4]", "[1, 40]", `lessons.yaml:7: depth must be from 0 to 10`},
		{"depth", "dept", `lessons.yaml:7: unknown parameter "dept"; did you mean "depth"?`},
		{"Duck", "Duk", `lessons.yaml:1: unknown behavior "Duk"; did you mean "Duck"?`},
		{"0.3", "30", `lessons.yaml:3: a threshold on progress must be from 0 to 1`},
		{"signal_smoothing", "signal_smothing", `lessons.yaml:5: unknown key "signal_smothing"`},
	} {
		mustRefuse(t, withCurriculum(strings.Replace(legacyCurriculum, c[0], c[1], 1)), c[2])
	}
}

func TestTheOldestKeysEqualTheirConversion(t *testing.T) {
	for old, converted := range map[string]string{
		"trainer: ppo, gamma: 0.9, use_curiosity: false, curiosity_strength: 0.5": "reward_signals: {extrinsic: {gamma: 0.9}}",
		"gamma: 0.9, use_curiosity: true, curiosity_enc_size: 64":                 "reward_signals: {extrinsic: {gamma: 0.9}, curiosity: {gamma: 0.9, strength: 0.01, encoding_size: 64}}",
		"gamma: 0.9, reward_signals: {extrinsic: {gamma: 0.8}}":                   "reward_signals: {extrinsic: {gamma: 0.8}}",
		"trainer: sac, train_interval: 5, num_update: 2":                          "trainer: sac, steps_per_update: 2.5",
		"trainer: sac, beta: 0.1, summary_path: here":                             "trainer: sac",
		"pretraining: {demo_path: a.demo}":                                        "behavioral_cloning: {demo_path: a.demo}",
	} {
		got, want := mustLoad(t, sources("default: {"+old+"}", pond)), mustLoad(t, sources("default: {"+converted+"}", pond))
		same(t, old, config.Diff(got, want), nil)
	}
	mustRefuse(t, sources("default:\n  gamma: 2", pond), "c.yaml:2: gamma must be from 0 to 1")
}

func TestACurriculumMayBeOneJSONFileForEachBehavior(t *testing.T) {
	duck := config.File{Name: `lessons\Duck.json`, Data: []byte("{\n\t\"measure\" : \"progress\",\n\t\"thresholds\":[0.3],\n" +
		"\t\"min_lesson_length\": 12, \"signal_smoothing\": true,\n\t\"parameters\": {\"depth\": [1.0, 4]}\n}")}
	pike := config.File{Name: "lessons/Pike.json", Data: []byte(`{"measure": "reward", "thresholds": [2], "parameters": {"reeds": [0, 5]}}`)}
	want := mustLoad(t, sources(curriculumConverted, pond)).Parameters
	same(t, "as the config", mustLoad(t, config.Sources{Config: duck, Scene: pond}).Parameters, want)
	both := mustLoad(t, config.Sources{Curricula: []config.File{duck, pike}, Scene: pond}).Parameters
	same(t, "depth", both[:1], want)
	same(t, "whose lessons reeds has", both[1].Lessons[0].Criteria.Behavior, "Pike")
}
