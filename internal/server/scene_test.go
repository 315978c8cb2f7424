package server

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/builtin"
)

// started returns a session of one agent against chance, whose copies have the seeds from first on.
func started(t testing.TB, name string, first, copies int) *session {
	scene, _ := scenes.Find(builtin.All, name)
	s := &session{Scene: Scene{Definition: scene, Copies: copies, Alone: true}, pool: parallel.New(1)}
	t.Cleanup(s.pool.Close)
	var seeds []byte
	for copy := range copies {
		seeds = binary.LittleEndian.AppendUint64(seeds, uint64(first+copy))
	}
	if err := s.open(); err != nil {
		t.Fatal(err)
	}
	if _, err := s.reset(seeds, nil); err != nil {
		t.Fatal(err)
	}
	return s
}

func randomActions(s *session, random *geom.Rand) (body []byte) {
	for range s.Copies {
		for _, branch := range s.game.Behaviors[0].Layout.Branches {
			body = binary.LittleEndian.AppendUint32(body, math.Float32bits(float32(random.Int(len(branch)))))
		}
	}
	return body
}

func TestACopyPlaysAsIfItWereAlone(t *testing.T) {
	const copies, watched = 20, 17
	many, one := started(t, "cartpole", 0, copies), started(t, "cartpole", watched, 1)
	random, endings := geom.Rand(1), 0
	for range 200 {
		actions := randomActions(many, &random)
		_, manyErr := many.step(actions, nil)
		_, oneErr := one.step(actions[4*watched:][:4], nil)
		if manyErr != nil || oneErr != nil {
			t.Fatal(manyErr, oneErr)
		}
		a, b := &many.table, &one.table
		if [4]float32(a.observations[4*watched:]) != [4]float32(b.observations) || a.states[watched] != b.states[0] || a.rewards[watched] != b.rewards[0] {
			t.Fatal("they differ")
		}
		if b.states[0] == terminated {
			endings++
		}
	}
	if endings < 3 {
		t.Errorf("the pole fell %d times", endings)
	}
}

func BenchmarkStep(b *testing.B) {
	s, random := started(b, "flag", 0, 256), geom.Rand(1)
	var reply []byte
	for b.Loop() {
		reply, _ = s.step(randomActions(s, &random), reply[:0])
	}
}
