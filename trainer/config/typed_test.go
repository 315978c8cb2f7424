package config_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/trainer/config"
)

func TestTypedSettingsEqualStrings(t *testing.T) {
	typed := sources(current, pond)
	typed.Params = map[string]float64{"depth": 2.5, "weather": 0}
	typed.EditRun = func(r *config.Run) { r.Copies = 3 }
	typed.EditBehavior = func(name string, b *config.Behavior) {
		if name == "Pike" {
			b.Network.HiddenUnits = 7
			b.Hyperparameters["beta"] = 0.25
		}
	}
	want := mustLoad(t, sources(current, pond, "depth=2.5", "weather=calm", "run.copies=3", "Pike.network_settings.hidden_units=7", "Pike.hyperparameters.beta=0.25"))
	same(t, "the config", mustLoad(t, typed), want)

	typed.EditBehavior = func(_ string, b *config.Behavior) { b.MaxSteps = -1 }
	mustRefuse(t, typed, "Sources.EditBehavior: max_steps must be from 1")
	typed.EditBehavior = func(_ string, b *config.Behavior) { b.Hyperparameters["betta"] = 1 }
	mustRefuse(t, typed, `Sources.EditBehavior: unknown key "betta"`)
	typed.Params["depth"] = 11
	mustRefuse(t, typed, "Sources.Params: depth must be from 0 to 10")
}

func TestFixedParametersDecideTheBehaviors(t *testing.T) {
	asked := 0
	scene := &config.Scene{Params: pond.Params, Behaviors: func(fixed map[string]float64) ([]string, error) {
		asked++
		return []string{"Duck", "Pike", "Elk"}[:int(fixed["eyes"])], nil
	}}
	const text = "default_settings: {}\nbehaviors: {Pike: {}}\nenvironment_parameters: {eyes: 2}"
	same(t, "by the file", len(mustLoad(t, sources(text, scene)).Behaviors), 2)
	asked = 0
	c, _ := config.Load(sources(text, scene, "eyes=3", "Elk.max_steps=5"))
	same(t, "by a set", c.Behaviors["Elk"].MaxSteps, 5)
	same(t, "the times that the scene was asked", asked, 1)
}

func TestAnEvaluationHasParametersOfItsOwn(t *testing.T) {
	const run = "run:\n  team: 1\n  evaluation:\n    level: test.yaml\n    parameters:\n      weather: storm\n" +
		"      depth: {sampler_type: uniform, sampler_parameters: {min_value: 8, max_value: 10}}\n"
	same(t, "the run", mustLoad(t, sources(run, pond)).Run, config.Run{Team: "1", Evaluation: config.Evaluation{
		Level: "test.yaml",
		Parameters: map[string]config.Sampler{
			"weather": {Type: "constant", Value: 1, Choice: "storm"}, "depth": {Type: "uniform", Min: 8, Max: 10},
		},
	}})
	mustLoad(t, sources(run, nil))
	mustRefuse(t, sources(run, pond, "run.evaluation.parameters.eyes=2"), "--set run.evaluation.parameters.eyes=2: eyes is fixed")
	mustRefuse(t, sources(run, pond, "run.evaluation.parameters.dept=2"), `--set run.evaluation.parameters.dept=2: unknown parameter "dept"`)
}

func TestEachSettingSaysWhetherAResumeMayChangeIt(t *testing.T) {
	before := mustLoad(t, sources(current, pond, "run.opponent=a"))
	for set, want := range map[string]bool{
		"max_steps=9": false, "hyperparameters.beta=1": false, "network_settings.deterministic=true": false, "depth=1": false,
		"Duck.reward_signals.curiosity.strength=1": false, "Duck.self_play.window=3": false, "run.opponent=b": false,

		"network_settings.hidden_units=9": true, "network_settings.memory={}": true, "eyes=2": true, "self_play=null": true,
		"reward_signals.rnd={}": true, "Duck.reward_signals.curiosity.encoding_size=9": true, "run.opponent=null": true,
		"run.evaluation.parameters.depth=1": true, "run.team=1": true,
	} {
		changes := config.Diff(before, mustLoad(t, sources(current, pond, "run.opponent=a", set)))
		if len(changes) == 0 {
			t.Errorf("%s changes nothing", set)
		}
		for _, change := range changes {
			same(t, set+": "+change.Key, change.Fixed, want)
		}
	}
}

func TestAnotherMethodDoesNotTakeOverTheHyperparameters(t *testing.T) {
	const text = "default_settings: {hyperparameters: {batch_size: 256, buffer_size: 4096, shared_critic: true}}"
	c := mustLoad(t, sources(text, pond, "hyperparameters.batch_size=64", "trainer_type=sac"))
	h := c.Behaviors["Duck"].Hyperparameters
	same(t, "SAC's sizes", []any{h["batch_size"], h["buffer_size"]}, []any{64.0, 50_000.0})
	same(t, "the notices", len(c.Notices), 1)
	c = mustLoad(t, sources(text, pond, "trainer_type=poca"))
	same(t, "POCA's buffer", c.Behaviors["Duck"].Hyperparameters["buffer_size"], 4096.0)
}
