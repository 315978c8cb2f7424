//go:build e2e

package onnx_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/onnx"
)

// python calls a function of testdata/peers.py.
func python(t *testing.T, function string, request, answer any) {
	t.Helper()
	input, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(os.Getenv("GYMKHANA_PYTHON"), "-B", "testdata/peers.py", function)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("running $GYMKHANA_PYTHON: %v", err)
	}
	if err := json.Unmarshal(output, answer); err != nil {
		t.Fatal(err)
	}
}

func export(t *testing.T, brain brains.Brain) []byte {
	t.Helper()
	data, err := onnx.Export(brain.Brain)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

const crowd, decisions = 6, 4

// trial holds observations and masks, with a row for each agent at each decision.
type trial struct {
	Model               []byte
	Observations, Masks [decisions][crowd][]float32
	// Draws is how often to sample the first agent's first action.
	Draws int
}

// outcome is what a model made of a trial. Actions have the branches first, as ours do.
type outcome struct {
	Actions, Memory [decisions][crowd][]float32
	Samples         [][]float32
	Constants       map[string][]float32
}

func newTrial(t *testing.T, brain brains.Brain) *trial {
	c, random := &trial{Model: export(t, brain), Draws: 2000}, geom.Rand(2)
	if brain.Layout.ObservationSize() > 1000 {
		c.Draws = 300
	}
	for step := range decisions {
		for agent := range crowd {
			var observation []float32
			for _, s := range brain.Layout.Sensors {
				part := make([]float32, s.Size())
				for i := range part {
					part[i] = float32(random.Normal() * float64(1+agent) / 2)
				}
				for row := 0; s.Kind == sensors.EntityList && row < s.Shape[0]; row++ {
					if agent == 1 || random.Int(3) == 0 { // one agent sees nothing at all
						clear(part[row*s.Shape[1]:][:s.Shape[1]])
					}
				}
				observation = append(observation, part...)
			}
			mask := []float32{}
			for _, branch := range brain.Layout.Branches {
				closed := random.Int(len(branch))
				for i := range branch {
					mask = append(mask, 1)
					if i == closed {
						mask[len(mask)-1] = 0
					}
				}
			}
			c.Observations[step][agent], c.Masks[step][agent] = observation, mask
		}
	}
	return c
}

// play is the trial in the engine.
func play(brain brains.Brain, c *trial) (o outcome) {
	decide := func(state *policy.State, step, agent int, deterministic bool) []float32 {
		var forbidden []bool
		for _, allowed := range c.Masks[step][agent] {
			forbidden = append(forbidden, allowed == 0)
		}
		action := make([]float32, brain.Layout.ActionSize())
		sampler := policy.Sampler{Networks: brain.Networks, Deterministic: deterministic, Epsilon: brain.Epsilon}
		sampler.Sample(action, c.Observations[step][agent], forbidden, []*policy.State{state})
		return action
	}
	var states [crowd]policy.State
	for step := range decisions {
		for agent := range crowd {
			o.Actions[step][agent] = decide(&states[agent], step, agent, true)
			o.Memory[step][agent] = slices.Clone(states[agent].Memory)
		}
	}
	for seed := range c.Draws {
		o.Samples = append(o.Samples, decide(&policy.State{Rand: geom.Rand(geom.Mix(3, uint64(seed)))}, 0, 0, brain.Deterministic))
	}
	return o
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }

// distance is Kolmogorov and Smirnov's, between one column of two sets of samples.
func distance(ours, theirs [][]float32, column int) float64 {
	below := func(samples [][]float32, limit float32) (share float64) {
		for _, s := range samples {
			if s[column] <= limit+1e-4 {
				share += 1 / float64(len(samples))
			}
		}
		return share
	}
	var most float64
	for _, s := range slices.Concat(ours[:100], theirs[:100]) {
		most = max(most, math.Abs(below(ours, s[column])-below(theirs, s[column])))
	}
	return most
}

func TestOnnxruntimePlaysAsWeDo(t *testing.T) {
	trials := map[string]*trial{}
	for name, k := range kinds {
		trials[name] = newTrial(t, k.brain())
	}
	var outcomes map[string]outcome
	python(t, "play", trials, &outcomes)
	for name, c := range trials {
		t.Run(name, func(t *testing.T) {
			brain := kinds[name].brain()
			ours, theirs := play(brain, c), outcomes[name]
			for step := range decisions {
				for agent := range crowd {
					if got, want := theirs.Actions[step][agent], ours.Actions[step][agent]; !slices.EqualFunc(got, want, near) {
						t.Errorf("decision %d of agent %d is %v, and ours %v", step, agent, got, want)
					}
					if got, want := theirs.Memory[step][agent], ours.Memory[step][agent]; !slices.EqualFunc(got, want, near) {
						t.Errorf("memory %d of agent %d is %v, and ours %v", step, agent, got, want)
					}
				}
			}
			for column := range brain.Layout.ActionSize() {
				// Equal distributions are this far apart once in about 100,000 tries.
				if d := distance(ours.Samples, theirs.Samples, column); d > 3.5/math.Sqrt(float64(c.Draws)) {
					t.Errorf("the samples of action %d differ from ours by %.3f", column, d)
				}
			}
			constants := map[string][]float32{"version_number": {3}, "memory_size": {float32(brain.Actor.Net.MemorySize())}}
			if n := len(brain.Layout.Axes); n > 0 {
				constants["continuous_action_output_shape"] = []float32{float32(n)}
			}
			at := 0
			for b, branch := range brain.Layout.Branches {
				if slices.ContainsFunc(theirs.Samples, func(s []float32) bool { return c.Masks[0][0][at+int(s[b])] == 0 }) {
					t.Errorf("a forbidden action of branch %d was drawn", b)
				}
				at += len(branch)
				constants["discrete_action_output_shape"] = append(constants["discrete_action_output_shape"], float32(len(branch)))
			}
			for key, want := range constants {
				if !slices.Equal(theirs.Constants[key], want) {
					t.Errorf("%s is %v, want %v", key, theirs.Constants[key], want)
				}
			}
		})
	}
}

// The runtime is given the sensors in the new order, and must decide as the engine does with the old one.
func TestInputsCanBeReordered(t *testing.T) {
	brain := kinds["mixed"].brain()
	original := newTrial(t, brain)
	reordered := *original
	var err error
	reordered.Model, err = onnx.ExportInOrder(brain.Brain, []string{"grid", "vector", "stacked"})
	if err != nil {
		t.Fatal(err)
	}
	for step := range decisions {
		for agent, seen := range original.Observations[step] {
			reordered.Observations[step][agent] = slices.Concat(seen[stacked.Size():], seen[:stacked.Size()])
		}
	}
	var outcomes map[string]outcome
	python(t, "play", map[string]*trial{"reordered": &reordered}, &outcomes)
	for agent, want := range play(brain, original).Actions[0] {
		got := outcomes["reordered"].Actions[0][agent]
		if !slices.EqualFunc(got, want, near) {
			t.Errorf("agent %d decides %v, and ours %v", agent, got, want)
		}
	}
}

func load(t *testing.T, path string) *agents.Model {
	t.Helper()
	model, err := agents.LoadModel(path)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestCartPoleBalancesInGymnasium(t *testing.T) {
	var scores map[string]float64
	python(t, "cartpole", export(t, brains.Open(load(t, "../../assets/cartpole/models/best.safetensors").Brains[0])), &scores)
	t.Log(scores)
	for _, output := range []string{"discrete_actions", "deterministic_discrete_actions"} {
		if scores[output] < 475 {
			t.Errorf("%s scores %v", output, scores[output])
		}
	}
}

func TestSafetensorsOpensOurModels(t *testing.T) {
	made := filepath.Join(t.TempDir(), "made.safetensors")
	if err := os.WriteFile(made, (&agents.Model{Brains: []*agents.Brain{kinds["simple cnn"].brain().Brain}}).Encode(), 0o666); err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob("../../assets/*/models/*.safetensors")
	paths = append(paths, made)
	var files map[string]map[string]struct {
		Shape []int
		Sum   float64
	}
	python(t, "tensors", paths, &files)
	for _, path := range paths {
		for _, stored := range load(t, path).Brains {
			brain := brains.Open(stored)
			for _, tensor := range brain.Actor.Net.Tensors() {
				size, sum := 1, 0.0
				for _, n := range tensor.Shape {
					size *= n
				}
				for i, x := range brain.Actor.Params[tensor.Offset:][:size] {
					sum += float64(x) * float64(1+i%7)
				}
				if got := files[path][brain.Behavior+"/actor/"+tensor.Name]; !slices.Equal(got.Shape, tensor.Shape) || math.Abs(got.Sum-sum) > 1e-6 {
					t.Errorf("%s: %s is %v, want %v %v", path, tensor.Name, got, tensor.Shape, sum)
				}
			}
		}
	}
}
