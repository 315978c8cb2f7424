package config_test

import (
	"encoding/json"
	"testing"

	"github.com/gymkhana/gymkhana/trainer/config"
)

func TestAConfigSurvivesJSON(t *testing.T) {
	for _, scene := range []*config.Scene{pond, nil} {
		c, again := mustLoad(t, sources(current, scene)), new(config.Config)
		data, err := json.Marshal(c)
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(data, again); err != nil {
			t.Fatal(err)
		}
		same(t, "the config", again, c)
	}
}

func TestAStoredConfigTakesNewSets(t *testing.T) {
	before := mustLoad(t, sources(current, pond, "even_checkpoints=true"))
	same(t, "checkpoint_interval", before.Behaviors["Duck"].CheckpointInterval, 6e9/5)
	after := mustLoad(t, sources(string(before.YAML()), pond, "max_steps=7e9"))
	same(t, "the changes", config.Diff(before, after), []config.Change{
		{Key: "Duck.max_steps", Old: "6000000000", New: "7000000000"},
		{Key: "Pike.max_steps", Old: "500000", New: "7000000000"},
	})
}

func TestSetsAddAndRemoveBlocks(t *testing.T) {
	c := mustLoad(t, sources(current, pond, "depth=4", "self_play=null", `run.opponent=C:\my: model #1`))
	same(t, "depth", c.Parameters[0].Lessons, []config.Lesson{{Name: "depth", Value: config.Sampler{Type: "constant", Value: 4}}})
	same(t, "self_play", c.Behaviors["Duck"].SelfPlay, nil)
	same(t, "the opponent", c.Run.Opponent, `C:\my: model #1`)
	signals := mustLoad(t, config.Sources{Scene: pond, Sets: []string{"reward_signals.rnd.strength=0.1"}}).Behaviors["Pike"].RewardSignals
	same(t, "the strengths", []float64{signals.Extrinsic.Strength, signals.RND.Strength}, []float64{1, 0.1})
}
