package sac_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// The trainer picks the learner by a config's trainer_type.
func Example() {
	preset, _ := trainer.Preset(cartpole.Definition, "sac")
	c, err := trainer.LoadConfig(cartpole.Definition, config.Sources{Config: preset, Sets: []string{"max_steps=10000"}})
	if err != nil {
		panic(err)
	}
	run, err := trainer.New(trainer.Options{Scene: cartpole.Definition, Config: c, Seed: 1, Threads: 1})
	if err != nil {
		panic(err)
	}
	defer run.Close()
	for !run.Done() {
		if err := run.Advance(); err != nil {
			panic(err)
		}
	}
	fmt.Println("beats chance:", run.Status().BestScore > 50)
	// Output: beats chance: true
}
