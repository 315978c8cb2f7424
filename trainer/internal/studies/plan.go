package studies

import (
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/geom"
)

// Each purpose draws from its own stream of the study's first seed.
const (
	planStream = iota
	scoreStream
	freshStream
	poolStream
)

// state is a study at the start of a round. It follows from the spec and the results of the rounds before, and from nothing else.
type state struct {
	Round   int
	Phase   phase
	Entries []*entry
	Tasks   []task
	// Pool holds every model that a league's members have had.
	Pool []player `json:",omitempty"`
	// Once there is a winner, Rescored holds its best trial and Retrained its settings on fresh seeds.
	Rescored, Retrained *entry `json:",omitempty"`
}

type phase int

const (
	choosing phase = iota
	confirming
	over
)

// entry is a row of the table: one setting, stage or member, with a trial for each seed.
type entry struct {
	Name   string
	Recipe int
	Sets   []string  `json:",omitempty"`
	Point  []float64 `json:",omitempty"`
	Trials []*trial
	// Part is how many parts of its runs have been handed out, and Curve, in a search, their scores.
	Part  int
	Curve []float64 `json:",omitempty"`
	// Stopped says that a search gave it up.
	Stopped bool `json:",omitempty"`
}

// trial is one run, as far as it has come.
type trial struct {
	Name string
	Seed uint64
	result
}

// result is what a task came to. Run and Model are names in the store, and Chunks the folders there of Run's chunks.
type result struct {
	Run, Model string
	Chunks     []string `json:",omitempty"`
	Steps      int64
	Score      Score
	Played     *Played `json:",omitempty"`
	// ReachedAt, unless zero, is the step for which the evaluation was due that reached the recipe's target.
	ReachedAt int64 `json:",omitempty"`
	// With SetAside, the Failure was the machines' and not the trial's.
	Failure  string `json:",omitempty"`
	SetAside bool   `json:",omitempty"`
}

// task takes a trial to the end of one part of its run, and scores it.
type task struct {
	Trial  trial
	Recipe int
	Sets   []string `json:",omitempty"`
	// Part counts from 1. With 0, the trial's model is only scored.
	Part int
	// Stages are the earlier models of a chain, and Pool a league's opponents.
	Stages, Pool []player `json:",omitempty"`
	// Rivals, if any, are scored against in place of the recipe's opponent. With Fresh, on episodes that no choice was made on.
	Rivals []player `json:",omitempty"`
	Fresh  bool     `json:",omitempty"`
}

// advance takes in a round's results and plans the next.
func (s *spec) advance(st *state, results []*result) {
	trials := map[string]*trial{}
	for _, t := range st.trials() {
		trials[t.Name] = t
	}
	for i, t := range st.Tasks {
		trials[t.Trial.Name].result = *results[i]
	}
	st.Round, st.Tasks = st.Round+1, nil
	if st.Phase == choosing {
		random := geom.Rand(geom.Mix(s.Seeds[0], planStream, uint64(st.Round)))
		switch s.Kind {
		case grid:
			s.planGrid(st)
		case chain:
			s.planChain(st)
		case search:
			s.planSearch(st, &random)
		case population:
			s.planPopulation(st, &random)
		case league:
			s.planLeague(st, &random)
		}
	}
	if len(st.Tasks) == 0 {
		st.Phase++
		if st.Phase == confirming {
			s.planConfirmation(st)
		}
	}
}

func (s *spec) planGrid(st *state) {
	if st.Round == 1 {
		for recipe := range s.Recipes {
			for _, sets := range combinations(s.Axes) {
				st.Entries = append(st.Entries, newEntry(numbered(len(st.Entries)), recipe, sets, s.Seeds))
			}
		}
	}
	for _, e := range st.Entries {
		if e.Part == 0 && len(st.Tasks) < s.Width*len(s.Seeds) && len(st.Tasks)+len(s.Seeds) <= maxWidth {
			s.train(st, e)
		}
	}
}

func (s *spec) planChain(st *state) {
	stage := len(st.Entries)
	if stage < len(s.Recipes) {
		st.Entries = append(st.Entries, newEntry(s.Recipes[stage].Name, stage, nil, s.Seeds))
		s.train(st, st.Entries[stage])
	}
}

// planConfirmation scores the winner again, as the score that chose it is likely a lucky one.
func (s *spec) planConfirmation(st *state) {
	winner, best := s.winner(st)
	if best == nil {
		return
	}
	again := s.newTask(st, winner, best)
	again.Part, again.Fresh, again.Trial.Name = 0, true, best.Name+" again"
	st.Rescored, st.Tasks = &entry{Trials: []*trial{&again.Trial}}, []task{again}
	if s.FreshSeeds > 0 {
		seeds := make([]uint64, min(s.FreshSeeds, maxWidth-1))
		for i := range seeds {
			seeds[i] = slices.Max(s.Seeds) + uint64(i) + 1
		}
		st.Retrained = newEntry(winner.Name, winner.Recipe, winner.Sets, seeds)
		st.Retrained.Part = s.Parts - 1
		s.train(st, st.Retrained)
		for i := range st.Tasks {
			st.Tasks[i].Fresh = true
		}
	}
}

func numbered(index int) string { return fmt.Sprintf("%03d", index+1) }

func newEntry(name string, recipe int, sets []string, seeds []uint64) *entry {
	e := &entry{Name: name, Recipe: recipe, Sets: sets}
	for _, seed := range seeds {
		e.Trials = append(e.Trials, &trial{Name: fmt.Sprintf("%s-seed-%d", name, seed), Seed: seed})
	}
	return e
}

// train hands out the next part of each of an entry's trials that has neither failed nor reached its target.
func (s *spec) train(st *state, e *entry) {
	e.Part++
	for _, t := range e.Trials {
		if t.Failure == "" && t.ReachedAt == 0 {
			st.Tasks = append(st.Tasks, s.newTask(st, e, t))
		}
	}
}

func (s *spec) newTask(st *state, e *entry, t *trial) task {
	next := task{Trial: *t, Recipe: e.Recipe, Sets: e.Sets, Part: e.Part}
	switch {
	case s.Kind == chain:
		for _, stage := range st.Entries[:e.Recipe] {
			earlier := stage.Trials[slices.Index(e.Trials, t)]
			if earlier.scored() {
				next.Stages = append(next.Stages, player{Name: stage.Name, Model: earlier.Model})
			}
		}
	case s.Kind == league && s.Recipes[0].Score.Opponent == "":
		next.Rivals = s.peers(st, e)
	}
	return next
}

// trials returns every trial, the winner's confirmations included.
func (st *state) trials() (all []*trial) {
	for _, e := range append(slices.Clip(st.Entries), st.Rescored, st.Retrained) {
		if e != nil {
			all = append(all, e.Trials...)
		}
	}
	return all
}

// stored returns the archives of runs, and the folders of their chunks, that the state refers to.
func (st *state) stored() map[string]bool {
	names := map[string]bool{}
	for _, t := range st.trials() {
		names[t.Run] = true
		for _, dir := range t.Chunks {
			names[dir] = true
		}
	}
	delete(names, "")
	return names
}
