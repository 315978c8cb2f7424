package bridge

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/buffer"
)

// record is what is known of one copy's episode.
type record struct {
	seats    []seat
	returns  []float64 // by team
	playing  bool
	resetDue bool
	ending   agents.Ending
	// log and hash, of all that the copy has reported, bring it back on a resume. hash is 0 before the first report.
	log  env.Log
	hash uint64
}

// seat is one agent of a copy.
type seat struct {
	env.Seat
	kind *kind

	observation, action []float32
	forbidden           []bool
	deciding            bool
	ending              agents.Ending // if the last step ended its episode
	decisions           int
	reward, sum         float64 // since its last decision, and in its episode
}

func (r *record) begin(g *game, seed uint64) {
	r.log.Start(seed)
	*r = record{seats: r.seats[:0], returns: buffer.Zeros(r.returns, g.description.Teams), playing: true, resetDue: true, log: r.log}
	for like := range g.description.Seats {
		r.addSeat(g, like)
	}
}

// addSeat adds an agent that is like one of the description's.
func (r *record) addSeat(g *game, like int) {
	r.seats = buffer.Resize(r.seats, len(r.seats)+1)
	s, k := &r.seats[len(r.seats)-1], &g.kinds[g.kindOf[like]]
	*s = seat{
		Seat: g.description.Seats[like], kind: k,
		observation: buffer.Resize(s.observation, k.observationSize),
		forbidden:   buffer.Resize(s.forbidden, k.choices),
		action:      buffer.Resize(s.action, k.layout.ActionSize()),
	}
}

// takeActions logs the decisions that are about to be played.
func (r *record) takeActions() {
	r.log.Ticks++
	for i := range r.seats {
		s := &r.seats[i]
		if s.ending != agents.NotEnded { // it may come back, for a new episode of its own
			s.ending = agents.NotEnded
			s.decisions, s.reward, s.sum = 0, 0, 0
		}
		if s.deciding {
			r.log.AddAction(s.kind.layout, s.action)
			s.deciding = false
			s.decisions++
			s.reward = 0
		}
	}
}

// readActions makes the decisions that are due from a log, and reports whether it had them.
func (r *record) readActions(log *env.Log) bool {
	for i := range r.seats {
		s := &r.seats[i]
		if s.deciding && !log.TakeAction(s.kind.layout, s.action) {
			return false
		}
	}
	return true
}

// addRows adds a row for each agent that must decide or, with final, whose episode has ended.
func (r *record) addRows(index int, to env.Router, final bool) {
	for team, teamReturn := range r.returns {
		for i := range r.seats {
			s := &r.seats[i]
			due := s.deciding
			if final {
				due = s.ending != agents.NotEnded && s.decisions > 0
			}
			if s.Team != team || !due {
				continue
			}
			rows := to(index, team, s.Behavior)
			if rows == nil {
				continue
			}
			row := rows.Add()
			rows.Agents[row] = env.Row{
				Copy: index, Seat: i, Team: team, Decisions: s.decisions, Ending: s.ending,
				Reward: s.reward, Return: s.sum, TeamReturn: teamReturn,
			}
			copy(rows.Observation(row), s.observation)
			copy(rows.Mask(row), s.forbidden)
		}
	}
}
