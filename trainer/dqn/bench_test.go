package dqn_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/scenes/pong"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// BenchmarkPixels times whole steps of the pixel presets, on as many threads as -cpu gives.
func BenchmarkPixels(b *testing.B) {
	for _, name := range []string{"dqn", "rainbow"} {
		b.Run(name, func(b *testing.B) {
			preset, _ := trainer.Preset(pong.Pixels, name)
			c, err := trainer.LoadConfig(pong.Pixels, config.Sources{Config: preset, Sets: []string{"hyperparameters.buffer_init_steps=0"}})
			if err != nil {
				b.Fatal(err)
			}
			run, err := trainer.New(trainer.Options{Scene: pong.Pixels, Config: c})
			if err != nil {
				b.Fatal(err)
			}
			defer run.Close()
			for b.Loop() {
				if err := run.Advance(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(run.Steps())/b.Elapsed().Seconds(), "steps/s")
		})
	}
}
