package replay

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

var layout = tasks.Layout(8, tasks.Choose("Task", 2))

// walk passes through states from 0 on, earning the rewards, and then ends.
func walk(ending agents.Ending, rewards ...float32) (path []tasks.Move) {
	for i, reward := range rewards {
		path = append(path, tasks.Move{State: i, Reward: reward})
	}
	path[len(path)-1].Ending = ending
	return append(path, tasks.Move{State: len(rewards)})
}

func ExampleMemory_Follow() {
	m := New(layout, Options{Capacity: 100})
	m.Add(tasks.Rollout(layout, walk(agents.Terminated, 1, 2, 4)))
	fmt.Printf("%+v\n", m.Follow(0, 2, 0.5))
	// Output: {From:0 To:2 Reward:2 Discount:0.25 Bonus:0 Weight:1}
}

func TestReturnsAcrossEndingsAndTimeOuts(t *testing.T) {
	m := New(layout, Options{Capacity: 100})
	// The entries are 0 to 3, 4 to 7, and 8 to 10.
	m.Add(tasks.Rollout(layout, walk(agents.Terminated, 1, 2, 4), walk(agents.TimedOut, 8, 16, 32), walk(agents.NotEnded, 3, 5)))
	for _, want := range []Step{
		{0, 3, 1 + 1 + 1, 0, 0, 1}, {1, 3, 2 + 2, 0, 0, 1}, {2, 3, 4, 0, 0, 1},
		{4, 7, 8 + 8 + 8, 0.125, 0, 1}, {6, 7, 32, 0.5, 0, 1},
		{8, 10, 3 + 2.5, 0.25, 0, 1},
	} {
		if got := m.Follow(want.From, 3, 0.5); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestDrawsFollowPriorities(t *testing.T) {
	for _, prioritized := range []bool{false, true} {
		m := New(layout, Options{Capacity: 7, Prioritized: prioritized})
		m.Add(tasks.Rollout(layout, walk(agents.Terminated, 0, 0, 0), walk(agents.Terminated, 0, 0, 0, 0)))
		// Entries 0 and 1 are forgotten, and 3 and 8 are endings.
		priorities := map[int64]float64{2: 1, 4: 1, 5: 1, 6: 1, 7: 1}
		total := 5.0
		if prioritized {
			priorities, total = map[int64]float64{2: 1, 4: 4, 5: 9, 6: 2, 7: 16}, 32
			for id, p := range priorities {
				m.Prioritize(id, float32(p))
			}
		}
		steps, r, counts := make([]Step, 40_000), geom.Rand(1), map[int64]float64{}
		m.Draw(steps, &r, 1, 1, 0.5)
		for _, s := range steps {
			counts[s.From]++
			// (N P)^-beta, over that of the least likely step
			if want := math.Pow(5*priorities[s.From]/total, -0.5) / math.Pow(5/total, -0.5); !(math.Abs(float64(s.Weight)-want) < 1e-6) {
				t.Fatalf("entry %d has the weight %v, want %v", s.From, s.Weight, want)
			}
		}
		for id, p := range priorities {
			if got := counts[id] / float64(len(steps)); math.Abs(got-p/total) > 0.007 {
				t.Errorf("prioritized %t: entry %d is drawn with the chance %v, want %v", prioritized, id, got, p/total)
			}
		}
	}
}

func TestUpdatesArePaidForAfterTheWarmUp(t *testing.T) {
	for stepsPerUpdate, want := range map[float64]int{0.25: 360, 1: 90, 7.5: 12} {
		m, got := New(layout, Options{Capacity: 10}), 0
		for range 50 {
			m.Add(tasks.Rollout(layout, walk(agents.Terminated, 0, 0)))
			got += m.UpdatesDue(10, stepsPerUpdate)
		}
		if got != want {
			t.Errorf("100 steps at %v for each update gave %d, want %d", stepsPerUpdate, got, want)
		}
	}
}

// filmed has two stacks of pictures of unequal depth, around a number that names the observation.
var filmed = &agents.Layout{Branches: [][]string{{"a", "b"}}, Sensors: []sensors.Spec{
	{Shape: []int{4, 1, 2}, Kind: sensors.Image, Frames: 4}, {Shape: []int{1}}, {Shape: []int{2, 1, 1}, Kind: sensors.Image, Frames: 2},
}}

// Agents decide at uneven rates, in memories too small for some of them, which are saved and restored on the way.
func TestEveryDrawnStepIsOneThatHappened(t *testing.T) {
	for seed := range 60 {
		r := geom.Rand(seed)
		options := Options{Capacity: 1 + r.Int(60), Prioritized: seed%2 == 0}
		m := New(filmed, options)
		var seen [][]float32
		next := map[int]int{}
		observe := func(before []float32) int {
			pixel := func() float32 { return float32(r.Int(256)) / 255 }
			seen = append(seen, slices.Concat(before[2:8], []float32{pixel(), pixel(), float32(len(seen)), before[10], pixel()}))
			return len(seen) - 1
		}
		var latest [3]int
		var marks [3]int64
		for agent := range latest {
			latest[agent] = observe(make([]float32, 11))
		}
		for range 300 {
			agent := min(r.Int(3), r.Int(3))
			from, to, ending := latest[agent], observe(seen[latest[agent]]), agents.Ending(max(r.Int(12)-9, 0))
			rollout := &collect.Rollout{
				Shape: collect.Shape{Observation: 11, Choices: 2, Action: 1}, Observations: slices.Concat(seen[from], seen[to]),
				Rows:      []collect.Row{{Next: 1, Reward: float32(from), Ending: ending, Mark: marks[agent]}, {Next: collect.None}},
				Forbidden: []bool{from%2 == 0, false, to%2 == 0, false}, Actions: []float32{float32(from), 0}, LogProbs: []float32{0, 0},
			}
			m.Add([]*collect.Rollout{rollout})
			if next[from], latest[agent], marks[agent] = to, to, rollout.Rows[1].Mark; ending != agents.NotEnded {
				latest[agent], marks[agent] = observe(make([]float32, 11)), 0
			}
			if r.Int(40) == 0 {
				m = copyOf(t, m, options)
			}
			steps := make([]Step, 4)
			m.Draw(steps, &r, 1, 1, 1)
			for _, s := range steps {
				before, after := m.AppendObservation(nil, s.From), m.AppendObservation(nil, s.To)
				name := int(before[8])
				if !slices.Equal(before, seen[name]) || !slices.Equal(after, seen[next[name]]) || s.Reward != float32(name) ||
					m.AppendAction(nil, s.From)[0] != float32(name) || m.AppendMask(nil, s.To)[0] != (next[name]%2 == 0) {
					t.Fatalf("seed %d: %+v goes from %v to %v", seed, s, before, after)
				}
			}
		}
	}
}

func copyOf(t *testing.T, m *Memory, options Options) *Memory {
	var stored bytes.Buffer
	var state State
	if err := gob.NewEncoder(&stored).Encode(m.State()); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&stored).Decode(&state); err != nil {
		t.Fatal(err)
	}
	restored := New(filmed, options)
	if err := restored.Restore(&state); err != nil || !slices.Equal(restored.tree, m.tree) || !slices.Equal(restored.ahead, m.ahead) {
		t.Fatal("the restored memory differs:", err)
	}
	return restored
}

func TestAMillionFramesFitInEightGigabytes(t *testing.T) {
	pixels := &agents.Layout{Branches: [][]string{make([]string, 6)}, Sensors: []sensors.Spec{{Shape: []int{4, 84, 84}, Kind: sensors.Image, Frames: 4}}}
	m := New(pixels, Options{Capacity: 1e6, Prioritized: true})
	held := float64(len(m.chunks))*float64(m.perChunk)*float64(m.format.size) + float64(4*len(m.ahead)+4*len(m.priorities)+8*len(m.tree))
	if estimate := Bytes(pixels, 1e6); held > estimate || estimate > 7.2e9 {
		t.Errorf("a full memory holds %.0f bytes, and its estimate is %.0f", held, estimate)
	}
}

func BenchmarkPrioritizedDraw(b *testing.B) {
	for _, capacity := range []int{1e3, 1e6} {
		m, r, steps := New(layout, Options{Capacity: capacity, Prioritized: true}), geom.Rand(1), make([]Step, 32)
		for range capacity / 8 {
			m.Add(tasks.Rollout(layout, walk(agents.Terminated, make([]float32, 7)...)))
		}
		b.Run(fmt.Sprint(capacity), func(b *testing.B) {
			for b.Loop() {
				m.Draw(steps, &r, 3, 0.99, 0.5)
				for _, s := range steps {
					m.Prioritize(s.From, float32(r.Range(0.1, 1)))
				}
			}
		})
	}
}
