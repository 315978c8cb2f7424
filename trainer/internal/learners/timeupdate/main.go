// Command timeupdate times the learners' updates at each size in the JSON file that
// it is given, as bench/peers/sizes.py does for the peers. It prints a JSON list
// of samples per second.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/plan"
)

const duration = 500 * time.Millisecond

// size is one learner and network. Shape is that of an observation.
type size struct {
	Name, Kind    string
	Shape         []int
	Hidden, Batch int
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: timeupdate SIZES.json")
	}
	var sizes []size
	var rates []float64
	check(json.Unmarshal(must(os.ReadFile(os.Args[1])), &sizes))
	for _, s := range sizes {
		rates = append(rates, s.rate())
	}
	check(json.NewEncoder(os.Stdout).Encode(rates))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// steps is how many an update takes in.
func (s size) steps() int {
	if len(s.Shape) == 3 {
		return 256
	}
	return max(8192, 2*s.Batch)
}

func (s size) settings() config.Behavior {
	sets := []string{
		fmt.Sprint("hyperparameters.batch_size=", s.Batch), fmt.Sprint("hyperparameters.buffer_size=", s.steps()),
		fmt.Sprint("network_settings.hidden_units=", s.Hidden),
	}
	switch s.Kind {
	case "simple", "nature_cnn", "resnet", "match3", "fully_connected":
		sets = append(sets, "network_settings.vis_encode_type="+s.Kind)
	case "curiosity":
		sets = append(sets, "reward_signals.extrinsic.strength=1", "reward_signals.curiosity.strength=0.02")
	case "sac", "sac_lstm":
		sets = append(sets, "trainer_type=sac", "hyperparameters.steps_per_update=32")
	}
	if s.Kind == "lstm" || s.Kind == "sac_lstm" {
		sets = append(sets, "network_settings.memory.memory_size=128", "network_settings.memory.sequence_length=16")
	}
	file := config.File{Name: s.Name, Data: []byte("default_settings: {trainer_type: ppo}")}
	return *must(config.Load(config.Sources{Config: file, Sets: sets})).Default
}

// rate times all of each update but the first, and none of the play between them.
func (s size) rate() float64 {
	pool, scene := parallel.New(0), s.scene()
	defer pool.Close()
	game := must(scene.Env())
	learner := must(must(plan.For(game.Behaviors[0], s.settings())).NewLearner(1, pool, nil))
	collector := must(collect.New(collect.Setup{
		Env: game, Copies: 64, Brains: []brains.Brain{learner.Brain()}, Teams: []int{collect.Everyone},
	}, pool))
	update := func() time.Duration {
		check(collector.Collect([]int{s.steps()}))
		defer collector.Discard(0)
		start := time.Now()
		check(learner.Update(collector.Rollouts(0), 0, learn.Stats{}))
		return time.Since(start)
	}
	update()
	before, spent := learner.Updates(), time.Duration(0)
	for spent < duration {
		spent += update()
	}
	return float64(learner.Updates()-before) * float64(s.Batch) / spent.Seconds()
}
