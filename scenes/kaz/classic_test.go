package kaz

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t testing.TB, d *scenes.Definition, params map[string]float64) *scenes.World {
	t.Helper()
	w, err := scenes.NewWorld(d.With(params))
	if err != nil {
		t.Fatal(err)
	}
	w.Reset(0)
	return w
}

// step plays one tick with an action for each agent.
func step(w *scenes.World, actions ...float32) {
	for i, s := range seats.Of(w) {
		if s.Deciding() {
			s.Act(actions[i : i+1])
		}
	}
	if err := w.Tick(); err != nil {
		panic(err)
	}
}

func observe(t testing.TB, s *seats.Seat) []float32 {
	t.Helper()
	observation := make([]float32, s.Layout.ObservationSize())
	if err := s.Observe(observation); err != nil {
		t.Fatal(err)
	}
	return observation
}

// recordedStep is one step of the original. Places are top left corners.
type recordedStep struct {
	Actions   []float32
	Wobble    []int
	SpawnX    *int `json:"spawn_x"`
	Rewards   [4]float64
	GameOver  bool `json:"game_over"`
	Truncated bool
	Agents    [][]float64 // x, y, side, degrees, heading
	Arrows    [][3]int    // owner, x, y
	Swords    [][3]int
	Zombies   [][3]int // number, x, y
	Obs       *struct {
		Agent int
		Rows  [][6]float64
	}
}

func TestReplaysTheOriginalsTraces(t *testing.T) {
	var file struct {
		Traces []struct {
			Name       string
			TeamReturn float64 `json:"team_return"`
			Steps      []recordedStep
		}
	}
	if readJSON(t, "testdata/kaz_traces.json", &file); len(file.Traces) != 5 {
		t.Fatalf("%d traces", len(file.Traces))
	}
	for _, trace := range file.Traces {
		w := newWorld(t, Classic, nil)
		for i, recorded := range trace.Steps {
			if mismatch := recorded.replay(t, w); mismatch != "" {
				t.Fatalf("%s, step %d: mismatch in %s", trace.Name, i+1, mismatch)
			}
		}
		if w.TeamReturn(0) != trace.TeamReturn {
			t.Errorf("%s: the team's return is %g, not %g", trace.Name, w.TeamReturn(0), trace.TeamReturn)
		}
	}
}

// replay plays the step, and names the first thing that differs.
func (r *recordedStep) replay(t *testing.T, w *scenes.World) string {
	g, draws := w.Scene().(*classic), r.Wobble
	if r.SpawnX != nil {
		draws = append(draws, *r.SpawnX-zombieLeft)
	}
	g.random = func(int) (draw int) {
		draw, draws = draws[0], draws[1:]
		return draw
	}
	var rewards [4]float64
	for i, s := range seats.Of(w) {
		rewards[i], _ = s.Return()
	}
	step(w, r.Actions...)
	for i, s := range seats.Of(w) {
		own, _ := s.Return()
		rewards[i] = own - rewards[i]
	}
	switch ending := w.Result().Ending; {
	case len(draws) > 0:
		return "draws"
	case rewards != r.Rewards:
		return "rewards"
	case r.GameOver != (ending == agents.Terminated) || r.Truncated != (ending == agents.TimedOut):
		return "ending"
	case r.Agents != nil && !r.matchesState(g):
		return "state"
	case r.Obs != nil && !r.matchesObservation(observe(t, seats.Of(w)[r.Obs.Agent])):
		return "observation"
	}
	return ""
}

func (r *recordedStep) matchesState(g *classic) bool {
	var weapons [][3]int
	for i, p := range g.players {
		var state []float64
		if at := p.corner().vec(); p.agent.Present() {
			state = []float64{at.X, at.Y, float64(p.size.x), float64(p.turns * turnDegrees), p.heading.X, p.heading.Y}
		}
		if !slices.Equal(state, r.Agents[i]) {
			return false
		}
		for _, weapon := range p.weapons {
			weapons = append(weapons, [3]int{i, weapon.corner().x, weapon.corner().y})
		}
	}
	return slices.Equal(weapons, slices.Concat(r.Arrows, r.Swords)) &&
		slices.EqualFunc(g.zombies, r.Zombies, func(z thing, want [3]int) bool { return z.corner() == point{want[1], want[2]} })
}

func (r *recordedStep) matchesObservation(got []float32) bool {
	want := make([]float64, 27*5)
	for _, row := range r.Obs.Rows {
		copy(want[int(row[0])*5:], row[1:])
	}
	return slices.EqualFunc(got, want, func(a float32, b float64) bool { return math.Abs(float64(a)-b) < 1e-7 })
}

type summary struct{ Mean, Std float64 }

// playGames returns the team's return and the length in steps, over games in which a player fills every seat.
func playGames(t testing.TB, w *scenes.World, player agents.Player, games int) (reward, length summary) {
	t.Helper()
	game := w.Describe()
	policy, err := players.PolicyOf(player, game, game.Seats[0])
	if err != nil {
		t.Fatal(err)
	}
	add := func(s *summary, x float64) { s.Mean, s.Std = s.Mean+x/float64(games), s.Std+x*x/float64(games) }
	for seed := range games {
		var drivers []*players.Driver
		for _, s := range seats.Of(w) {
			drivers = append(drivers, players.NewDriver(s, policy, uint64(seed)))
		}
		for w.Reset(uint64(seed)); !w.Ended(); {
			for _, d := range drivers {
				err = errors.Join(err, d.Decide())
			}
			if err := errors.Join(err, w.Advance()); err != nil {
				t.Fatal(err)
			}
		}
		add(&reward, w.TeamReturn(0))
		add(&length, float64(w.Ticks())*w.Dt()*stepsPerSecond)
	}
	for _, s := range []*summary{&reward, &length} {
		s.Std = math.Sqrt(max(s.Std-s.Mean*s.Mean, 0))
	}
	return reward, length
}

func TestMatchesTheOriginalsStatistics(t *testing.T) {
	var file struct {
		Policies map[string]struct {
			N          float64
			TeamReturn summary `json:"team_return"`
			Length     summary
		}
	}
	readJSON(t, "testdata/kaz_stats.json", &file)
	w := newWorld(t, Classic, nil)
	for _, s := range seats.Of(w) {
		s.Scripts["noop"] = func(d agents.Decision) { d.Action[0] = nothing }
		s.Scripts["attack"] = func(d agents.Decision) { d.Action[0] = attack }
	}
	const games = 300
	for name, script := range map[string]string{"noop": "noop", "attack": "attack", "random": "", "scripted": "hunter"} {
		want := file.Policies[name]
		reward, length := playGames(t, w, agents.Player{Script: script}, games)
		t.Logf("%s: return %.2f, length %.1f", name, reward, length)
		for _, pair := range [][2]summary{{reward, want.TeamReturn}, {length, want.Length}} {
			got, recorded := pair[0], pair[1]
			if margin := 3*math.Sqrt(got.Std*got.Std/games+recorded.Std*recorded.Std/want.N) + 1e-6; !(math.Abs(got.Mean-recorded.Mean) <= margin) {
				t.Errorf("%s: a mean of %.2f is more than three standard errors from the recorded %.2f", name, got.Mean, recorded.Mean)
			}
		}
	}
}
