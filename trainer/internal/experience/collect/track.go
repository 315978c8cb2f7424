package collect

import (
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/brains"
	"github.com/gymkhana/gymkhana/internal/players"
)

// Track is one behaviour's rollout in a group, with where each of its agents stands in it.
type Track struct {
	*Rollout

	linker  Linker
	network *players.Network
	batch   *players.Batch // nil if the behaviour does not learn in the group
	finals  *env.Rows
	lineup  *players.Lineup
	trails  [][]Trail // by copy, then seat
	seats   int       // in all of the group's copies, when they start
	team    int       // of the first of those
	goal    int       // the Steps at which to stop; 0 if none are wanted

	previous  []int32  // for each row of the batch: its agent's row before, or None
	moving    []*int32 // for discard
	lastFinal *env.Row // for AddFinal
}

// Trail is where one agent stands in a rollout.
type Trail struct {
	// Open is the row of its last decision, whose outcome is still to come, or None.
	Open int32
	Team int
	// TeamReturn and Waiting are the Linker's to use.
	TeamReturn float64
	Waiting    bool
}

// Linker makes steps of a track's rows, by saying where each decision led and what it earned.
// It keeps its state in the Trails, and any number of threads may call it.
type Linker interface {
	// Decided sees the rows of agents that must decide, which are the rollout's from first on.
	Decided(t *Track, rows []env.Row, first int32)
	// Ended sees the agents whose episodes have ended. It calls AddFinal for those whose final row it wants.
	Ended(t *Track, rows []env.Row)
}

// ownSteps is the usual Linker: a decision leads to the same agent's next observation, and earns what that agent did.
type ownSteps struct{}

func (ownSteps) Decided(t *Track, rows []env.Row, first int32) {
	for i := range rows {
		row := &rows[i]
		open := t.Trail(row).Open
		if open != None {
			t.Link(open, first+int32(i), row.Reward, row.GroupReward, agents.NotEnded)
		}
	}
}

func (ownSteps) Ended(t *Track, rows []env.Row) {
	for i := range rows {
		row := &rows[i]
		trail := t.Trail(row)
		t.Link(trail.Open, t.AddFinal(i), row.Reward, row.GroupReward, row.Ending)
		trail.Open = None
	}
}

func newTrack(brain brains.Brain, lineup *players.Lineup, copies int) *Track {
	layout := brain.Layout
	network := players.NewNetwork(brain)
	network.Exploring = true
	network.WithValues = brain.Actor.Net.MemorySize() > 0
	shape := Shape{layout.ObservationSize(), layout.Choices(), layout.ActionSize(), network.MemorySize()}
	return &Track{
		Rollout: &Rollout{Shape: shape, Images: newImages(layout), Entities: entitySpans(layout)},
		linker:  ownSteps{}, network: network, lineup: lineup, finals: env.NewRows(layout), trails: make([][]Trail, copies),
	}
}

// Trail returns that of a row's agent.
func (t *Track) Trail(row *env.Row) *Trail { return t.trail(row.Copy, row.Seat) }

func (t *Track) trail(copy, seat int) *Trail {
	for len(t.trails[copy]) <= seat {
		t.trails[copy] = append(t.trails[copy], Trail{Open: None})
	}
	return &t.trails[copy][seat]
}

// Trails returns those of a copy, by seat. Seats of other behaviours have no Open row.
func (t *Track) Trails(copy int) []Trail { return t.trails[copy] }

// Link makes an open row a step that leads to next.
func (t *Track) Link(open, next int32, reward, groupReward float64, ending agents.Ending) {
	row := &t.Rows[open]
	row.Next = next
	row.Reward = float32(reward)
	row.GroupReward = float32(groupReward)
	row.Ending = ending
	t.Steps++
}

func (t *Track) full() bool { return t.goal > 0 && t.Steps >= t.goal }

// lendRows has the next masks and, without images, observations written where they will stay.
func (t *Track) lendRows() {
	if t.batch == nil {
		return
	}
	t.reserve(t.seats)
	t.batch.Forbidden = t.Forbidden[len(t.Forbidden):]
	if len(t.Images) == 0 {
		t.batch.Observations = t.Observations[len(t.Observations):]
	}
}

// addObservations gives each agent of the batch its row, which completes the agent's step before.
func (t *Track) addObservations() {
	b := t.batch
	first := int32(len(t.Rows))
	for i := range b.Agents {
		if i == 0 || !together(&b.Agents[i-1], &b.Agents[i]) {
			t.TeamSteps++
		}
		t.Rows = append(t.Rows, Row{Next: None, TeamStep: t.TeamSteps})
		if t.Shape.Memory > 0 {
			t.Memories = append(t.Memories, b.States[i].Remember(t.Shape.Memory)...)
		}
	}
	t.linker.Decided(t, b.Agents, first)
	t.previous = t.previous[:0]
	for i := range b.Agents {
		trail := t.Trail(&b.Agents[i])
		t.previous = append(t.previous, trail.Open)
		trail.Open = first + int32(i)
		trail.Team = b.Agents[i].Team
	}
}

// together reports whether two rows are of one team in one copy.
func together(a, b *env.Row) bool { return a.Copy == b.Copy && a.Team == b.Team }

// addActions completes the batch's rows, once it has decided.
func (t *Track) addActions() {
	if t.batch == nil || t.batch.Len() == 0 {
		return
	}
	b := t.batch
	first := len(t.Rows) - b.Len()
	t.Actions = append(t.Actions, t.network.Draws...)
	t.LogProbs = append(t.LogProbs, t.network.LogProbs...)
	t.setRows(len(t.Rows))
	for i := range b.Len() {
		t.setEstimate(first+i, t.network.Estimates(i))
	}
	// With more agents than there was room for, the batch has moved to memory of its own.
	outgrown := b.Len() > t.seats
	if outgrown {
		copy(t.Forbidden[first*t.Shape.Choices:], b.Forbidden)
		t.seats = b.Len()
	}
	if outgrown || len(t.Images) > 0 {
		for i, previous := range t.previous {
			t.store(int32(first+i), previous, b.Observation(i))
		}
	}
}

// addFinals hands the linker the episodes that the last step ended.
func (t *Track) addFinals() {
	if t.finals.Len() == 0 {
		return
	}
	t.lastFinal = nil
	t.linker.Ended(t, t.finals.Agents)
	t.finals.Clear()
}

// AddFinal adds one of the rows given to Ended to the rollout, and returns its
// number there. The agent's Open row must still be its last decision.
func (t *Track) AddFinal(i int) int32 {
	agent := &t.finals.Agents[i]
	if t.lastFinal == nil || !together(t.lastFinal, agent) {
		t.TeamSteps++
	}
	t.lastFinal = agent
	row := int32(len(t.Rows))
	t.setRows(len(t.Rows) + 1)
	t.Rows[row] = Row{Next: None, TeamStep: t.TeamSteps}
	copy(t.Mask(row), t.finals.Mask(i))
	clear(t.Action(row))
	clear(t.LogProb(row))
	copy(t.Memory(row), t.lineup.State(agent.Copy, agent.Seat).Memory)
	t.store(row, t.Trail(agent).Open, t.finals.Observation(i))
	return row
}

// discard forgets the steps, and keeps the decisions that await their outcome.
func (t *Track) discard() {
	t.moving = t.moving[:0]
	for _, trails := range t.trails {
		for i := range trails {
			if trails[i].Open != None {
				t.moving = append(t.moving, &trails[i].Open)
			}
		}
	}
	// In rising order, no row is overwritten before it has moved.
	slices.SortFunc(t.moving, func(a, b *int32) int { return int(*a - *b) })
	for to, open := range t.moving {
		t.move(int32(to), *open)
		*open = int32(to)
	}
	t.setRows(len(t.moving))
	t.Steps = 0
	t.estimates = t.estimates[:0]
	for i := range t.Images {
		t.Images[i].trim()
	}
}
