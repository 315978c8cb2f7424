package cartpole

import (
	"math"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

// The solver knows nothing of CartPole's equations, so they are an independent reference.
func TestTheBodiesFollowTheEquations(t *testing.T) {
	w, err := scenes.NewWorld(Rigid)
	if err != nil {
		t.Fatal(err)
	}
	r, chance := w.Scene().(*rigid), geom.Rand(1)
	for seed := range uint64(50) {
		for w.Reset(seed); !w.Ended(); {
			axis := float32(chance.Range(-1, 1))
			// The solver moves the bodies first, and works out the accelerations where they then are.
			moved := r.next(0, w.Dt())
			want := state{moved.x, r.speed, moved.angle, r.spin}.next(push*float64(axis), w.Dt())
			want.x, want.angle = moved.x, moved.angle
			seats.Of(w)[0].Act([]float32{axis})
			if err := w.Tick(); err != nil {
				t.Fatal(err)
			}
			// A full push changes the speed by 0.2 and the spin by 0.3 in a tick.
			if miss := max(math.Abs(r.x-want.x), math.Abs(r.speed-want.speed), math.Abs(r.angle-want.angle), math.Abs(r.spin-want.spin)); miss > 0.002 {
				t.Fatalf("seed %d, tick %d: the bodies are at %+v, and the equations at %+v", seed, w.Ticks(), r.state, want)
			}
		}
	}
}
