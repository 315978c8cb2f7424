package evaluate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gymkhana/gymkhana/internal/stats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// Result is how a job's Player did.
type Result struct {
	Task
	Episodes int `json:"episodes"`
	// MeanReward is summed over the player's team. Interval holds it with 95%
	// confidence, and ends where Range does: at the lowest and the highest of any episode.
	MeanReward float64    `json:"mean_reward"`
	Interval   [2]float64 `json:"interval"`
	Range      [2]float64 `json:"range"`
	// MeanLength is in decisions of the team's busiest agent.
	MeanLength float64 `json:"mean_length"`
	// TimeOuts counts the episodes that ran out of time, and CutShort those of them that Job.MaxDecisions ended.
	TimeOuts int `json:"time_outs"`
	CutShort int `json:"cut_short,omitempty"`
	// Stats holds the scene's own counts for the player's team, per episode.
	Stats map[string]float64 `json:"stats"`
	// Record and Sides are nil unless the scene is a contest. Sides has one for each team.
	*Record
	Sides []Side `json:"sides,omitempty"`
	// Decisions counts those of all agents, as a measure of the work done.
	Decisions int64 `json:"-"`
}

// Task says what was played.
type Task struct {
	Scene string `json:"scene"`
	// Level names the user's own level, if there was one.
	Level string `json:"level,omitempty"`
	// Parameters holds those that were not at the scene's own defaults.
	Parameters map[string]string `json:"parameters"`
}

// Side is how the player did in one team of a contest.
type Side struct {
	// Role names the team by its behaviours, and Rival who played against it.
	Role     string `json:"role"`
	Rival    string `json:"rival,omitempty"`
	Episodes int    `json:"episodes"`
	Record
	MeanReward float64 `json:"mean_reward"`
}

// Record counts the outcomes of a contest.
type Record struct {
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	Draws  int `json:"draws"`
}

// WinShare returns wins over decided episodes, or NaN if none was decided.
func (r *Record) WinShare() float64 { return float64(r.Wins) / float64(r.Wins+r.Losses) }

func (r *Record) add(more Record) {
	r.Wins += more.Wins
	r.Losses += more.Losses
	r.Draws += more.Draws
}

// Score returns the share of all episodes won in a contest, and otherwise the mean reward.
func (r *Result) Score() float64 {
	if r.Record != nil {
		return float64(r.Wins) / float64(r.Episodes)
	}
	return r.MeanReward
}

func taskOf(scene *scenes.Definition, samplers map[string]config.Sampler) Task {
	level, changed := scene.Changes()
	task := Task{Scene: scene.Name, Level: level, Parameters: map[string]string{}}
	maps.Copy(task.Parameters, scene.Arguments)
	for _, p := range scene.Params {
		sampler, sampled := samplers[p.Name]
		value, constant := sampler.Constant()
		switch {
		case sampled && !constant:
			task.Parameters[p.Name] = sampler.String()
		case sampled && value != p.Default:
			task.Parameters[p.Name] = p.Format(value)
		case slices.Contains(changed, p.Name):
			task.Parameters[p.Name] = p.Format(p.Default)
		}
	}
	return task
}

func (s *Session) result() *Result {
	n := float64(len(s.episodes))
	r := &Result{Task: taskOf(s.job.Scene, s.job.Params), Episodes: len(s.episodes), Stats: map[string]float64{}, Decisions: s.decisions.Load()}
	rewards := make([]float64, len(s.episodes))
	for i, e := range s.episodes {
		rewards[i] = e.reward
		r.MeanReward += e.reward
		r.MeanLength += float64(e.length)
		if e.timedOut {
			r.TimeOuts++
		}
		if e.cutShort {
			r.CutShort++
		}
		for j, name := range s.game.Stats {
			r.Stats[name] += s.stats[i*len(s.game.Stats)+j]
		}
	}
	r.MeanReward /= n
	r.MeanLength /= n
	for name := range r.Stats {
		r.Stats[name] /= n
	}
	_, margin := stats.Student(rewards)
	r.Range = [2]float64{slices.Min(rewards), slices.Max(rewards)}
	r.Interval = [2]float64{max(r.MeanReward-margin, r.Range[0]), min(r.MeanReward+margin, r.Range[1])}
	if s.game.Contest() {
		r.Record, r.Sides = s.contestResult()
	}
	return r
}

func (s *Session) contestResult() (*Record, []Side) {
	sides := make([]Side, s.game.Teams)
	for i, e := range s.episodes {
		played := s.sides[i%len(s.sides)]
		side := &sides[played.team]
		side.Rival = cmp.Or(played.rival.Name, played.rival.Script, "random")
		side.Episodes++
		side.MeanReward += e.reward
		switch {
		case e.won:
			side.Wins++
		case e.lost:
			side.Losses++
		default:
			side.Draws++
		}
	}
	var total Record
	for team := range sides {
		side := &sides[team]
		side.Role = s.game.Role(team)
		side.MeanReward /= float64(max(side.Episodes, 1))
		total.add(side.Record)
	}
	return &total, sides
}
