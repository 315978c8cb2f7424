package collect_test

import (
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/poca"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

// newCollector plays one copy of a scene whose only behaviour is Task.
func newCollector(t *testing.T, scene *scenes.Definition, linkers ...collect.Linker) (*collect.Collector, *collect.Rollout) {
	t.Helper()
	game, err := scene.Env()
	if err != nil {
		t.Fatal(err)
	}
	c, err := collect.New(collect.Setup{
		Env: game, Copies: 1, Brains: []brains.Brain{tasks.Blank(game.Behaviors[0])}, Linkers: linkers, Teams: []int{collect.Everyone},
	}, parallel.New(1))
	if err != nil {
		t.Fatal(err)
	}
	return c, c.Rollouts(0)[0]
}

func play(t *testing.T, c *collect.Collector, steps int) {
	t.Helper()
	if err := c.Collect([]int{steps}); err != nil {
		t.Fatal(err)
	}
}

// ledger is what a scene has paid to agents in play, and how many of their episodes have ended.
type ledger struct {
	reward  float32
	endings int
}

// comingAndGoing has three agents that decide every third tick, and leave and join at random.
func comingAndGoing(paid *ledger, senses func(w *scenes.World) []sensors.Sensor) *scenes.Definition {
	return &scenes.Definition{Name: "comings", MaxTicks: 40, New: func(w *scenes.World) scenes.Scene {
		behavior := tasks.Choose("Task", 2)
		behavior.DecisionPeriod = 3
		var team []*agents.Agent
		for range 3 {
			team = append(team, w.AddAgent(behavior, 0, senses(w)...))
		}
		return tasks.Funcs{OnReset: func() {}, OnTick: func() {
			w.AddGroupReward(0, 1)
			for _, a := range team {
				change := w.Rand.Int(8) == 0
				if !a.Present() {
					if change {
						a.Join()
					}
					continue
				}
				a.AddReward(2)
				if paid.reward += 3; change || w.Ticks() == 40 {
					paid.endings++
				}
				if change {
					a.Leave()
				}
			}
		}}
	}}
}

func clock(w *scenes.World) []sensors.Sensor {
	return []sensors.Sensor{sensors.Vector("tick", 1, func(dst []float32) { dst[0] = float32(w.Ticks()) })}
}

func TestEachRewardAndEndingArrivesOnce(t *testing.T) {
	var paid, got ledger
	var reported float64
	var world *scenes.World
	c, r := newCollector(t, comingAndGoing(&paid, func(w *scenes.World) []sensors.Sensor {
		world = w
		return clock(w)
	}))
	for world.Ticks() > 0 || paid.endings < 300 {
		play(t, c, 1)
		for _, row := range r.Rows {
			if got.reward += row.Reward + row.GroupReward; row.Ending != agents.NotEnded {
				got.endings++
			}
		}
		for _, e := range c.Groups[0].Episodes {
			reported += e.Return + e.GroupReturn
		}
		c.Discard(0)
	}
	if got != paid || reported != float64(paid.reward) {
		t.Errorf("the scene paid %+v, the rows hold %+v and the episodes report %g", paid, got, reported)
	}
}

func TestACooperativeStepHoldsAllThatTheTeamEarned(t *testing.T) {
	inherited, teams := 0, 0
	c, r := newCollector(t, comingAndGoing(&ledger{}, func(w *scenes.World) []sensors.Sensor {
		return append(clock(w), sensors.Vector("return", 1, func(dst []float32) { dst[0] = float32(w.TeamReturn(0)) }))
	}), poca.Linker{})
	for range 100 {
		play(t, c, 17)
		for i, row := range r.Rows {
			from, to := r.Team(int32(i))
			here := r.AppendObservation(nil, int32(i))
			if teams += int(to-from) / 3; to-from > 3 || !slices.Equal(r.AppendObservation(nil, from), here) {
				t.Fatalf("rows %d to %d were not observed with row %d", from, to, i)
			}
			if row.Next == collect.None {
				continue
			}
			next := r.AppendObservation(nil, row.Next)
			if ticks := next[0] - here[0]; ticks < 1 || ticks > 40 || row.Reward != next[1]-here[1] || row.GroupReward != 0 {
				t.Fatalf("%+v leads from %v to %v", row, here, next)
			}
			if row.Inherited {
				inherited++
			}
		}
		c.Discard(0)
	}
	if inherited < 100 || teams < 100 {
		t.Errorf("only %d steps were inherited, and %d rows had a full team", inherited, teams)
	}
}

// recorder keeps each output of a sensor.
type recorder struct {
	sensors.Sensor
	seen *[][]float32
}

func (r recorder) Observe(dst []float32) {
	r.Sensor.Observe(dst)
	*r.seen = append(*r.seen, slices.Clone(dst))
}

func (r recorder) Reset() { r.Sensor.(sensors.Resetter).Reset() }

func TestImagesComeBackExactlyAndEachFrameIsKeptOnce(t *testing.T) {
	var seen [][]float32
	c, r := newCollector(t, comingAndGoing(&ledger{}, func(*scenes.World) []sensors.Sensor {
		serial := sensors.Vector("serial", 1, func(dst []float32) { dst[0] = float32(len(seen)) })
		camera := &sensors.Camera{Width: 2, Height: 1, Draw: func(c *canvas.Canvas) {
			c.Clear(canvas.Color(geom.Mix(uint64(len(seen))) & 0xffffff))
		}}
		return []sensors.Sensor{serial, recorder{sensors.Stack(3, camera), &seen}, serial}
	}))
	for range 50 {
		rows, bytes := len(r.Rows), len(r.Images[0].Pixels)
		play(t, c, 11)
		if grown := len(r.Images[0].Pixels) - bytes; grown != 6*(len(r.Rows)-rows) || bytes > 3*6*rows {
			t.Fatalf("%d rows kept %d bytes, and %d more took %d", rows, bytes, len(r.Rows)-rows, grown)
		}
		for row := range r.Rows {
			got := r.AppendObservation([]float32{-1}, int32(row))
			if want := slices.Concat([]float32{-1, got[1]}, seen[int(got[1])], []float32{got[1] + 1}); !slices.Equal(got, want) {
				t.Fatalf("row %d:\ngot  %v\nwant %v", row, got, want)
			}
		}
		c.Discard(0)
	}
}

func TestANormalizerLeavesEntitiesAlone(t *testing.T) {
	c, r := newCollector(t, comingAndGoing(&ledger{}, func(w *scenes.World) []sensors.Sensor {
		return append(clock(w), &sensors.Entities{Max: 2, Columns: 1, Fill: func(t *sensors.Table) { t.Add()[0] = float32(w.Ticks()) / 40 }})
	}))
	n, m := policy.NewNormalizer(3), policy.Moments{}
	for range 3 {
		play(t, c, 50)
		r.Measure(&m)
		n.Add(&m)
	}
	x := []float32{40, 0.7, 0}
	if n.Apply(x, x); x[0] > 3 || x[1] != 0.7 || x[2] != 0 {
		t.Errorf("got %v", x)
	}
}
