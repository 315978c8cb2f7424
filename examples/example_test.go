package examples_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/examples/racer"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/run"
)

// A game with its own loop builds the observation itself, and needs only package agents.
func Example_ownLoop() {
	observation := make([]float32, 3*7+2*42) // an empty board

	model, err := agents.LoadModel("fourinarow/models/best.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	actor := model.Brains[0].NewActor(1)
	action := actor.Act(observation)

	fmt.Println("It opens in column", action[0]+1)
	// Output: It opens in column 4
}

func Example_trainFromGo() {
	results, _ := os.MkdirTemp("", "results")
	defer os.RemoveAll(results)

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	outcome, err := run.Train(ctx, run.Request{
		Scene:      racer.Definition,
		ResultsDir: results,
		Sources:    config.Sources{Sets: []string{"grip=30", "hyperparameters.beta=0.002"}},
		OnProgress: func(s trainer.Status) {
			if s.Steps > 10_000 {
				stop() // the run is saved, and can be resumed
			}
		},
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(outcome.Stopped)
	// Output: interrupted
}

func Example_score() {
	job := evaluate.Job{Scene: racer.Definition, Player: agents.Player{Script: "careful"}, Episodes: 20}
	result, err := job.Play()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f laps\n", result.Stats["laps"])
	// Output: 1.6 laps
}
