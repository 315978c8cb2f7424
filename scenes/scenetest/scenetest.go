// Package scenetest finds the usual mistakes in a scene, and says how to mend each.
// A game's test needs one line:
//
//	func TestScene(t *testing.T) { scenetest.Check(t, mygame.Definition) }
//
// It plays a few rounds with random actions and with each of the scene's
// scripts, so it sees only the states that those players reach.
package scenetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	// seeds is the number of rounds that each player plays.
	seeds = 4
	// Two rounds are compared for comparedSteps or, if observations are large, until they have had comparedNumbers.
	comparedSteps, comparedNumbers = 1500, 2_000_000
	// longestEpisode is the number of ticks after which an episode counts as endless.
	longestEpisode = 200_000
)

// Problem is one mistake in a scene.
type Problem struct {
	// What says what went wrong and where, and Fix how to mend it.
	What, Fix string
}

// String gives both parts, each on a line.
func (p *Problem) String() string { return p.What + "\nFix: " + p.Fix }

// Check fails the test for each of the scene's Problems, and logs its Advice.
func Check(t testing.TB, d *scenes.Definition) {
	t.Helper()
	problems := Problems(d)
	for _, p := range problems {
		t.Error(p)
	}
	if len(problems) > 0 {
		return
	}
	for _, p := range Advice(d) {
		t.Log("Advice:", p)
	}
}

// Problems returns the scene's mistakes. One hides those after it, so mend it and check again.
func Problems(d *scenes.Definition) []*Problem {
	if _, err := scenes.NewWorld(d); err != nil {
		return []*Problem{{err.Error(), "New must add the agents, timers and stats to the world, and return the scene."}}
	}
	if p := firstProblem(d, subject.plays); p != nil {
		return p
	}
	return firstProblem(d, subject.followsSeed, subject.forgets, subject.keepsApart, subject.drawsOnly, subject.readsParams)
}

// Advice returns what would make a scene that has no Problems train faster.
func Advice(d *scenes.Definition) []*Problem { return firstProblem(d, subject.allocatesNothing) }

func firstProblem(d *scenes.Definition, checks ...func(subject) *Problem) []*Problem {
	for _, script := range append([]string{""}, d.Scripts()...) {
		for _, check := range checks {
			if p := check(subject{d, script}); p != nil {
				return []*Problem{p}
			}
		}
	}
	return nil
}

// subject is a scene, played by one of its scripts or, for "", by chance.
type subject struct {
	scene  *scenes.Definition
	script string
}

// plays looks for whatever stops play, and for episodes that go nowhere.
func (s subject) plays() *Problem {
	t, ended := s.newTable(), false
	for seed := range uint64(seeds) {
		t.reset(seed + 1)
		for t.playing() || t.problem == nil && !t.Ended() && t.Episode() == 0 {
			t.step()
			t.checkSpecs()
			t.checkProgress()
			ended = ended || t.Result().Ending == agents.Terminated
		}
		if t.problem != nil {
			return t.problem
		}
	}
	if s.script == "" && s.scene.MaxTicks == 0 && !ended {
		return &Problem{fmt.Sprintf("scene %s: no episode ended by itself in %d rounds of random play", s.scene.Name, seeds), fixEnding}
	}
	return nil
}

const fixEnding = "Call w.End or w.Win in Tick when the game is decided. If it has no end, set MaxTicks in the Definition to some seconds' worth."

func (s subject) followsSeed() *Problem {
	fix := "Take chance only from w.Rand and time only from ticks. Do not use math/rand, the clock, the order of a map or a package variable that changes."
	p := compare(s.newTable().play(), s.newTable().play(), "two new copies played the same seed and actions differently", fix)
	if p == nil || p.Fix != fix {
		return p
	}
	if uses := outsideUses(s.scene); uses != nil {
		p.What += "; its package calls " + strings.Join(uses, ", ")
	}
	return p
}

func (s subject) forgets() *Problem {
	fresh := s.newTable().play()
	for _, steps := range []int{comparedSteps, 25} { // after a whole round, and in the midst of one
		used := s.newTable()
		used.reset(2)
		for used.playing() && used.steps < steps {
			used.step()
		}
		if p := compare(fresh, used.play(), "a round went differently after another round than in a new copy",
			"Make Reset set all that Tick changes: each field, and each body's position and angle. Draw random numbers in Reset, not in New."); p != nil {
			return p
		}
	}
	return nil
}

func (s subject) keepsApart() *Problem {
	alone := s.newTable().play()
	beside, other := s.newTable(), s.newTable()
	beside.reset(1)
	for other.reset(2); beside.playing(); beside.step() {
		other.step()
		if !other.playing() {
			other.reset(3)
		}
	}
	return compare(alone, beside, "a round went differently while another copy played beside it",
		"Keep all state in the value that New returns, and make its slices, maps, bodies and sensors in New. Copies share package variables, and whatever New's closure holds.")
}

func (s subject) drawsOnly() *Problem {
	unseen, seen := s.newTable().play(), s.newTable()
	for seen.reset(1); seen.playing(); seen.step() {
		if seen.steps%16 == 0 {
			seen.draw()
		}
	}
	seen.draw()
	return compare(unseen, seen, "a round went differently when it was drawn",
		"Draw must change nothing, as training never calls it. Move the change to Tick, and do not use w.Rand in Draw.")
}

func (s subject) readsParams() *Problem {
	for i, p := range s.scene.Params {
		if p.Fixed {
			continue
		}
		value := otherValue(p)
		built := subject{s.scene.With(map[string]float64{p.Name: value}), s.script}.newTable().play()
		changed := s.newTable()
		changed.SetParam(i, value)
		if p := compare(built, changed.play(), fmt.Sprintf("%s=%s acts differently when it is set after New", p.Name, p.Format(value)),
			"Read the parameter in Reset or Tick, so that a curriculum can change it. If New needs it, mark it Fixed."); p != nil {
			return p
		}
	}
	return nil
}

// otherValue returns an allowed value a little way from the default.
func otherValue(p scenes.Param) float64 {
	candidates := []float64{p.Clamp(p.Default + 1), p.Clamp(p.Default - 1)}
	return candidates[max(slices.IndexFunc(candidates, func(v float64) bool { return v != p.Default }), 0)]
}

// compare reports the first difference between two plays of one round.
func compare(a, b *table, what, fix string) *Problem {
	for _, t := range []*table{a, b} {
		if t.problem != nil {
			return t.problem
		}
	}
	for i, m := range a.marks[:min(len(a.marks), len(b.marks))] {
		if m != b.marks[i] {
			return &Problem{fmt.Sprintf("scene %s: %s, first in %s at tick %d of seed 1", a.Definition().Name, what, m.describe(), m.tick), fix}
		}
	}
	return nil
}
