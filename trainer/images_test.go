package trainer_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/pong"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

// glimpse shows a bar on the left or the right, and a step later pays 1 for saying which. Only the older frame tells.
func glimpse(side int) *scenes.Definition {
	return &scenes.Definition{Name: "glimpse", New: func(w *scenes.World) scenes.Scene {
		var cue float64
		a := w.AddAgent(tasks.Choose("Task", 2), 0, sensors.Stack(2, &sensors.Camera{Width: side, Height: side, Gray: true, Draw: func(c *canvas.Canvas) {
			if c.Camera(geom.R(0, 0, 2, 2)); w.Ticks() == 0 {
				c.Rect(geom.R(cue, 0, cue+1, 2), canvas.White)
			}
		}}))
		return tasks.Funcs{OnReset: func() { cue = float64(w.Rand.Int(2)) }, OnTick: func() {
			if w.Ticks() == 2 {
				a.AddReward(float64(sensors.Bit(a.Action() == int(cue))))
				w.End()
			}
		}}
	}}
}

func TestLearnsFromStackedFrames(t *testing.T) {
	for side, set := range map[int]string{8: "network_settings.normalize=true", 20: "trainer_type=ppo", 36: "network_settings.vis_encode_type=nature_cnn"} {
		if got := score(t, glimpse(side), set, "max_steps=5000", "hyperparameters.shared_critic=true", "hyperparameters.batch_size=32", "hyperparameters.learning_rate=0.001"); got < 0.9 {
			t.Errorf("%d pixels with %s: the score is %v", side, set, got)
		}
	}
}

func TestImagesResumeExactlyOnAnyThreads(t *testing.T) {
	checkExact(t, options(t, glimpse(20), small, "max_steps=1500", "network_settings.normalize=true", "hyperparameters.buffer_size=500", "run.copies=17"))
}

func BenchmarkPongPixels(b *testing.B) {
	run := start(b, trainer.Options{Scene: pong.Pixels, Threads: 1})
	for b.Loop() {
		if err := run.Advance(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(run.Steps())/b.Elapsed().Seconds(), "steps/s")
}
