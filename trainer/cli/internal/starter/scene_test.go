package starter

import (
	"testing"

	"github.com/gymkhana/gymkhana/scenes/scenetest"
	"github.com/gymkhana/gymkhana/trainer/run"
)

func TestTheSceneIsSound(t *testing.T) { scenetest.Check(t, Definition) }

func TestAnAgentLearnsIt(t *testing.T) {
	outcome, err := run.Train(t.Context(), run.Request{Scene: Definition, ResultsDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if outcome.MeanReward < 15 {
		t.Errorf("the trained agent earns %.1f an episode, want at least 15", outcome.MeanReward)
	}
}
