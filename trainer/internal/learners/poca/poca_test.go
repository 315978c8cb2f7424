package poca

import (
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn/learntest"
)

// fixture is a critic and a rollout of teams of three, one and two.
func fixture(t *testing.T) (*Critic, *learn.Base, []*collect.Rollout, []learn.Sample) {
	t.Helper()
	layout := &agents.Layout{Sensors: []sensors.Spec{{Shape: []int{2}}}, Branches: [][]string{{"a", "b"}}, Axes: []string{"x"}}
	setup := learntest.Setup(layout, 1)
	d := learn.NewBase(setup, learn.NewSharding(8, 1))
	critic, err := NewCritic(d, setup.Network, 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	r := &collect.Rollout{Shape: collect.Shape{Observation: 2, Action: 2}}
	var samples []learn.Sample
	for row, teamStep := range []uint32{1, 1, 1, 2, 3, 3} {
		r.Rows = append(r.Rows, collect.Row{TeamStep: teamStep})
		r.Observations = append(r.Observations, float32(2*d.Rand.Normal()), float32(2*d.Rand.Normal()))
		r.Actions = append(r.Actions, float32(row%2), float32(d.Rand.Normal()))
		samples = append(samples, learn.Sample{Step: learn.Step{Row: int32(row)}, Length: 1})
	}
	return critic, d, []*collect.Rollout{r}, samples
}

func TestEachEstimateKnowsOnlyWhatItShould(t *testing.T) {
	critic, d, rollouts, samples := fixture(t)
	chunk, r := d.Descent.Chunk(0, rollouts), rollouts[0]
	chunk.Fill(samples)
	changed := func(change func()) (outputs []int) {
		before := slices.Clone(critic.Forward(chunk))
		change()
		for i, after := range critic.Forward(chunk) {
			if math.Abs(float64(after-before[i])) > 1e-6 {
				outputs = append(outputs, i)
			}
		}
		return outputs
	}
	// A step's value is an even output, and its baseline the next.
	if got := changed(func() { r.Action(0)[0] = 1 }); !slices.Equal(got, []int{3, 5}) {
		t.Errorf("an action changes outputs %v; want only its teammates' baselines", got)
	}
	if got := changed(func() { r.Observations[0]++ }); !slices.Equal(got, []int{0, 1, 2, 3, 4, 5}) {
		t.Errorf("an observation changes outputs %v; want all of its team's", got)
	}
	if got := changed(func() {
		for _, all := range [][]float32{r.Observations, r.Actions} {
			all[2], all[3], all[4], all[5] = all[4], all[5], all[2], all[3]
		}
	}); !slices.Equal(got, []int{3, 5}) {
		t.Errorf("swapping two members changes outputs %v; want only their baselines", got)
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	critic, d, rollouts, samples := fixture(t)
	samples = append(samples, samples[1]) // a team that comes up again
	var loss float64
	d.Descent.AddLoss(func(c *learn.Chunk) {
		outputs := critic.Forward(c)
		weights := make([]float32, len(outputs))
		loss = 0
		for i, output := range outputs {
			weights[i] = float32(math.Cos(float64(i)))
			loss += float64(weights[i]) * float64(output)
		}
		critic.Backward(c, weights)
	})
	networks := []*learn.Network{critic.encoder, critic.tokenizer, critic.judge}
	for _, n := range networks {
		n.Weights = n.Net.Bind(n.Params) // a nudge would drown in bfloat16
	}
	for k, n := range networks {
		d.Descent.Gradients(rollouts, samples)
		gradient := slices.Clone(n.Gradient(0))
		for i := 0; i < len(gradient); i += 1 + len(gradient)/200 {
			const h = 0.01
			at := func(value float32) float64 {
				n.Params[i] = value
				n.Refresh()
				d.Descent.Gradients(rollouts, samples)
				return loss
			}
			value := n.Params[i]
			want := (at(value+h) - at(value-h)) / (2 * h)
			if at(value); math.Abs(want-float64(gradient[i])) > 1e-4+0.01*math.Abs(want) {
				t.Fatalf("network %d, parameter %d: the gradient is %g, want %g", k, i, gradient[i], want)
			}
		}
	}
}

func TestPoolingBySumsEqualsPoolingApart(t *testing.T) {
	for _, sharpness := range []float32{1, 4} { // at 4, one member has nearly all of a head's weight
		critic, d, rollouts, samples := fixture(t)
		samples = append(samples, samples[1]) // a team that comes up again, in part
		for _, n := range []*learn.Network{critic.encoder, critic.tokenizer, critic.judge} {
			n.Weights = n.Net.Bind(n.Params) // float32, so that rounding hides nothing
		}
		for i := range rollouts[0].Observations {
			rollouts[0].Observations[i] *= sharpness
		}
		var got []float32
		d.Descent.AddLoss(func(c *learn.Chunk) {
			got = slices.Clone(critic.Forward(c))
			critic.Backward(c, got)
			got = slices.Concat(got, critic.encoder.Gradient(0), critic.tokenizer.Gradient(0))
		})
		d.Descent.Gradients(rollouts, samples)
		want := got
		critic.large = 1
		d.Descent.Gradients(rollouts, samples)
		for i := range want {
			if !(math.Abs(float64(got[i]-want[i])) <= 1e-5*float64(slices.Max(want))) {
				t.Fatalf("at sharpness %v, number %d is %g by sums and %g apart", sharpness, i, got[i], want[i])
			}
		}
	}
}

func TestMinibatchesHoldLargeTeamsWhole(t *testing.T) {
	r := &collect.Rollout{}
	var samples []learn.Sample
	for row := range 200 {
		r.Rows = append(r.Rows, collect.Row{TeamStep: uint32(row / 20)})
		samples = append(samples, learn.Sample{Step: learn.Step{Row: int32(row)}, Length: 1})
	}
	b := batcher{rand: new(geom.Rand(1))}
	for size, want := range map[int]int{5: 20, 45: 40, 55: 60, 200: 200} {
		for _, minibatch := range b.Shuffle([]*collect.Rollout{r}, samples, size) {
			if len(minibatch) != want || minibatch[0].Row%20 != 0 {
				t.Errorf("a minibatch of about %d has %d samples from row %d", size, len(minibatch), minibatch[0].Row)
			}
		}
	}
}
