package main

import (
	"math/rand/v2"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

const behavior = "Noise"

// noise is a scene, and its sensor, whose observations and rewards are random.
type noise struct {
	shape []int
	agent *agents.Agent
}

func (s size) scene() *scenes.Definition {
	b := &agents.Behavior{Name: behavior, Branches: []agents.Branch{make(agents.Branch, 5)}}
	if s.Kind == "sac" || s.Kind == "sac_lstm" {
		b = &agents.Behavior{Name: behavior, Axes: make([]agents.Axis, 2)}
	}
	return &scenes.Definition{Name: "noise", MaxTicks: 1024, New: func(w *scenes.World) scenes.Scene {
		n := &noise{shape: s.Shape}
		n.agent = w.AddAgent(b, 0, n)
		return n
	}}
}

func (n *noise) Reset(*scenes.World)          {}
func (n *noise) Tick(w *scenes.World)         { n.agent.AddReward(w.Rand.Normal()) }
func (n *noise) Draw(*canvas.Canvas, float64) {}

func (n *noise) Spec() sensors.Spec {
	kind := [...]sensors.Kind{1: sensors.Numbers, 2: sensors.EntityList, 3: sensors.Image}[len(n.shape)]
	return sensors.Spec{Name: "noise", Shape: n.shape, Kind: kind}
}

func (n *noise) Observe(dst []float32) {
	for i := range dst {
		dst[i] = rand.Float32()
	}
}
