package builtin

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
)

// match is a world with the scene's script, if it has one, in the first team, and chance in the others.
type match struct {
	*scenes.World
	match *scenes.Match
}

func newMatch(t *testing.T, d *scenes.Definition, script string) match {
	t.Helper()
	m, err := scenes.NewMatch(d, 0, agents.Player{Script: script})
	if err != nil {
		t.Fatal(err)
	}
	return match{m.World, m}
}

func (m match) Reset(seed uint64) { _ = m.match.Reset(seed) }

// play goes on for some decisions, and returns a hash of every state on the way.
func (m match) play(t *testing.T, decisions int) (hash uint64) {
	for range decisions {
		if err := cmp.Or(m.match.Decide(), m.Advance()); err != nil {
			t.Fatal(err)
		}
		hash = geom.Mix(hash, m.Hash())
		if m.Ended() {
			_ = m.match.Tick()
		}
	}
	return hash
}

// The end-to-end tests run this one under GOAMD64=v3, arm64 and wasm too.
func TestPinnedHashes(t *testing.T) {
	for _, c := range []struct {
		scene, script string
		want          uint64
	}{
		{"flag", "chaser", 0x79af68cbcd8b560c},
		{"flag-void", "chaser", 0x6caf634aac7090fe},
		{"flag-walls", "", 0xe5ed0f57225a50cb},
		{"flag-button", "chaser", 0x94374b70b9c94b3f},
		{"kaz", "", 0xed279a9b7aec6395},
		{"kaz-rays", "", 0x68cc7aecfa53e967},
		{"pong", "", 0xbdadcee311db4832},
		{"cartpole-rigid", "", 0x2806977cce95653b},
		{"frozenlake", "", 0xbffd8573c28f57ea},
		{"cartpole", "", 0x67a3d3dbd351f067},
	} {
		d, _ := scenes.Find(All, c.scene)
		m := newMatch(t, d, c.script)
		m.Reset(1)
		if got := m.play(t, 20_000); got != c.want {
			t.Errorf("%s: the hash is %#x, want %#x", c.scene, got, c.want)
		}
	}
}

func TestALogRestoresEachSceneInAUsedWorld(t *testing.T) {
	for _, d := range All {
		played, other := newMatch(t, d, ""), newMatch(t, d, "")
		other.Reset(99)
		for seed := range uint64(3) {
			other.play(t, 200)
			played.Reset(seed)
			played.play(t, 100+450*int(seed))
			if err := other.Restore(played.Log()); err != nil || other.Hash() != played.Hash() {
				t.Fatalf("%s, seed %d: the restored world differs: %v", d.Name, seed, err)
			}
		}
	}
}

func TestAReplaySaysWhereItStopsMatching(t *testing.T) {
	played, other := newMatch(t, arena.Flag, "chaser"), newMatch(t, arena.Void, "")
	played.Reset(1)
	played.play(t, 100)
	log := played.Log()
	log.Actions = slices.Clone(log.Actions)
	log.Actions[60] = (log.Actions[60] + 1) % 5 // the decision before tick 151
	if err := newMatch(t, arena.Flag, "").Restore(log); err == nil || !strings.Contains(err.Error(), "by tick 256") {
		t.Errorf("a changed action gave %v", err)
	}
	if other.Restore(played.Log()) == nil {
		t.Error("another scene matches the log")
	}
}

func TestSteppingAllocatesNothing(t *testing.T) {
	for _, d := range All {
		m := newMatch(t, d, "")
		again := func() { m.Reset(1); m.play(t, 300) }
		if again(); testing.AllocsPerRun(1, again) > 0 {
			t.Errorf("%s allocates", d.Name)
		}
	}
}

func TestEachSceneShipsAPresetAndModelsThatFit(t *testing.T) {
	for _, d := range All {
		if !slices.Contains(d.Presets(), "ppo") || !slices.Contains(d.Models(), "best") {
			t.Errorf("%s has the presets %v and the models %v", d.Name, d.Presets(), d.Models())
		}
		for _, name := range d.Models() {
			model, err := d.Model(name)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := scenes.NewMatch(d.With(model.Provenance.Params), 1, agents.Player{Model: model}); err != nil {
				t.Errorf("%s/%s: %v", d.Name, name, err)
			}
		}
	}
}
