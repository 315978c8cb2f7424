// Package onnx exports a brain as an ONNX model:
//
//	model, err := agents.LoadModel("best.safetensors")
//	if err != nil {
//		log.Fatal(err)
//	}
//	file, err := onnx.Export(model.Brains[0])
//	if err != nil {
//		log.Fatal(err)
//	}
//	if err := os.WriteFile("best.onnx", file, 0o666); err != nil {
//		log.Fatal(err)
//	}
//
// Its inputs and outputs have the names that ML-Agents gives them.
// docs/reference/metrics.md lists them.
package onnx

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/sensors"
)

// interfaceVersion is the version_number of ML-Agents' models that have these names.
const interfaceVersion = 3

// Export returns the file of a model that takes raw observations and masks to
// actions. It holds the actor and the normaliser, and no value estimate.
// The inputs obs_0, obs_1 and so on are the sensors in the agent's order.
func Export(brain *agents.Brain) ([]byte, error) { return ExportInOrder(brain, nil) }

// ExportInOrder is Export with the inputs in the order of sensorNames, which
// names each sensor, or none for the agent's order. Unity sorts an agent's
// sensors by the names that they have there.
func ExportInOrder(b *agents.Brain, sensorNames []string) ([]byte, error) {
	brain := brains.Open(b)
	layout, net := brain.Layout, brain.Actor.Net
	order, err := inputOrder(layout.Sensors, sensorNames)
	if err != nil {
		return nil, fmt.Errorf("cannot export %s: %w", brain.Behavior, err)
	}
	if err := brain.Head.Check(brain.Space); err != nil {
		return nil, fmt.Errorf("cannot export %s: %w", brain.Behavior, err)
	}
	if net.InputSize() != layout.ObservationSize() || net.OutputSize() < brain.Head.Outputs(brain.Space) {
		return nil, fmt.Errorf("cannot export %s: its network does not fit its sensors and actions", brain.Behavior)
	}
	g := &graph{}
	outputs, err := newNetwork(g, brain.Actor).forward(observations(g, brain, order))
	if err != nil {
		return nil, fmt.Errorf("cannot export %s: %w", brain.Behavior, err)
	}
	g.output("version_number", g.scalar(interfaceVersion), typeFloat, 1)
	g.output("memory_size", g.scalar(float32(net.MemorySize())), typeFloat, 1)
	if len(layout.Axes) > 0 {
		continuousActions(g, brain, outputs)
	}
	if len(layout.Branches) > 0 {
		discreteActions(g, brain, outputs)
	}
	return g.model("policy"), nil
}

// inputOrder returns the sensor of each input. Sensors that share a name keep their order.
func inputOrder(specs []sensors.Spec, names []string) ([]int, error) {
	var all []string
	for _, sensor := range specs {
		all = append(all, sensor.Name)
	}
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, suggest.Unknown("sensor", name, all)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(all))) {
		return nil, fmt.Errorf("the order must name each sensor once: %s", strings.Join(all, ", "))
	}
	var order []int
	for _, name := range names {
		sensor := 0
		for all[sensor] != name || slices.Contains(order, sensor) {
			sensor++
		}
		order = append(order, sensor)
	}
	return order, nil
}

// observations declares an input for each sensor, and returns them joined and normalised.
func observations(g *graph, brain brains.Brain, order []int) value {
	parts := make([]value, len(order))
	for input, index := range order {
		sensor := brain.Layout.Sensors[index]
		shape := sensor.Shape
		if sensor.Kind == sensors.Numbers {
			shape = []int{sensor.Size()}
		}
		parts[index] = g.flatten(g.input(fmt.Sprint("obs_", input), append([]int{batch}, shape...)...))
	}
	x := g.concat(1, parts...)
	n := brain.Normalizer
	if n != nil {
		x = g.op("Mul", g.op("Sub", x, g.constant(n.Mean, len(n.Mean))), g.constant(n.Scale, len(n.Scale)))
		x = g.clip(x, -5, 5)
	}
	return x
}

func continuousActions(g *graph, brain brains.Brain, outputs value) {
	at, axes := brain.Layout.Choices(), len(brain.Layout.Axes)
	mean := g.slice(outputs, 1, at, axes)
	draw := mean
	if !brain.Deterministic {
		logDeviation := g.slice(outputs, 1, at+axes, axes)
		if brain.Head == policy.SquashedHead {
			logDeviation = g.clip(logDeviation, policy.LeastLogDeviation, policy.MostLogDeviation)
		}
		draw = g.op("Add", mean, g.op("Mul", g.op("RandomNormalLike", mean), g.op("Exp", logDeviation)))
	}
	action := func(raw value) value {
		if brain.Head == policy.SquashedHead {
			return g.op("Tanh", raw)
		}
		reach := brain.Head.AxisRange()
		return g.op("Div", g.clip(raw, -reach, reach), g.scalar(reach))
	}
	g.output("continuous_actions", action(draw), typeFloat, batch, axes)
	g.output("continuous_action_output_shape", g.scalar(float32(axes)), typeFloat, 1)
	g.output("deterministic_continuous_actions", action(mean), typeFloat, batch, axes)
}

// discreteActions reads a dueling head's advantages as values, since both rank a branch's actions alike.
func discreteActions(g *graph, brain brains.Brain, outputs value) {
	choices := brain.Layout.Choices()
	mask := g.input("action_masks", batch, choices)
	allowed := g.op("Greater", mask, g.scalar(0))
	logits := g.op("Where", allowed, g.slice(outputs, 1, 0, choices), g.scalar(-math.MaxFloat32))
	var drawn, best []value
	var sizes []float32
	at := 0
	for _, branch := range brain.Layout.Branches {
		part := g.slice(logits, 1, at, len(branch))
		choice := g.node("ArgMax", []value{part}, integer("axis", 1))
		best = append(best, choice)
		switch {
		case brain.Deterministic:
		case !brain.Head.HasActionValues():
			choice = g.draw(part)
		case brain.Epsilon > 0:
			choice = epsilonGreedy(g, part, g.slice(mask, 1, at, len(branch)), float32(brain.Epsilon))
		}
		drawn = append(drawn, choice)
		sizes = append(sizes, float32(len(branch)))
		at += len(branch)
	}
	g.output("discrete_actions", g.concat(1, drawn...), typeInt64, batch, len(sizes))
	g.output("discrete_action_output_shape", g.constant(sizes, 1, len(sizes)), typeFloat, 1, len(sizes))
	g.output("deterministic_discrete_actions", g.concat(1, best...), typeInt64, batch, len(sizes))
}

// epsilonGreedy draws one of a branch's best actions or, with a chance of epsilon, any that is allowed.
func epsilonGreedy(g *graph, values, mask value, epsilon float32) value {
	share := func(among value, chance float32) value {
		return g.op("Div", g.op("Mul", among, g.scalar(chance)), g.node("ReduceSum", []value{among}, integers("axes", 1)))
	}
	allowed := g.op("Greater", mask, g.scalar(0))
	worse := g.op("Less", values, g.node("ReduceMax", []value{values}, integers("axes", 1)))
	chances := g.op("Add",
		share(g.op("Where", allowed, g.scalar(1), g.scalar(0)), epsilon),
		share(g.op("Where", worse, g.scalar(0), g.scalar(1)), 1-epsilon))
	return g.draw(g.op("Where", allowed, g.op("Log", chances), g.scalar(-math.MaxFloat32)))
}
