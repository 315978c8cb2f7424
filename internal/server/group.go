package server

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

// mostSkipped is how many episodes may pass without a decision of the client's before that is an error.
const mostSkipped = 100

// The players of a group's lineup.
const (
	client = iota
	opponent
)

// worlds is what a scene's env.Batch can do beyond that.
type worlds interface {
	World(copy int) *scenes.World
	Resume(copy int)
}

// group is some copies that one thread steps together. A copy plays on until
// it has news for the client, and then stands still until the client answers.
type group struct {
	*session
	first      int
	lineup     *players.Lineup
	worlds     worlds
	copies     []progress
	moving     int   // how many have yet to come to a stop
	restarting []int // the copies that a step starts anew

	// By behaviour: the client's agents that must decide, that have ended, and their actions.
	asked, finals, answers []*env.Rows
	toFinals               env.Router
}

// progress is where a copy stands.
type progress struct {
	begun, moving bool
	news          bool // whether the table has any since the client's request
	// told says whether the client has heard of the episode, and finished that it has heard the last.
	told, finished bool
	skipped        int
	seats          []int // by slot
}

func newGroup(s *session, first, copies int) (*group, error) {
	lineup, err := players.NewLineup(s.game, copies)
	if err != nil {
		return nil, err
	}
	g := &group{session: s, first: first, lineup: lineup, worlds: lineup.Copies.(worlds), copies: make([]progress, copies)}
	// The client's rows are taken away before the lineup decides, so its policy is never asked.
	if err := lineup.Add(players.Seat(agents.Player{}, &s.game.Description), s.serves); err != nil {
		return nil, err
	}
	if err := lineup.Add(players.Seat(s.Opponent, &s.game.Description), func(team int) bool { return !s.serves(team) }); err != nil {
		return nil, err
	}
	for i, behavior := range s.game.Behaviors {
		rows := env.NewRows(behavior.Layout)
		if b := lineup.Batch(client, i); b != nil {
			rows = b.Rows
		}
		g.asked = append(g.asked, rows)
		g.finals = append(g.finals, env.NewRows(behavior.Layout))
		g.answers = append(g.answers, env.NewRows(behavior.Layout))
	}
	g.toFinals = func(_, team, behavior int) *env.Rows {
		if !s.serves(team) {
			return nil
		}
		return g.finals[behavior]
	}
	for copy := range copies {
		if s.Team != Everyone {
			lineup.Assign(copy, s.Team, client, opponent)
		}
	}
	return g, nil
}

// stepsPerSecond is how often the first agent decides, in the game's time.
func (g *group) stepsPerSecond() float64 {
	const onDemand = 4
	world := g.worlds.World(0)
	behavior := seats.Of(world)[0].Behavior
	if behavior.OnDemand {
		return onDemand
	}
	return 1 / world.Dt() / float64(max(behavior.DecisionPeriod, 1))
}

func (g *group) reset(seeds []byte) error {
	for copy := range g.copies {
		g.release(copy)
		if err := g.begin(copy, int64(binary.LittleEndian.Uint64(seeds[8*copy:]))); err != nil {
			return err
		}
	}
	return g.play()
}

func (g *group) step(actions []byte) error {
	// Copies that were answered go first, since the others have new episodes in which nobody has decided.
	for copy := range g.copies {
		p := &g.copies[copy]
		if !p.begun {
			return errRequest
		}
		if p.finished {
			continue
		}
		if err := g.answer(copy, buffer.Row(actions, copy, 4*g.actionSize*g.table.slots)); err != nil {
			return err
		}
		g.release(copy)
		g.worlds.Resume(copy)
	}
	for _, rows := range g.answers {
		g.lineup.Copies.Act(rows)
		rows.Clear()
	}
	g.restarting = g.restarting[:0]
	for copy := range g.copies {
		if g.copies[copy].finished {
			g.restarting = append(g.restarting, copy)
		}
	}
	if err := g.advance(); err != nil {
		return err
	}
	for _, copy := range g.restarting {
		g.release(copy)
		if err := g.begin(copy, -1); err != nil {
			return err
		}
	}
	return g.play()
}

// release lets a copy move until it has news.
func (g *group) release(copy int) {
	g.copies[copy].moving = true
	g.copies[copy].news = false
	g.moving++
	g.table.clear(g.first + copy)
}

// hold keeps a copy still until the client's next request.
func (g *group) hold(copy int) {
	if g.copies[copy].moving {
		g.copies[copy].moving = false
		g.moving--
		g.lineup.Copies.Stop(copy)
	}
}

// begin starts the round that follows from seed or, if that is negative, the next episode.
func (g *group) begin(copy int, seed int64) error {
	p := &g.copies[copy]
	world := g.worlds.World(copy)
	roundOver := !p.begun || !world.Ended() || world.RoundOver()
	p.begun, p.told, p.finished = true, false, false
	p.seats = append(p.seats[:0], g.served...)
	if seed >= 0 {
		return g.lineup.Reset(copy, uint64(seed), g.params)
	}
	return g.lineup.Next(copy, roundOver, g.params)
}

// answer readies the actions of a copy's agents. A forbidden one becomes the first that is allowed.
func (g *group) answer(copy int, actions []byte) error {
	for place, seat := range g.copies[copy].seats {
		slot := (g.first+copy)*g.table.slots + place
		if g.table.states[slot] != decides {
			continue
		}
		rows, layout := g.answers[g.table.behaviors[slot]], g.game.Behaviors[g.table.behaviors[slot]].Layout
		row := rows.Add()
		rows.Agents[row] = env.Row{Copy: copy, Seat: seat}
		action, allowed := rows.Action(row), g.table.allowed[slot*g.choices:]
		readFloats(action, actions[4*g.actionSize*place:])
		for i, branch := range layout.Branches {
			if !(action[i] >= 0 && action[i] < float32(len(branch))) || action[i] != float32(int(action[i])) {
				return fmt.Errorf("an action must be a whole number from 0 to %d, not %v", len(branch)-1, action[i])
			}
			if allowed[int(action[i])] == 0 {
				action[i] = float32(max(slices.Index(allowed[:len(branch)], 1), 0))
			}
			allowed = allowed[len(branch):]
		}
		for i := len(layout.Branches); i < len(action); i++ {
			if math.IsNaN(float64(action[i])) {
				return fmt.Errorf("the action's axis %q is NaN", layout.Axes[i-len(layout.Branches)])
			}
			action[i] = min(max(action[i], -1), 1)
		}
	}
	return nil
}

// play goes round the lineup's loop until every copy has news.
func (g *group) play() error {
	for g.moving > 0 {
		g.lineup.Clear()
		if err := g.lineup.Observe(); err != nil {
			return err
		}
		if err := g.tell(g.asked); err != nil {
			return err
		}
		if _, err := g.lineup.Decide(); err != nil {
			return err
		}
		for copy := range g.copies {
			if g.copies[copy].news {
				g.hold(copy)
			}
		}
		if err := g.advance(); err != nil {
			return err
		}
	}
	return nil
}

// advance steps the copies that are moving, and notes what has ended.
func (g *group) advance() error {
	ended, err := g.lineup.Copies.Step(g.toFinals)
	if err != nil {
		return err
	}
	if err := g.tell(g.finals); err != nil {
		return err
	}
	for _, copy := range ended {
		p := &g.copies[copy]
		if p.told {
			result := g.worlds.World(copy).Result()
			g.table.endings[g.first+copy] = stateOf(result.Ending)
			g.table.winners[g.first+copy] = byte(result.Winner + 1)
			p.finished = true
			g.hold(copy)
			continue
		}
		p.skipped++
		if p.skipped > mostSkipped {
			return fmt.Errorf("none of the agents was asked to decide in %d episodes", mostSkipped)
		}
		if err := g.begin(copy, -1); err != nil {
			return err
		}
	}
	return nil
}

// tell moves rows of the client's agents into the table.
func (g *group) tell(byBehavior []*env.Rows) error {
	for behavior, rows := range byBehavior {
		for row := range rows.Agents {
			agent := &rows.Agents[row]
			p := &g.copies[agent.Copy]
			p.told, p.news, p.skipped = true, true, 0
			place, err := g.placeOf(p, agent)
			if err != nil {
				return err
			}
			g.table.put((g.first+agent.Copy)*g.table.slots+place, behavior, rows, row)
			if g.Alone && agent.Ending != agents.NotEnded {
				p.finished = true
			}
		}
		rows.Clear()
	}
	return nil
}

// placeOf returns an agent's slot in its copy, which is a new one if the scene has added it in play.
func (g *group) placeOf(p *progress, agent *env.Row) (int, error) {
	place := slices.Index(p.seats, agent.Seat)
	if place >= 0 {
		return place, nil
	}
	if g.Alone {
		return 0, fmt.Errorf("%s has added a second agent to the team; use parallel_env", g.game.Name)
	}
	p.seats = append(p.seats, agent.Seat)
	g.table.widen(max(g.table.slots, len(p.seats)))
	return len(p.seats) - 1, nil
}
