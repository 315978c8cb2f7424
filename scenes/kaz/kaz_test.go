package kaz

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

func Example() {
	w, _ := scenes.NewWorld(Classic.With(map[string]float64{"num_knights": 1}))
	fmt.Println(len(seats.Of(w)), "agents see", seats.Of(w)[0].Layout.Sensors[0])
	// Output: 3 agents see things [25 5] as entities
}

func TestRaysIsAsHardAsTheOriginal(t *testing.T) {
	w := newWorld(t, Rays, nil)
	random, _ := playGames(t, w, agents.Player{}, 100)
	hunter, _ := playGames(t, w, agents.Player{Script: "hunter"}, 5)
	if random.Mean < 2 || random.Mean > 3 || hunter.Mean < 43 || hunter.Mean > 44 {
		t.Errorf("random play scores %.2f and the hunter %.2f; the original's are 2.45 and 43.65", random.Mean, hunter.Mean)
	}
}

func TestAnySettingsPlay(t *testing.T) {
	r := geom.Rand(1)
	for try := range 60 {
		d, params := []*scenes.Definition{Classic, Rays}[try%2], map[string]float64{}
		for _, p := range d.Params {
			low, high := p.Range()
			params[p.Name] = []float64{low, high, p.Default, r.Range(low, high)}[r.Int(4)]
		}
		params["obs_method"] = float64(try % 3)
		if params["num_archers"] < 1 {
			params["num_knights"] = max(params["num_knights"], 1)
		}
		if _, length := playGames(t, newWorld(t, d, params), agents.Player{}, 1); length.Mean < 1 || length.Mean > maxSteps+1e-9 {
			t.Errorf("%s with %v lasts %g steps", d.Name, params, length.Mean)
		}
	}
}

func TestGroupShareMovesRewardAndKeepsItsSum(t *testing.T) {
	for _, d := range []*scenes.Definition{Classic, Rays} {
		own, shared := newWorld(t, d, nil), newWorld(t, d, map[string]float64{"group_share": 0.25})
		want, _ := playGames(t, own, agents.Player{Script: "hunter"}, 1)
		got, _ := playGames(t, shared, agents.Player{Script: "hunter"}, 1)
		if _, group := seats.Of(shared)[3].Return(); got != want || group != want.Mean/4 {
			t.Errorf("%s: the return is %g, of which the group's is %g; want %g and a quarter", d.Name, got.Mean, group, want.Mean)
		}
	}
}

func TestLineDeathAndMaxCycles(t *testing.T) {
	w := newWorld(t, Classic, map[string]float64{"line_death": 1, "max_cycles": 6})
	var endings []string
	for !w.Ended() {
		step(w, back, nothing, nothing, nothing)
		endings = append(endings, fmt.Sprint(seats.Of(w)[0].Ending(), seats.Of(w)[1].Ending()))
	}
	// From y = 610, the fourth step back passes 704.
	if want := []string{"0 0", "0 0", "0 0", "1 0", "0 0", "0 2"}; !slices.Equal(endings, want) {
		t.Errorf("the endings are %q, want %q", endings, want)
	}
}

func TestTheUnkillablePlayOnButDoNotKeepTheGameGoing(t *testing.T) {
	w := newWorld(t, Classic, map[string]float64{"killable_archers": 0, "num_archers": 1, "num_knights": 1})
	g := w.Scene().(*classic)
	for i, p := range g.players {
		g.zombies = append(g.zombies, newThing(p.center, point{zombieWidth, zombieHeight}, geom.V(0, 1)))
		if step(w, nothing, nothing); p.agent.Present() == p.knight || w.Ended() != p.knight {
			t.Errorf("after player %d is touched, it is present: %t; the game is over: %t", i, p.agent.Present(), w.Ended())
		}
	}
}

// charged returns the first knight's observation after a while of everybody attacking.
func charged(t *testing.T, method float64) []float32 {
	w := newWorld(t, Classic, map[string]float64{"obs_method": method})
	for range 45 {
		step(w, attack, attack, attack, turnLeft)
	}
	return observe(t, seats.Of(w)[2])
}

func TestMaskedAndPackedObservations(t *testing.T) {
	kinds := slices.Concat([]int{observerRow, archerRow, archerRow, knightRow, knightRow, swordRow, swordRow},
		slices.Repeat([]int{arrowRow}, 10), slices.Repeat([]int{zombieRow}, 10))
	var masked, packed []float32
	for i, row := range slices.Collect(slices.Chunk(charged(t, vectorMethod), columns)) {
		mask := make([]float32, rowKinds)
		if slices.Max(row) != 0 || slices.Min(row) != 0 {
			mask[kinds[i]] = 1
			packed = slices.Concat(packed, mask, row)
		}
		masked = slices.Concat(masked, mask, row)
	}
	if got := charged(t, maskedMethod); !slices.Equal(got, masked) {
		t.Errorf("vector-masked:\ngot  %v\nwant %v", got, masked)
	}
	if got := charged(t, sequenceMethod); !slices.Equal(got, append(packed, make([]float32, len(masked)-len(packed))...)) {
		t.Errorf("vector-sequence:\ngot  %v\nwant %v", got, packed)
	}
}

func TestTheImageIsACropThatIsBlackOutsideTheHall(t *testing.T) {
	green := charged(t, imageMethod)[imageSide*imageSide:][:imageSide*imageSide]
	// The knight's corner is at y = 594, so the hall ends 126 rows below the middle.
	const edge = (imageSide/2 + 126) * imageSide
	if slices.Min(green[:edge]) == 0 || slices.Max(green[edge:]) != 0 {
		t.Error("the hall does not end where it should")
	}
	if helmet := green[(imageSide/2+16)*imageSide+imageSide/2+16+7]; helmet != 1 {
		t.Errorf("the white knight is not at the middle: its green is %g", helmet)
	}
}

func TestShippedModelsHoldTheHall(t *testing.T) {
	for _, d := range []*scenes.Definition{Classic, Rays} {
		model, err := d.Model("best")
		if err != nil {
			t.Fatal(err)
		}
		if reward, _ := playGames(t, newWorld(t, d, nil), agents.Player{Model: model}, 8); reward.Mean < 35 {
			t.Errorf("%s/best scores %.1f", d.Name, reward.Mean)
		}
	}
}

func TestPenaltiesCostWhatTheySay(t *testing.T) {
	for _, d := range []*scenes.Definition{Classic, Rays} {
		w := newWorld(t, d, map[string]float64{"death_penalty": 2, "escape_penalty": 5, "spawn_delay": 2, "max_zombies": 40})
		reward, _ := playGames(t, w, agents.Player{}, 1)
		counts := map[string]float64{}
		for _, stat := range w.Stats() {
			counts[stat.Name] = stat.Of(0)
		}
		want := counts["archer_kills"] + counts["knight_kills"] - 2*counts["deaths"] - 5*counts["escapes"]
		if reward.Mean != want || counts["deaths"]*counts["escapes"] == 0 {
			t.Errorf("%s: the return is %g with %v", d.Name, reward.Mean, counts)
		}
	}
}

// BenchmarkStep is one step of the game under random actions, with every living agent's observation.
func BenchmarkStep(b *testing.B) {
	for _, d := range []*scenes.Definition{Classic, Rays} {
		b.Run(d.Name, func(b *testing.B) {
			w, steps := newWorld(b, d, nil), 0.0
			for b.Loop() {
				_, length := playGames(b, w, agents.Player{}, 100)
				steps += 100 * length.Mean
			}
			b.ReportMetric(steps/b.Elapsed().Seconds(), "steps/s")
		})
	}
}

func TestAnInterruptedAgentTimesOutWhileTheOthersPlayOn(t *testing.T) {
	w := newWorld(t, Classic, nil)
	team := seats.Of(w)
	team[0].Interrupt()
	team[1].Leave()
	team[1].Interrupt() // too late
	if step(w, nothing, nothing, nothing, nothing); team[0].Ending() != agents.TimedOut || team[1].Ending() != agents.Terminated || !team[2].Deciding() {
		t.Errorf("the endings are %d and %d", team[0].Ending(), team[1].Ending())
	}
}
