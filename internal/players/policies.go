package players

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/sensors"
)

// PolicyOf returns a new policy with which a player fills a seat of a game, or says why it cannot.
func PolicyOf(p agents.Player, game *env.Description, seat env.Seat) (Policy, error) {
	if !(p.Handicap >= 0 && p.Handicap <= 1) {
		return nil, fmt.Errorf("the handicap of %s must be from 0 to 1, not %v", p.Name, p.Handicap)
	}
	var chosen Policy = random{}
	switch {
	case p.Model != nil:
		brain, err := brainFor(p.Model, game, seat)
		if err != nil {
			return nil, fmt.Errorf("model %s does not fit the scene: %w", p.Name, err)
		}
		network := NewNetwork(brains.Open(brain))
		network.Deterministic = p.Deterministic || brain.Deterministic
		network.Epsilon = brain.Epsilon
		chosen = network
	case p.Script != "":
		if !slices.Contains(seat.Scripts, p.Script) {
			return nil, suggest.Unknown("script for "+game.Behaviors[seat.Behavior].Name, p.Script, seat.Scripts)
		}
		chosen = scripted(p.Script)
	case p.Control != nil:
		chosen = controlled(p.Control)
	}
	if p.Handicap > 0 {
		return &handicapped{Policy: chosen, chance: p.Handicap}, nil
	}
	return chosen, nil
}

// Fills says why a player cannot fill the teams for which teams is true.
func Fills(p agents.Player, game *env.Description, teams func(team int) bool) error {
	for _, seat := range game.Seats {
		if !teams(seat.Team) {
			continue
		}
		if _, err := PolicyOf(p, game, seat); err != nil {
			return err
		}
	}
	return nil
}

// ScriptOrRandom returns the policy of the named script or, for a seat that has none of that name, of chance.
func ScriptOrRandom(name string, seat env.Seat) Policy {
	if slices.Contains(seat.Scripts, name) {
		return scripted(name)
	}
	return random{}
}

// brainFor keeps the lone brain of a chaser out of a runner's seat, even though it has the layout.
func brainFor(model *agents.Model, game *env.Description, seat env.Seat) (*agents.Brain, error) {
	behavior := game.Behaviors[seat.Behavior]
	brain, err := model.BrainFor(behavior.Name, behavior.Layout)
	if err != nil && game.Remote {
		brain, err = brainOfShape(model, behavior, err)
	}
	if err != nil {
		return nil, err
	}
	own := game.BehaviorIndex(brain.Behavior)
	if own >= 0 && !game.Plays(seat.Team, own) {
		return nil, fmt.Errorf("it has learnt %s, and not %s", brain.Behavior, behavior.Name)
	}
	return brain, nil
}

// brainOfShape finds a brain for another library's game, which has its own names
// for behaviours and none for actions, so that only the sizes can be compared.
func brainOfShape(model *agents.Model, behavior env.Behavior, misfit error) (*agents.Brain, error) {
	for _, brain := range model.Brains {
		named := len(model.Brains) == 1 || strings.EqualFold(brain.Behavior, behavior.Name)
		if named && sameShape(brain.Layout, behavior.Layout) {
			return brain, nil
		}
	}
	return nil, misfit
}

func sameShape(a, b *agents.Layout) bool {
	sameSensor := func(a, b sensors.Spec) bool {
		pictures := a.Kind == sensors.Image || b.Kind == sensors.Image
		return a.Size() == b.Size() && (!pictures || a.Kind == b.Kind && slices.Equal(a.Shape, b.Shape))
	}
	sameBranch := func(a, b []string) bool { return len(a) == len(b) }
	return slices.EqualFunc(a.Sensors, b.Sensors, sameSensor) && slices.EqualFunc(a.Branches, b.Branches, sameBranch) && len(a.Axes) == len(b.Axes)
}

// Network is the Policy that plays a brain.
type Network struct {
	policy.Sampler
	brain brains.Brain
}

// NewNetwork returns a policy that draws from a brain.
func NewNetwork(brain brains.Brain) *Network {
	n := &Network{}
	n.Swap(brain)
	return n
}

// NetworkOf returns the network behind a policy, or nil if it has none.
func NetworkOf(p Policy) *Network {
	if h, ok := p.(*handicapped); ok {
		p = h.Policy
	}
	network, _ := p.(*Network)
	return network
}

// Swap puts in another brain of the same layout.
func (n *Network) Swap(brain brains.Brain) {
	n.brain = brain
	n.Networks = brain.Networks
}

// Brain returns the brain that plays.
func (n *Network) Brain() *agents.Brain { return n.brain.Brain }

// Decide draws an action for each row.
func (n *Network) Decide(b *Batch) { n.Sample(b.Actions, b.Observations, b.Forbidden, b.States) }

// scripted plays each agent's own script of one name.
type scripted string

func (name scripted) Decide(b *Batch) {
	for row := range b.Agents {
		agent := &b.Agents[row]
		runScript(b.scripts.Script(agent.Copy, agent.Seat, string(name)), b, row)
	}
}

// controlled plays one script for all agents.
type controlled agents.Script

func (script controlled) Decide(b *Batch) {
	for row := range b.Agents {
		runScript(agents.Script(script), b, row)
	}
}

func runScript(script agents.Script, b *Batch, row int) {
	state, action := b.States[row], b.Action(row)
	script(agents.Decision{
		Observation: b.Observation(row),
		Memory:      state.Remember(agents.ScriptMemory),
		Action:      action,
		Forbidden:   b.Mask(row),
		Rand:        &state.Rand,
	})
	// The log could not hold an action that does not exist.
	for i, branch := range b.Layout.Branches {
		if !(action[i] >= 0 && action[i] < float32(len(branch))) {
			b.err = fmt.Errorf("a script chose action %v in branch %d, which has %d", action[i], i, len(branch))
			action[i] = 0
		}
	}
	for i, name := range b.Layout.Axes {
		axis := &action[len(b.Layout.Branches)+i]
		if math.IsNaN(float64(*axis)) {
			b.err = fmt.Errorf("a script set the axis %s to NaN", name)
		}
		*axis = min(max(*axis, -1), 1)
	}
}

// random picks evenly among the allowed actions.
type random struct{}

func (random) Decide(b *Batch) {
	for row, state := range b.States {
		b.space.DrawEvenly(b.Action(row), b.Mask(row), &state.Rand)
	}
}

// handicapped repeats an agent's last action by chance, where that is still allowed.
type handicapped struct {
	Policy
	chance float64
}

func (h *handicapped) Decide(b *Batch) {
	h.Policy.Decide(b)
	for row, state := range b.States {
		action := b.Action(row)
		repeats := b.Agents[row].Decisions > 0 && len(state.LastAction) == len(action) && state.Rand.Float() < h.chance
		if repeats && b.space.Allows(state.LastAction, b.Mask(row)) {
			copy(action, state.LastAction)
		}
		state.LastAction = append(state.LastAction[:0], action...)
	}
}
