package evaluate

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/players"
)

const (
	// copiesPerThread is enough for an efficient batch.
	copiesPerThread = 24
	// slice is how long one Advance plays.
	slice = 20 * time.Millisecond
)

// Session is a job under way, for a caller that has other things to attend to.
type Session struct {
	job     Job
	game    *env.Env
	sides   []side
	pool    *parallel.Pool
	workers []*worker

	next      atomic.Int64 // the index of the first episode that has not begun
	decisions atomic.Int64
	episodes  []episode
	stats     []float64 // a row for each episode
}

// episode is how one went for the player.
type episode struct {
	reward             float64
	length             int
	won, lost          bool
	timedOut, cutShort bool
}

// worker is the copies that one thread plays.
type worker struct {
	*Session
	lineup  *players.Lineup
	index   []int // by copy: that of its episode, or idle
	turns   []int // by copy: how often its episode has stopped for decisions
	playing int
	params  []float64
	err     error
}

const idle = -1

// Start readies the job. Close the session when done.
func (j Job) Start() (*Session, error) {
	if j.Episodes < 1 {
		return nil, errors.New("an evaluation needs at least one episode")
	}
	game, err := j.Scene.Env()
	if err != nil {
		return nil, err
	}
	sides, err := j.sides(&game.Description)
	if err != nil {
		return nil, err
	}
	s := &Session{
		job: j, game: game, sides: sides, pool: parallel.New(j.Threads),
		episodes: make([]episode, j.Episodes), stats: make([]float64, j.Episodes*len(game.Stats)),
	}
	threads := min(s.pool.Workers(), j.Episodes)
	copies := min(copiesPerThread, (j.Episodes+threads-1)/threads)
	if j.OneAtATime {
		threads, copies = 1, 1
	}
	for range threads {
		if err := s.addWorker(copies); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Close frees the session's threads and copies.
func (s *Session) Close() {
	for _, w := range s.workers {
		w.lineup.Close()
	}
	s.pool.Close()
}

// addWorker seats the player as the lineup's first, and each side's rival after it.
func (s *Session) addWorker(copies int) error {
	lineup, err := players.NewLineup(s.game, copies)
	if err != nil {
		return err
	}
	w := &worker{Session: s, lineup: lineup, index: make([]int, copies), turns: make([]int, copies), params: s.game.Defaults()}
	s.workers = append(s.workers, w)
	isSide := func(team int) bool {
		return slices.ContainsFunc(s.sides, func(side side) bool { return side.own(team) })
	}
	if err := lineup.Add(players.Seat(s.job.Player, &s.game.Description), isSide); err != nil {
		return err
	}
	for _, side := range s.sides {
		if err := lineup.Add(players.Seat(side.rival, &s.game.Description), side.others); err != nil {
			return err
		}
	}
	for copy := range copies {
		if err := w.begin(copy); err != nil {
			return err
		}
	}
	return nil
}

// Advance plays on for a moment. It returns the result once all episodes are played, and nil until then.
func (s *Session) Advance() (*Result, error) {
	until := time.Now().Add(slice)
	s.pool.Run(len(s.workers), func(i, _ int) { s.workers[i].play(until) })
	if s.job.OnBusy != nil {
		s.job.OnBusy()
	}
	playing := 0
	for _, w := range s.workers {
		if w.err != nil {
			return nil, w.err
		}
		playing += w.playing
	}
	if playing > 0 {
		return nil, nil
	}
	return s.result(), nil
}

func (w *worker) play(until time.Time) {
	for w.playing > 0 && w.err == nil {
		w.err = w.turn()
		if time.Now().After(until) {
			return
		}
	}
}

// turn advances each copy to its next decision, and begins new episodes for those that end.
func (w *worker) turn() error {
	decisions, ended, err := w.lineup.Play()
	if err != nil {
		return err
	}
	w.decisions.Add(int64(decisions))
	for copy, index := range w.index {
		w.turns[copy]++
		over := len(ended) > 0 && ended[0] == copy
		if over {
			ended = ended[1:]
		}
		if index == idle || !over && w.turns[copy] != w.job.MaxDecisions {
			continue
		}
		w.record(index, w.lineup.Copies.Episode(copy))
		w.playing--
		if err := w.begin(copy); err != nil {
			return err
		}
	}
	return nil
}

// begin gives a copy the next episode, if one is left.
func (w *worker) begin(copy int) error {
	index := int(w.next.Add(1) - 1)
	if index >= w.job.Episodes {
		w.index[copy] = idle
		w.lineup.Copies.Stop(copy)
		return nil
	}
	w.index[copy] = index
	w.turns[copy] = 0
	w.playing++
	seed := geom.Mix(w.job.Seed, uint64(index))
	chance := geom.Rand(geom.Mix(seed, seed))
	for i, p := range w.game.Params {
		if sampler, ok := w.job.Params[p.Name]; ok {
			w.params[i] = sampler.Sample(&chance)
		}
	}
	side := index % len(w.sides)
	w.lineup.Assign(copy, w.sides[side].team, 0, 1+side)
	return w.lineup.Reset(copy, seed, w.params)
}

func (s *Session) record(index int, e *env.Episode) {
	team := s.sides[index%len(s.sides)].team
	score := &e.Teams[team]
	s.episodes[index] = episode{
		reward:   score.Return,
		length:   score.Decisions,
		won:      e.Winner == team,
		lost:     e.Winner != team && e.Winner != env.Nobody,
		timedOut: e.Ending != agents.Terminated,
		cutShort: e.Ending == agents.NotEnded,
	}
	copy(s.stats[index*len(score.Stats):], score.Stats)
}
