package tabular_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/scenes/frozenlake"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// The trainer picks the learner by a config's trainer_type.
func Example() {
	preset, _ := trainer.Preset(frozenlake.Small, "q_learning")
	c, err := trainer.LoadConfig(frozenlake.Small, config.Sources{Config: preset, Sets: []string{"slippery=false", "max_steps=100000"}})
	if err != nil {
		panic(err)
	}
	run, err := trainer.New(trainer.Options{Scene: frozenlake.Small, Config: c, Seed: 1, Threads: 1})
	if err != nil {
		panic(err)
	}
	defer run.Close()
	for !run.Done() {
		if err := run.Advance(); err != nil {
			panic(err)
		}
	}
	fmt.Println("crosses the lake:", run.Status().BestScore == 1)
	// Output: crosses the lake: true
}
