package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
)

func TestFromAReplayToARun(t *testing.T) {
	t.Chdir(t.TempDir())
	w, _ := scenes.NewWorld(cartpole.Definition)
	for w.Reset(1); !w.Ended() && seats.Of(w)[0].Observe(make([]float32, 4)) == nil; _ = w.Tick() {
		seats.Of(w)[0].Act([]float32{float32(w.Ticks() % 2)})
	}
	write(t, "me.replay", string(w.Recording([]string{"keyboard"}).Encode()))
	train(t, 0, "demo me.replay me.replay", "in 2 episodes", "Wrote CartPole.demo")
	train(t, 2, "demo CartPole.demo -o me.replay", "left alone")
	if err := os.Mkdir("shown", 0o777); err != nil {
		t.Fatal(err)
	}
	write(t, "shown/a.replay", string(read(t, "me.replay")))
	write(t, "shown/me.demo", "what -o replaces is not read")
	once := train(t, 0, "demo shown -o shown/me.demo", "in 1 episode\n")
	train(t, 0, "demo shown -o ./shown/me.demo", "in 1 episode\n")
	train(t, 0, "demo shown -o shown/copy.demo", "in 1 episode\n")
	train(t, 0, short+" --results-dir other --set behavioral_cloning.demo_path=shown", "learning from "+strings.Fields(once)[0]+" decisions")
	train(t, 0, short+" --set behavioral_cloning.demo_path=CartPole.demo --set reward_signals.gail.demo_path=me.replay", "decisions in me.replay")
	train(t, 2, "cartpole --resume --set reward_signals.gail.use_actions=true", "cannot change during a run")
	train(t, 2, "cartpole --set behavioral_cloning.demo_path=absent.demo", "absent.demo")
	train(t, 2, "cartpole --set behavioral_cloning.steps=5", "needs a demo_path")
	train(t, 2, "cartpole --method cem --set behavioral_cloning.demo_path=me.replay", "needs one of the trainer types")
}
