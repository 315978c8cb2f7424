package onnx_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/onnx"
)

var (
	vector   = sensors.Spec{Name: "vector", Shape: []int{5}}
	stacked  = sensors.Spec{Name: "stacked", Shape: []int{2, 3}}
	grid     = sensors.Spec{Name: "grid", Shape: []int{2, 3, 4}, Kind: sensors.Image}
	board    = sensors.Spec{Name: "board", Shape: []int{3, 24, 17}, Kind: sensors.Image}
	camera   = sensors.Spec{Name: "camera", Shape: []int{2, 45, 53}, Kind: sensors.Image}
	entities = sensors.Spec{Name: "entities", Shape: []int{6, 5}, Kind: sensors.EntityList}

	branches = [][]string{{"a", "b", "c"}, {"d", "e", "f", "g"}}
	axes     = []string{"x", "y"}
)

// kind describes a brain to test. Its body has two layers unless edit says otherwise.
type kind struct {
	sensors                   []sensors.Spec
	branches                  [][]string
	axes                      []string
	head                      policy.Head
	normalized, deterministic bool
	epsilon                   float64
	edit                      func(*nn.Spec)
}

// encodeWith gives the first sensor an encoder.
func encodeWith(encoder nn.Encoder) func(*nn.Spec) {
	return func(s *nn.Spec) { s.Inputs[0].Encoder = encoder }
}

var kinds = map[string]kind{
	"discrete":        {sensors: []sensors.Spec{vector}, branches: branches},
	"continuous":      {sensors: []sensors.Spec{vector}, axes: axes, edit: func(s *nn.Spec) { s.Activation = nn.Tanh }},
	"mixed":           {sensors: []sensors.Spec{stacked, grid, vector}, branches: branches, axes: axes, normalized: true},
	"shared critic":   {sensors: []sensors.Spec{vector}, branches: branches, axes: axes, edit: func(s *nn.Spec) { s.Outputs += 2 }},
	"deterministic":   {sensors: []sensors.Spec{vector}, branches: branches, axes: axes, deterministic: true},
	"clipped":         {sensors: []sensors.Spec{vector}, axes: axes, head: policy.ClippedHead},
	"squashed":        {sensors: []sensors.Spec{vector}, branches: branches, axes: axes, head: policy.SquashedHead},
	"values":          {sensors: []sensors.Spec{vector}, branches: branches, head: policy.ValueHead, edit: func(s *nn.Spec) { s.Activation = nn.ReLU }},
	"epsilon":         {sensors: []sensors.Spec{vector}, branches: branches, head: policy.ValueHead, epsilon: 0.6},
	"dueling":         {sensors: []sensors.Spec{vector}, branches: branches, head: policy.DuelingHead},
	"table":           {sensors: []sensors.Spec{vector}, branches: branches[:1], head: policy.ValueHead, edit: func(s *nn.Spec) { s.Layers = 0 }},
	"memory":          {sensors: []sensors.Spec{vector}, branches: branches, axes: axes, normalized: true, edit: func(s *nn.Spec) { s.Memory = 12 }},
	"simple cnn":      {sensors: []sensors.Spec{vector, camera}, branches: branches, axes: axes, normalized: true},
	"nature cnn":      {sensors: []sensors.Spec{camera}, axes: axes, edit: func(s *nn.Spec) { s.Inputs[0].Encoder = nn.NatureCNN }},
	"resnet":          {sensors: []sensors.Spec{board, vector}, branches: branches, axes: axes, edit: encodeWith(nn.ResNet)},
	"match3":          {sensors: []sensors.Spec{board}, axes: axes, edit: encodeWith(nn.Match3)},
	"board":           {sensors: []sensors.Spec{grid}, axes: axes, edit: encodeWith(nn.Board)},
	"fully connected": {sensors: []sensors.Spec{grid}, axes: axes, edit: encodeWith(nn.FullyConnected)},
	"layer norm":      {sensors: []sensors.Spec{vector, camera}, branches: branches, axes: axes, edit: func(s *nn.Spec) { s.LayerNorm = true }},
	"entities":        {sensors: []sensors.Spec{entities}, branches: branches, axes: axes},
	"observer": {sensors: []sensors.Spec{vector, entities}, branches: branches, axes: axes, edit: func(s *nn.Spec) {
		s.Memory, s.Inputs[1].Attention = 8, nn.Attention{
			Width: 12, Heads: 3, Types: []int{0, 1, 4}, Observer: true, Heading: [2]int{3, 4},
			Rotate: []nn.Pair{{X: 0, Y: 1, Aspect: 1.5, Bearing: true}, {X: 3, Y: 4}},
		}
	}},
}

// brain has random weights, biases included.
func (k kind) brain() brains.Brain {
	layout := &agents.Layout{Sensors: k.sensors, Branches: k.branches, Axes: k.axes}
	spec := nn.Spec{Inputs: brains.Inputs(layout), Hidden: 24, Layers: 2, Outputs: k.head.Outputs(brains.Space(layout))}
	if k.edit != nil {
		k.edit(&spec)
	}
	if spec.Inputs[0].Encoder != "" {
		spec.Inputs[0].Kind, spec.Inputs[0].Shape = nn.Image, k.sensors[0].Shape
	}
	net, err := nn.New(spec)
	if err != nil {
		panic(err)
	}
	random, params := geom.Rand(1), make([]float32, net.Size())
	net.Init(params, random.Normal, func(int) float64 { return 2 })
	for i := range params {
		params[i] += float32(random.Normal() / 20)
	}
	b := brains.New("Test", layout)
	b.Actor, b.Head, b.Deterministic = net.Bind(params), k.head, k.deterministic
	b.Epsilon = k.epsilon
	if k.normalized {
		b.Normalizer = policy.NewNormalizer(layout.ObservationSize())
		for i := range b.Normalizer.Mean {
			b.Normalizer.Mean[i], b.Normalizer.Scale[i] = float32(random.Normal()), float32(random.Range(0.1, 3))
		}
	}
	return b
}

func TestAModelHasOnlyTheTensorsThatItsBrainNeeds(t *testing.T) {
	for name, k := range kinds {
		brain := k.brain()
		data, err := onnx.Export(brain.Brain)
		if err != nil {
			t.Fatal(name, err)
		}
		samples := !k.deterministic && (!k.head.HasActionValues() || k.epsilon > 0)
		for text, want := range map[string]bool{
			fmt.Sprint("obs_", len(k.sensors)-1): true,
			fmt.Sprint("obs_", len(k.sensors)):   false,
			"action_masks":                       k.branches != nil,
			"deterministic_discrete_actions":     k.branches != nil,
			"deterministic_continuous_actions":   k.axes != nil,
			"recurrent_out":                      brain.Actor.Net.MemorySize() > 0,
			"Multinomial":                        samples && k.branches != nil,
			"RandomNormalLike":                   samples && k.axes != nil,
		} {
			if bytes.Contains(data, []byte(text)) != want {
				t.Errorf("%s: has %s is %v", name, text, !want)
			}
		}
		if again, _ := onnx.Export(k.brain().Brain); !bytes.Equal(data, again) {
			t.Errorf("%s: two exports differ", name)
		}
	}
}

func TestABrainThatCannotPlayIsRefused(t *testing.T) {
	for cause, spoil := range map[string]func(brains.Brain){
		"unknown":      func(b brains.Brain) { b.Head = "quantiles" },
		"does not fit": func(b brains.Brain) { b.Space.Axes = len(axes) },
	} {
		brain := kinds["discrete"].brain()
		spoil(brain)
		if _, err := onnx.Export(brain.Brain); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestAnOrderNamesEachSensorOnce(t *testing.T) {
	brain := kind{sensors: []sensors.Spec{vector, stacked, vector}, axes: axes}.brain()
	plain, _ := onnx.Export(brain.Brain)
	same, err := onnx.ExportInOrder(brain.Brain, []string{"vector", "stacked", "vector"})
	if err != nil || !bytes.Equal(plain, same) {
		t.Errorf("the agent's own order gives another file, or %v", err)
	}
	for names, cause := range map[string]string{
		"stacked vector":         "each sensor once",
		"stacked stacked vector": "each sensor once",
		"stack vector vector":    `did you mean "stacked"`,
	} {
		_, err := onnx.ExportInOrder(brain.Brain, strings.Fields(names))
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", names, err, cause)
		}
	}
}
