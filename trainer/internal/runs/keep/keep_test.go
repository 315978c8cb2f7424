package keep_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/trainer/internal/runs/keep"
)

// train offers a model after each update of a behaviour "a", and stops and resumes where told to.
func train(schedule keep.Schedule, updates int, size int64, stopsAt func(update int) bool) *keep.Models {
	schedules := map[string]keep.Schedule{"a": schedule}
	m := keep.NewModels(nil, schedules, map[string]int64{"a": 0})
	for update := range updates + 1 {
		steps := int64(update) * size
		stopping := update == updates || stopsAt(update)
		if stopping || m.MayWant(steps) {
			m.Offer(map[string]int64{"a": steps}, stopping)
		}
		if stopping {
			m = keep.NewModels(m.Kept, schedules, map[string]int64{"a": steps})
		}
	}
	return m
}

func never(int) bool { return false }

func TestModelsSpreadOverARunOfAnyLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	defaults := keep.Schedule{Interval: 500_000, Keep: 5}
	for range 300 {
		updates, size := 4+random.IntN(1<<random.IntN(14)), 1+random.Int64N(1<<random.IntN(17))
		kept := train(defaults, updates, size, never).Kept
		length := int64(updates) * size
		if len(kept) < 5 || len(kept) > 20 || kept[len(kept)-1].Steps != length {
			t.Fatalf("%d updates of %d keep %v", updates, size, kept)
		}
		for i, model := range kept[1:] {
			if model.Steps-kept[i].Steps > length/6+size {
				t.Fatalf("%d updates of %d leave a gap in %v", updates, size, kept)
			}
		}
		stopped := train(defaults, updates, size, func(int) bool { return random.IntN(20) == 0 }).Kept
		if !reflect.DeepEqual(stopped, kept) {
			t.Fatalf("with stops it keeps %v, and without %v", stopped, kept)
		}
	}
}

func TestWhatMLAgentsKeepsIsKept(t *testing.T) {
	for kept, from := range map[int]int64{3: 98_000, 40: 61_000, 0: 1000} {
		m := train(keep.Schedule{Interval: 1000, Keep: kept}, 401, 250, never)
		for steps := from; steps <= 100_000; steps += 1000 {
			if !m.Has(steps) {
				t.Errorf("keep_checkpoints %d drops step %d", kept, steps)
			}
		}
		if kept > 0 && len(m.Kept) > kept+15 {
			t.Errorf("keep_checkpoints %d keeps %d", kept, len(m.Kept))
		}
	}
}

func TestEachBehaviourCountsItsOwnSteps(t *testing.T) {
	schedules := map[string]keep.Schedule{"fast": {Interval: 1e9}, "slow": {Interval: 70}}
	m := keep.NewModels(nil, schedules, nil)
	for steps := range int64(1000) {
		if m.MayWant(11 * steps) {
			m.Offer(map[string]int64{"fast": 10 * steps, "slow": steps}, false)
		}
	}
	for steps := int64(70); steps < 1000; steps += 70 {
		if !m.Has(11 * steps) {
			t.Errorf("slow has no model of its step %d", steps)
		}
	}
}

func TestSavingTakesATenthOfTheTimeAtMost(t *testing.T) {
	for _, cost := range []time.Duration{time.Millisecond, time.Second, 55 * time.Second, 10 * time.Minute} {
		var budget keep.Budget
		start := time.Now()
		now, saving := start, time.Duration(0)
		for now.Sub(start) < 10*time.Hour { // with a save wanted after every update
			now = now.Add(100 * time.Millisecond)
			if budget.Allows(now) {
				budget.Spend(now, now.Add(cost))
				now, saving = now.Add(cost), saving+cost
			}
		}
		share := saving.Seconds() / now.Sub(start).Seconds()
		wanted := min(cost.Seconds()/(cost.Seconds()+0.1), 0.1)
		if share < 0.9*wanted || share > 1.2*wanted {
			t.Errorf("saves of %v take %.3f of the time", cost, share)
		}
	}
}
