package cli_test

import (
	"bytes"
	"testing"
)

func TestDifficultyPicksFromARunsModels(t *testing.T) {
	t.Chdir(t.TempDir())
	writeConfig(t, "a.yaml", "0.001", "")
	const quick = " --episodes 2 --set max_ticks=150"
	train(t, 0, "flag a.yaml --run-id r")
	train(t, 0, "difficulty flag r"+quick, "results/r/models/", "Wrote results/r/easy.safetensors", "takes less than 70%")

	result := trainJSON(t, "difficulty flag results/r best -o models --episodes 6 --set max_ticks=400", "fair")
	hard := result["rungs"].([]any)[2].(map[string]any)
	if hard["name"] != "hard" || hard["from"] != "best" || hard["below"] != "medium" || hard["wins"].(float64) < 30 {
		t.Error(result)
	}
	if !bytes.Equal(read(t, result["rungs"].([]any)[0].(map[string]any)["from"].(string)), read(t, "models/easy.safetensors")) {
		t.Error("easy is not the model that it is said to be")
	}
	train(t, 2, "difficulty flag r chaser"+quick, "chaser is not a model")
	train(t, 2, "difficulty flag best flag/best v1 -o models"+quick, "there are 2")
	train(t, 0, "cartpole a.yaml")
	train(t, 2, "difficulty cartpole results/cartpole", "no contest")
}
