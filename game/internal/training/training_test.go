package training_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/game/internal/training"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
)

func Example() {
	l, err := training.New(cartpole.Definition, 1)
	if err != nil {
		panic(err)
	}
	defer l.Close()
	for len(l.Curve) == 0 || l.Curve[len(l.Curve)-1].Y < 50 {
		if err := l.Train(0.1, 10*time.Millisecond); err != nil || l.Done() {
			panic(err)
		}
	}
	fmt.Println(l.Player().Name, "keeps the pole up for a second")
	// Output: learner keeps the pole up for a second
}

// BenchmarkVisibleLearning times training up to a mean reward that nobody could
// mistake for chance, and reports the longest that one frame was held up.
func BenchmarkVisibleLearning(b *testing.B) {
	for scene, goal := range map[*scenes.Definition]float64{cartpole.Definition: 200, arena.Solo: 0.8} {
		b.Run(scene.Name, func(b *testing.B) {
			var longest time.Duration
			for b.Loop() {
				l, err := training.New(scene, 1)
				if err != nil {
					b.Fatal(err)
				}
				for s := l.Status(); !(s.Reward >= goal && s.Lesson == s.Lessons); s = l.Status() {
					start := time.Now()
					if err := l.Train(1, 11*time.Millisecond); err != nil || l.Done() {
						b.Fatalf("it ended at %g: %v", s.Reward, err)
					}
					longest = max(longest, time.Since(start))
				}
				b.ReportMetric(float64(l.Status().Steps), "steps")
				l.Close()
			}
			b.ReportMetric(longest.Seconds()*1000, "ms-longest-frame")
		})
	}
}
