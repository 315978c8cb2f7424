package poca

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// Linker is POCA's collect.Linker. A step earns all that the agent's team did
// meanwhile. When an agent falls and a teammate plays on, its last step waits,
// and then leads to that teammate's next row: so it is credited with what the team goes on to earn.
type Linker struct{}

// Decided completes each agent's step before, and those of its fallen teammates.
func (Linker) Decided(t *collect.Track, rows []env.Row, first int32) {
	for from := 0; from < len(rows); {
		team := nextTeam(rows[from:])
		inherit(t, &team[0], first+int32(from))
		for i := range team {
			trail := t.Trail(&team[i])
			if trail.Open != collect.None {
				link(t, trail, &team[i], first+int32(from+i), agents.NotEnded)
			}
			trail.TeamReturn = team[i].TeamReturn
		}
		from += len(team)
	}
}

// Ended lets each fallen agent wait for an heir if there is one, and gives the others their final rows.
func (Linker) Ended(t *collect.Track, rows []env.Row) {
	for from := 0; from < len(rows); {
		team := nextTeam(rows[from:])
		playing, waiting := count(t, &team[0])
		hasHeir := playing > len(team)
		for i := range team {
			row := &team[i]
			trail := t.Trail(row)
			if hasHeir && row.Ending == agents.Terminated {
				trail.Waiting = true
				waiting++
				continue
			}
			final := t.AddFinal(from + i)
			if waiting > 0 {
				inherit(t, row, final)
				waiting = 0
			}
			link(t, trail, row, final, row.Ending)
			trail.Open = collect.None
		}
		from += len(team)
	}
}

// nextTeam returns the first rows that are of one team in one copy.
func nextTeam(rows []env.Row) []env.Row {
	n := 1
	for n < len(rows) && rows[n].Copy == rows[0].Copy && rows[n].Team == rows[0].Team {
		n++
	}
	return rows[:n]
}

// count returns how many of a row's team were in play at their last decision, and how many have fallen and wait.
func count(t *collect.Track, row *env.Row) (playing, waiting int) {
	for _, trail := range t.Trails(row.Copy) {
		switch {
		case trail.Open == collect.None || trail.Team != row.Team:
		case trail.Waiting:
			waiting++
		default:
			playing++
		}
	}
	return playing, waiting
}

func link(t *collect.Track, trail *collect.Trail, to *env.Row, next int32, ending agents.Ending) {
	t.Link(trail.Open, next, to.TeamReturn-trail.TeamReturn, 0, ending)
}

// inherit completes the last steps of an heir's fallen teammates with the heir's row.
func inherit(t *collect.Track, heir *env.Row, next int32) {
	trails := t.Trails(heir.Copy)
	for i := range trails {
		trail := &trails[i]
		if !trail.Waiting || trail.Team != heir.Team {
			continue
		}
		link(t, trail, heir, next, agents.Terminated)
		t.Rows[trail.Open].Inherited = heir.Ending != agents.Terminated
		trail.Open = collect.None
		trail.Waiting = false
	}
}
