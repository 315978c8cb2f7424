package trainer_test

import (
	"os"
	"testing"

	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
	"github.com/gymkhana/gymkhana/scenes/pong"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// BenchmarkReference times the peers' settings through the Go API, which also runs as wasm.
func BenchmarkReference(b *testing.B) {
	for name, scene := range map[string]*scenes.Definition{"ppo": cartpole.Definition, "selfplay": arena.Flag, "dqn": pong.Pixels} {
		b.Run(name, func(b *testing.B) {
			data, err := os.ReadFile("../bench/peers/reference-" + name + ".yaml")
			if err != nil {
				b.Fatal(err)
			}
			benchmarkSteps(b, scene, config.File{Name: name, Data: data}, "max_steps=1e9")
		})
	}
}

// BenchmarkPixels times the pixel presets.
func BenchmarkPixels(b *testing.B) {
	for _, name := range []string{"dqn", "rainbow"} {
		b.Run(name, func(b *testing.B) {
			preset, _ := trainer.Preset(pong.Pixels, name)
			benchmarkSteps(b, pong.Pixels, preset, "hyperparameters.buffer_init_steps=0")
		})
	}
}

// benchmarkSteps times whole steps from the first update on, on as many threads as -cpu gives.
func benchmarkSteps(b *testing.B, scene *scenes.Definition, file config.File, sets ...string) {
	c, err := trainer.LoadConfig(scene, config.Sources{Config: file, Sets: sets})
	if err != nil {
		b.Fatal(err)
	}
	run, err := trainer.New(trainer.Options{Scene: scene, Config: c})
	if err != nil {
		b.Fatal(err)
	}
	defer run.Close()
	for err == nil && run.Status().Updates == 0 {
		err = run.Advance()
	}
	before := run.Steps()
	for b.Loop() && err == nil {
		err = run.Advance()
	}
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(run.Steps()-before)/b.Elapsed().Seconds(), "steps/s")
}
