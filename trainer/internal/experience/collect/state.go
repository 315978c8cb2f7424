package collect

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/frames"
)

// Checkpoints know the fields of this file's types by their names, which therefore cannot change.

// GroupState is all that a group needs to go on exactly.
type GroupState struct {
	Rand     geom.Rand
	Rollouts []rolloutState
	// Worlds is empty if the game cannot save its copies.
	Worlds []copyState
}

type rolloutState struct {
	Shape    Shape
	Rows     []rowState
	Steps    int
	Meetings uint32        // TeamSteps
	Films    []imagesState // Images

	Observations, Actions, LogProbs, Memories []float32
	Forbidden                                 []bool
}

type imagesState struct {
	Offset, Depth, FrameSize int
	Pixels                   []byte
	Frames                   []int32
}

type rowState struct {
	Next                int32
	Reward, GroupReward float32
	Ending              agents.Ending
	Inherited           bool
	Meeting             uint32 // TeamStep
	Mark                int64
}

type copyState struct {
	Log   env.Log
	Hash  uint64
	Seats []seatState
}

// seatState is a policy's State and a Trail.
type seatState struct {
	Rand               geom.Rand
	Memory, LastAction []float32
	Held               int

	// Track and Team count only for a seat that was added in play.
	Track, Team int
	Open        int32
	TeamReturn  float64
	Fallen      bool // Waiting
}

// State describes the collector. It shares memory with it until the next Collect.
func (c *Collector) State() []GroupState {
	states := make([]GroupState, len(c.Groups))
	for i, g := range c.Groups {
		states[i] = g.state()
	}
	return states
}

func (g *Group) state() GroupState {
	state := GroupState{Rand: g.rand}
	for _, t := range g.tracks {
		state.Rollouts = append(state.Rollouts, t.state())
	}
	saver, ok := g.lineup.Copies.(env.Saver)
	if !ok {
		return state
	}
	for copy := range g.idle {
		var saved copyState
		saved.Log, saved.Hash = saver.Save(copy)
		for seat := range g.lineup.Seats(copy) {
			saved.Seats = append(saved.Seats, g.seatState(copy, seat))
		}
		state.Worlds = append(state.Worlds, saved)
	}
	return state
}

func (g *Group) seatState(copy, seat int) seatState {
	kept := g.lineup.State(copy, seat)
	saved := seatState{Rand: kept.Rand, Memory: kept.Memory, LastAction: kept.LastAction, Held: kept.Held, Open: None}
	for i, t := range g.tracks {
		trail := t.trail(copy, seat)
		if trail.Open != None {
			saved.Track, saved.Team = i, trail.Team
			saved.Open, saved.TeamReturn, saved.Fallen = trail.Open, trail.TeamReturn, trail.Waiting
		}
	}
	return saved
}

func (r *Rollout) state() rolloutState {
	saved := rolloutState{
		Shape: r.Shape, Steps: r.Steps, Meetings: r.TeamSteps,
		Observations: r.Observations, Actions: r.Actions, LogProbs: r.LogProbs, Memories: r.Memories, Forbidden: r.Forbidden,
	}
	for _, f := range r.Images {
		saved.Films = append(saved.Films, imagesState{f.Offset, f.Depth, f.FrameSize, f.Pixels, f.Frames})
	}
	for _, row := range r.Rows {
		saved.Rows = append(saved.Rows, rowState{row.Next, row.Reward, row.GroupReward, row.Ending, row.Inherited, row.TeamStep, row.Mark})
	}
	return saved
}

// Restore plays each copy's log again. If that does not lead to where the copies
// were, it starts fresh rounds instead, and inexact says why.
func (c *Collector) Restore(states []GroupState) (inexact, err error) {
	inexact = errChanged
	if len(states) == len(c.Groups) {
		c.forEachGroup(func(i, _ int) { c.errs[i] = c.Groups[i].restore(states[i]) })
		inexact = cmp.Or(c.errs...)
	}
	if inexact == nil {
		return nil, nil
	}
	return inexact, c.Restart()
}

var errChanged = errors.New("the scene has changed since")

func (g *Group) restore(state GroupState) error {
	g.rand = state.Rand
	if len(state.Rollouts) != len(g.tracks) {
		return errChanged
	}
	for i, t := range g.tracks {
		if state.Rollouts[i].Shape != t.Shape {
			return errChanged
		}
		t.restore(state.Rollouts[i])
	}
	if len(state.Worlds) != len(g.idle) {
		return fmt.Errorf("%s cannot save its state", g.setup.Env.Name)
	}
	for copy, saved := range state.Worlds {
		if err := g.lineup.Restore(copy, saved.Log, saved.Hash); err != nil {
			return err
		}
		for seat, kept := range saved.Seats {
			if err := g.restoreSeat(copy, seat, kept); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Group) restoreSeat(copy, seat int, saved seatState) error {
	*g.lineup.State(copy, seat) = policy.State{Rand: saved.Rand, Memory: saved.Memory, LastAction: saved.LastAction, Held: saved.Held}
	if saved.Open == None {
		return nil
	}
	if seats := g.setup.Env.Seats; seat < len(seats) {
		saved.Track, saved.Team = g.brainOf(seats[seat]), seats[seat].Team
	}
	if saved.Track < 0 {
		return errChanged
	}
	*g.tracks[saved.Track].trail(copy, seat) = Trail{Open: saved.Open, Team: saved.Team, TeamReturn: saved.TeamReturn, Waiting: saved.Fallen}
	return nil
}

func (r *Rollout) restore(saved rolloutState) {
	*r = Rollout{
		Shape: saved.Shape, Steps: saved.Steps, TeamSteps: saved.Meetings, Entities: r.Entities,
		Observations: saved.Observations, Actions: saved.Actions, LogProbs: saved.LogProbs, Memories: saved.Memories, Forbidden: saved.Forbidden,
	}
	for _, f := range saved.Films {
		stack := frames.Stack{Offset: f.Offset, Depth: f.Depth, FrameSize: f.FrameSize}
		r.Images = append(r.Images, Images{Stack: stack, Pixels: f.Pixels, Frames: f.Frames})
	}
	for _, row := range saved.Rows {
		r.Rows = append(r.Rows, Row{row.Next, row.Reward, row.GroupReward, row.Ending, row.Inherited, row.Meeting, row.Mark})
	}
}
