package trainer_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
)

func TestEachEncoderLearns(t *testing.T) {
	for _, c := range []struct {
		side int
		set  string
		want nn.Encoder
	}{
		{15, "vis_encode_type=resnet", nn.ResNet},
		{6, "vis_encode_type=match3", nn.Match3},
		{20, "vis_encode_type=fully_connected", nn.FullyConnected},
		{4, "vis_encode_type=fully_connected", nn.FullyConnected},
		{4, "vis_encode_type=match3", nn.Board},
		{8, "vis_encode_type=simple", nn.Board},
		{8, "flatten_small_grids=true", ""},
	} {
		o := options(t, glimpse(c.side), small, "network_settings."+c.set, "max_steps=1000", "run.evaluation.episodes=40", "hyperparameters.buffer_size=128",
			"network_settings.deterministic=true",
			"hyperparameters.shared_critic=true", "hyperparameters.batch_size=32", "hyperparameters.learning_rate=0.001")
		run := finish(t, start(t, o))
		got := brains.Open(run.Model().Brains[0]).Actor.Net.Spec().Inputs[0].Encoder
		if got != c.want || run.Status().Score < 0.9 {
			t.Errorf("%d pixels with %s: the encoder is %q, and scores %v", c.side, c.set, got, run.Status().Score)
		}
	}
}

// A ResNet runs on fewer rows at a time than other networks, and fewer than a sequence has.
func TestAResNetWithMemoryResumesExactly(t *testing.T) {
	const settings = `default_settings:
  hyperparameters: {batch_size: 20, buffer_size: 20, num_epoch: 1}
  network_settings: {vis_encode_type: resnet, hidden_units: 8, memory: {sequence_length: 18, memory_size: 4}}
  max_steps: 80
run: {copies: 2, evaluation: {episodes: 1}}`
	checkExact(t, options(t, glimpse(15), settings))
}
