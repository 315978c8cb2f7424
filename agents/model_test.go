package agents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"gonum.org/v1/gonum/stat"
	"math"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/sensors"
)

func testBrain(hidden, memory int) *Brain {
	layout := &Layout{Sensors: []sensors.Spec{{Name: "state", Shape: []int{3}}}, Branches: [][]string{{"a", "b", "c"}}, Axes: []string{"x"}}
	random := geom.Rand(1)
	weights := func(outputs int) *nn.Weights {
		net, _ := nn.New(nn.Spec{Inputs: []nn.Input{{Kind: nn.Vector, Shape: []int{3}}}, Hidden: hidden, Layers: 2, Activation: nn.Swish, Memory: memory, Outputs: outputs})
		params := make([]float32, net.Size())
		net.Init(params, random.Normal, nil)
		return net.Bind(params)
	}
	b := &Brain{Behavior: "B", Layout: layout, Steps: 1 << 40}
	space := layout.space()
	b.networks = &policy.Networks{Space: space, Actor: weights(space.PolicySize()), Critic: weights(1), Normalizer: policy.NewNormalizer(3)}
	var m policy.Moments
	m.Set([]float32{1, 2, 3, 2, 2, -4}, 3)
	b.networks.Normalizer.Add(&m)
	return b
}

func testModel() *Model {
	return &Model{Brains: []*Brain{testBrain(2, 2)}, Provenance: Provenance{Scene: "s", Seed: math.MaxUint64, Steps: 1 << 40}}
}

func TestModelRoundTrip(t *testing.T) {
	model := testModel()
	back, err := DecodeModel(model.Encode())
	if err != nil || !bytes.Equal(back.Encode(), model.Encode()) || back.Provenance.Seed != math.MaxUint64 {
		t.Fatal("the model changed on its way through a file", err)
	}
	a, b := model.Brains[0].NewActor(7), back.Brains[0].NewActor(7)
	for i := range 20 {
		if x := []float32{float32(i), 1, -1}; fmt.Sprint(a.Act(x)) != fmt.Sprint(b.Act(x)) {
			t.Fatal("the loaded model acts differently")
		}
	}
}

func TestAnyDamageIsRefusedOrHarmless(t *testing.T) {
	whole := testModel().Encode()
	for i := range whole {
		if _, err := DecodeModel(whole[:i]); err == nil {
			t.Fatalf("a file cut to %d bytes loads", i)
		}
		damaged := bytes.Clone(whole)
		damaged[i] ^= 1
		if m, err := DecodeModel(damaged); err == nil && !bytes.Equal(m.Encode(), whole) {
			t.Fatalf("a flipped bit in byte %d gives another model", i)
		}
	}
	if _, err := DecodeModel(bytes.Replace(whole, []byte(`"version":"1"`), []byte(`"version":"9"`), 1)); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a later version gave %v", err)
	}
}

func FuzzDecodeModel(f *testing.F) {
	f.Add(testModel().Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := DecodeModel(data); err == nil && len(m.Brains) == 0 {
			t.Error("a model without a brain loads")
		}
	})
}

// The checksum would stop nearly every mutation above, so this one goes behind it.
func FuzzModelDescription(f *testing.F) {
	good, _ := decodeTensorFile(testModel().Encode())
	f.Add(good.metadata["model"], good.table())
	f.Fuzz(func(t *testing.T, description string, table []byte) {
		file := &tensorFile{metadata: map[string]string{"model": description}, data: good.data}
		if json.Unmarshal(table, &file.tensors) != nil {
			return
		}
		if m, err := decodeBrains(file); err == nil {
			for _, b := range m.Brains {
				b.NewActor(1).Act(make([]float32, b.Layout.ObservationSize()))
			}
		}
	})
}

func TestMisfitNamesTheDifference(t *testing.T) {
	model := testModel()
	scene := *model.Brains[0].Layout
	scene.Branches = [][]string{{"a", "b"}}
	if _, err := model.BrainFor("B", &scene); err == nil || !strings.Contains(err.Error(), `the scene's are [["a" "b"]]`) {
		t.Error(err)
	}
	scene.Sensors = []sensors.Spec{{Name: "state", Shape: []int{4}}}
	if _, err := model.BrainFor("B", &scene); err == nil || !strings.Contains(err.Error(), "its sensor 0 is state [3], but the scene's is state [4]") {
		t.Error(err)
	}
}

func TestDrawsFollowTheSoftmaxOfAllowedActions(t *testing.T) {
	brain := testBrain(4, 0)
	clear(brain.networks.Actor.Params)
	copy(brain.networks.Actor.Params[len(brain.networks.Actor.Params)-5:], []float32{0, 50, float32(math.Log(3)), 0.6, -1})
	brain.networks.Actor.Refresh()
	actor := brain.NewActor(1)
	actor.Forbidden()[1] = true
	var counts [3]float64
	var axis []float64
	for range 20_000 {
		action := actor.Act([]float32{1, 2, 3})
		counts[int(action[0])]++
		axis = append(axis, float64(action[1]))
	}
	if counts[1] != 0 || math.Abs(counts[2]/20_000-0.75) > 0.01 {
		t.Errorf("counts %v, want a quarter, none and three quarters", counts)
	}
	if mean, deviation := stat.MeanStdDev(axis, nil); math.Abs(mean-0.2) > 0.005 || math.Abs(deviation-math.Exp(-1)/3) > 0.005 {
		t.Errorf("the axis has mean %v and deviation %v", mean, deviation)
	}
	if x := []float32{1, 2, 3}; testing.AllocsPerRun(10, func() { actor.Act(x) }) > 0 {
		t.Error("a decision allocates")
	}
}

func BenchmarkOneDecision(b *testing.B) {
	actor, x := testBrain(128, 0).NewActor(1), []float32{1, 2, 3}
	for b.Loop() {
		actor.Act(x)
	}
}
