// Package evaluate scores players without bias: it plays episodes 0 to N-1, each
// seeded by its index and played to its end, with sides alternating. The result
// does not depend on the number of threads.
package evaluate

import (
	"errors"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
)

// worldsPerThread is enough for an efficient batch.
const worldsPerThread = 24

// Job says what to play.
type Job struct {
	Scene *scenes.Definition
	// Player is scored. In a contest, Rival fills the other teams.
	Player, Rival agents.Player
	Episodes      int
	Seed          uint64
}

// Result is how Player did.
type Result struct {
	Episodes int `json:"episodes"`
	// MeanReward is summed over the player's team; Interval holds it with 95% confidence.
	MeanReward float64    `json:"mean_reward"`
	Interval   [2]float64 `json:"interval"`
	// MeanLength is in decisions of the team's busiest agent.
	MeanLength float64 `json:"mean_length"`
	// Stats holds the scene's own counts for the player's team, per episode.
	Stats map[string]float64 `json:"stats"`
	// Record is nil unless the scene is a contest.
	*Record
	// Decisions counts those of all agents, as a measure of the work done.
	Decisions int64 `json:"-"`
}

// Record counts the outcomes of a contest.
type Record struct {
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	Draws  int `json:"draws"`
}

// WinShare returns wins over decided episodes, or NaN if none was decided.
func (r *Record) WinShare() float64 { return float64(r.Wins) / float64(r.Wins+r.Losses) }

// Score returns the share of all episodes won in a contest, and otherwise the mean reward.
func (r *Result) Score() float64 {
	if r.Record != nil {
		return float64(r.Wins) / float64(r.Episodes)
	}
	return r.MeanReward
}

// episode is the outcome of one.
type episode struct {
	reward    float64
	length    int
	won, lost bool
}

// session is one call of Play.
type session struct {
	Job
	sides     int // how many teams the player takes in turn
	next      atomic.Int64
	decisions atomic.Int64
	episodes  []episode
	stats     []float64 // a row for each episode
}

// Check reports whether the job's players can play its scene.
func (j Job) Check() error {
	_, err := (&session{Job: j}).newBenches(1, 1)
	return err
}

// Play plays the job's episodes on all cores.
func (j Job) Play() (*Result, error) {
	if j.Episodes < 1 {
		return nil, errors.New("an evaluation needs at least one episode")
	}
	pool := parallel.New(0)
	defer pool.Close()
	return Play(j, pool)
}

// Play plays the job's episodes on a trainer's threads.
func Play(job Job, pool *parallel.Pool) (*Result, error) {
	s := &session{Job: job, episodes: make([]episode, job.Episodes)}
	threads := min(pool.Workers(), job.Episodes)
	benches, err := s.newBenches(threads, min(worldsPerThread, (job.Episodes+threads-1)/threads))
	if err != nil {
		return nil, err
	}
	example := benches[0].worlds[0].World
	s.stats = make([]float64, job.Episodes*len(example.Stats()))
	errs := make([]error, threads)
	for busy := true; busy; { // in short tasks, so that a browser can draw between them
		pool.Run(threads, func(i, _ int) { errs[i] = benches[i].play(s, 256) })
		busy = false
		for i, t := range benches {
			if errs[i] != nil {
				return nil, errs[i]
			}
			busy = busy || len(t.worlds) > 0
		}
	}
	return s.sumUp(example), nil
}

// bench is the worlds of one thread.
type bench struct {
	worlds []*world
	lineup *scenes.Lineup
	busy   *world
}

type world struct {
	*scenes.World
	index   int   // of its episode; negative before the first
	players []int // for each team: 0 for the player, 1 for the rival
}

func (s *session) newBenches(count, worlds int) ([]*bench, error) {
	benches := make([]*bench, count)
	for i := range benches {
		t := &bench{}
		for range worlds {
			w, err := scenes.NewWorld(s.Scene)
			if err != nil {
				return nil, err
			}
			t.worlds = append(t.worlds, &world{w, -1, make([]int, w.Teams())})
		}
		if err := s.seat(t); err != nil {
			return nil, err
		}
		benches[i] = t
	}
	return benches, nil
}

// seat lets the player take each team in turn or, if either side cannot play them all, the first.
func (s *session) seat(t *bench) error {
	example := t.worlds[0].World
	all := example.TeamNumbers()
	if s.sides, t.lineup = len(all), scenes.NewLineup(example); len(all) > 1 &&
		errors.Join(t.lineup.Add(s.Player.Policy, all...), t.lineup.Add(s.Rival.Policy, all...)) == nil {
		return nil
	}
	s.sides, t.lineup = 1, scenes.NewLineup(example)
	return errors.Join(t.lineup.Add(s.Player.Policy, 0), t.lineup.Add(s.Rival.Policy, all[1:]...))
}

// play advances each world by some decisions, and drops those for which no episode is left.
func (t *bench) play(s *session, decisions int) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = t.busy.Blame(scenes.Panicked(r))
		}
	}()
	for ; decisions > 0 && len(t.worlds) > 0; decisions-- {
		playing := t.worlds[:0]
		for _, w := range t.worlds {
			t.busy = w
			if (w.index < 0 || w.Ended()) && !s.begin(w) {
				continue
			}
			playing = append(playing, w)
			if err := t.lineup.Ask(w.World, w.players); err != nil {
				return err
			}
		}
		t.worlds = playing
		s.decisions.Add(int64(t.lineup.Decide()))
		for _, w := range t.worlds {
			t.busy = w
			if w.Advance(); w.Ended() {
				if err := s.record(w); err != nil {
					return w.Blame(err)
				}
			}
		}
	}
	return nil
}

func (s *session) begin(w *world) bool {
	if w.index = int(s.next.Add(1) - 1); w.index >= s.Episodes {
		return false
	}
	for team := range w.players {
		w.players[team] = 1
	}
	w.players[w.index%s.sides] = 0
	w.Reset(geom.Mix(s.Seed, uint64(w.index)))
	return true
}

func (s *session) record(w *world) error {
	team, winner := w.index%s.sides, w.Result().Winner
	e := episode{reward: w.TeamReturn(team), won: winner == team, lost: winner != team && winner != scenes.Nobody}
	for _, seat := range w.Seats() {
		if seat.Team == team {
			e.length = max(e.length, seat.Decisions())
		}
		if err := seat.CheckReward(); err != nil {
			return err
		}
	}
	s.episodes[w.index] = e
	for i, stat := range w.Stats() {
		s.stats[w.index*len(w.Stats())+i] = stat.Of(team)
	}
	return nil
}

func (s *session) sumUp(example *scenes.World) *Result {
	n := float64(s.Episodes)
	r := &Result{Episodes: s.Episodes, Stats: map[string]float64{}, Decisions: s.decisions.Load()}
	record := Record{}
	for i, e := range s.episodes {
		r.MeanReward += e.reward
		r.MeanLength += float64(e.length)
		for j, stat := range example.Stats() {
			r.Stats[stat.Name] += s.stats[i*len(example.Stats())+j]
		}
		switch {
		case e.won:
			record.Wins++
		case e.lost:
			record.Losses++
		default:
			record.Draws++
		}
	}
	r.MeanReward, r.MeanLength = r.MeanReward/n, r.MeanLength/n
	for name := range r.Stats {
		r.Stats[name] /= n
	}
	if example.Teams() > 1 {
		r.Record = &record
	}
	var squares, margin float64
	for _, e := range s.episodes {
		squares += (e.reward - r.MeanReward) * (e.reward - r.MeanReward)
	}
	if n > 1 {
		margin = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * math.Sqrt(squares/(n-1)/n)
	}
	r.Interval = [2]float64{r.MeanReward - margin, r.MeanReward + margin}
	return r
}
