package physics

import (
	"fmt"
	"testing"
)

// BenchmarkDecision is the work of Chipmunk's arena peer, its two halves, and a larger level.
func BenchmarkDecision(b *testing.B) {
	run := func(name string, a *arena, work func(*arena)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				work(a)
			}
		})
	}
	decide := func(a *arena) { a.act(); a.look() }
	run("open", newArena(11, false), decide)
	run("rooms", newArena(21, true), decide)
	run("steps", newArena(11, false), (*arena).act)
	run("fans", newArena(11, false), (*arena).look)
}

// BenchmarkPile is the work of bench/peers/chipmunk_pile.c: 100 steps to settle, then 100 that are timed.
func BenchmarkPile(b *testing.B) {
	const steps = 100
	for _, kind := range []string{"circles", "boxes"} {
		for _, count := range []int{1000, 10000} {
			b.Run(fmt.Sprint(kind, "/", count), func(b *testing.B) {
				var s *Space
				for b.Loop() {
					b.StopTimer()
					s = newPile(count, kind == "boxes")
					run(s, steps)
					b.StartTimer()
					run(s, steps)
				}
				contacts := 0
				for _, body := range s.Bodies() {
					contacts += len(body.Contacts())
				}
				b.ReportMetric(float64(steps*b.N)/b.Elapsed().Seconds(), "steps/s")
				b.ReportMetric(float64(contacts/2), "contacts")
			})
		}
	}
}

func run(s *Space, steps int) {
	for range steps {
		s.Step(tick)
	}
}

// BenchmarkNewArena reports in B/op the memory of one small space, with its first 100 decisions.
func BenchmarkNewArena(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		a := newArena(11, false)
		for range 100 {
			a.act()
			a.look()
		}
	}
}
