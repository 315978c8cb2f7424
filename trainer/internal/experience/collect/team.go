package collect

import "github.com/gymkhana/gymkhana/agents"

// Team returns the range of the rows that a row's agent and its teammates of
// the same behaviour observed together. Only a cooperative rollout knows it.
func (r *Rollout) Team(row int32) (from, to int32) {
	from, to = row, row+1
	for from > 0 && r.Rows[from-1].Meeting == r.Rows[row].Meeting {
		from--
	}
	for int(to) < len(r.Rows) && r.Rows[to].Meeting == r.Rows[row].Meeting {
		to++
	}
	return from, to
}

// meet starts a new meeting, for the rows of one team in one world at one time.
func (g *Group) meet() {
	for i := range g.learners {
		g.learners[i].rollout.Meetings++
	}
}

// complete makes a seat's open row a step that leads to next.
func (g *Group) complete(w *world, seat int, next int32) {
	l, s, state := &g.learners[g.behavior[seat]], w.Seats()[seat], &w.seats[seat]
	own, group := s.Pending()
	if l.cooperative {
		own, group = w.TeamReturn(s.Team)-state.teamReturn, 0
	}
	row := &l.rollout.Rows[state.open]
	row.Next, row.Reward, row.GroupReward, row.Ending = next, float32(own), float32(group), s.Ending()
	l.rollout.Steps++
}

func (g *Group) teammates(w *world, a, b int) bool {
	return g.behavior[a] == g.behavior[b] && w.Seats()[a].Team == w.Seats()[b].Team
}

// hasHeir reports whether a teammate plays on, to whose next row a fallen agent's last step can lead.
func (g *Group) hasHeir(w *world, seat int) bool {
	for i, s := range w.Seats() {
		if state := &w.seats[i]; s.Playing() && state.open != None && !state.fallen && g.teammates(w, i, seat) {
			return true
		}
	}
	return false
}

// inherit completes the last steps of a seat's fallen teammates with the seat's new row.
func (g *Group) inherit(w *world, heir int, next int32) {
	for i := range w.seats {
		if state := &w.seats[i]; state.fallen && g.teammates(w, i, heir) {
			g.complete(w, i, next)
			row := &g.learners[g.behavior[i]].rollout.Rows[state.open]
			row.Ending, row.Inherited = agents.Terminated, w.Seats()[heir].Ending() != agents.Terminated
			state.open, state.fallen = None, false
		}
	}
}
