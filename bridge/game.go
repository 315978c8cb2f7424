package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/bridge/internal/host"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/sensors"
)

// game is an environment with its constructor's arguments.
type game struct {
	python      *Python
	err         error // why it could not be described
	order       order
	description env.Description
	kinds       []kind
	kindOf      []int // by seat of the description
}

// order is what a host needs to make an environment.
type order struct {
	Name      string                     `json:"name"`
	Arguments map[string]json.RawMessage `json:"arguments"`
	Copies    int                        `json:"copies"`
	// Quiet keeps a host from repeating another's warnings.
	Quiet bool `json:"quiet"`
}

func (o order) send(to *host.Host, verb host.Verb, shard uint32) *host.Call {
	body, _ := json.Marshal(o) // describe has checked the arguments
	call := host.NewCall()
	call.Begin(verb, shard)
	call.Request = append(call.Request, body...)
	to.Send(call)
	return call
}

// described is a host's account of an environment.
type described struct {
	Agents []namedAgent
	Kinds  []kind
	FPS    float64
}

type namedAgent struct {
	Name string
	Kind int
}

// kind is the spaces that some agents have.
type kind struct {
	Sensors  []sensor
	Branches [][]string
	Axes     []string

	layout                   *agents.Layout
	observationSize, choices int
}

// sensor is one array of an observation.
type sensor struct {
	Name string
	Form string
	// Shape holds, for indices, the number of values that each can take.
	Shape []int
}

// The forms in which a host sends a sensor.
const (
	numbers = "numbers" // float32
	indices = "indices" // int32, each of which becomes a one-hot
	picture = "picture" // bytes, channels first
)

func (g *game) describe(name string, arguments map[string]string) error {
	g.order = order{Name: name, Arguments: map[string]json.RawMessage{}}
	for key, value := range arguments {
		if !json.Valid([]byte(value)) {
			return fmt.Errorf("the argument %s is not JSON: %.60q", key, value)
		}
		if keyword, ok := strings.CutPrefix(key, "env."); ok {
			g.order.Arguments[keyword] = json.RawMessage(value)
		}
	}
	if strings.HasSuffix(name, ":") || strings.Contains(name, "::") || strings.Count(name, ":") > 2 {
		return errors.New("write gym:ID, gym:MODULE:ID, gym:MODULE:FUNCTION, pettingzoo:MODULE or pettingzoo:MODULE:FUNCTION")
	}
	reply, err := g.python.ask(g.order)
	if err != nil {
		return err
	}
	g.kinds = reply.Kinds
	for i := range g.kinds {
		g.kinds[i].layOut()
	}
	roles, err := cast(reply.Agents, arguments)
	if err != nil {
		return err
	}
	g.description = env.Description{Name: name, TicksPerSecond: reply.FPS, Remote: true}
	for i, agent := range reply.Agents {
		g.addSeat(agent, roles[i])
	}
	if len(roles) > 1 {
		g.python.notify(describeRoles(name, reply.Agents, roles))
	}
	return nil
}

func (g *game) addSeat(agent namedAgent, r role) {
	d := &g.description
	if d.BehaviorIndex(r.behavior) < 0 {
		d.Behaviors = append(d.Behaviors, env.Behavior{Name: r.behavior, Layout: g.kinds[agent.Kind].layout})
	}
	d.Seats = append(d.Seats, env.Seat{Behavior: d.BehaviorIndex(r.behavior), Team: r.team})
	d.Teams = max(d.Teams, r.team+1)
	g.kindOf = append(g.kindOf, agent.Kind)
}

func (k *kind) layOut() {
	k.layout = &agents.Layout{Branches: k.Branches, Axes: k.Axes}
	for _, s := range k.Sensors {
		k.layout.Sensors = append(k.layout.Sensors, s.spec())
	}
	k.observationSize = k.layout.ObservationSize()
	k.choices = k.layout.Choices()
}

func (s sensor) spec() sensors.Spec {
	spec := sensors.Spec{Name: s.Name, Shape: slices.Clone(s.Shape)}
	switch {
	case s.Form == picture:
		spec.Kind = sensors.Image
		spec.Frames = 1
	case s.Form == indices && len(s.Shape) == 1:
		spec.Detail = sensors.OneHotDetail
	case s.Form == indices:
		spec.Shape = []int{0}
		for _, size := range s.Shape {
			spec.Shape[0] += size
		}
		spec.Detail = "one-hots"
	}
	return spec
}
