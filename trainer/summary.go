package trainer

import "math"

// Tags of the metrics that other packages read.
const (
	// LatestRewardTag is the mean of the last 100 training episodes, with group rewards.
	LatestRewardTag = "Environment/Reward of Last 100 Episodes"

	RewardTag          = "Environment/Cumulative Reward"
	ScoreTag           = "Evaluation/Score"
	EvaluatedRewardTag = "Evaluation/Mean Reward"
)

// recentEpisodes is about how many episodes Status.Reward is the mean of.
const recentEpisodes = 100

// tally notes the episodes that a student has just finished.
func (t *Trainer) tally(index int, s *student) {
	t.returns, t.wins = t.returns[:0], t.wins[:0]
	var own, group, length, won float64
	for _, g := range t.collector.Groups {
		if !g.Learns(index) {
			continue
		}
		for _, e := range g.Episodes {
			if e.Behavior == index {
				own, group, length = own+e.Return, group+e.GroupReturn, length+float64(e.Decisions)
				t.returns, s.Latest = append(t.returns, e.Return), append(s.Latest, e.Return+e.GroupReturn)
			}
		}
		for _, game := range g.Games {
			if t.wins = append(t.wins, 0); game.Won {
				t.wins[len(t.wins)-1], won = 1, won+1
			}
		}
		for i, tag := range t.statTags {
			s.Stats.Add(tag, g.Stats[i], len(g.Games))
		}
	}
	episodes := len(t.returns)
	s.Stats.Add(RewardTag, own, episodes)
	s.Stats.Add("Environment/Episode Length", length, episodes)
	if s.Grouped = s.Grouped || group != 0; s.Grouped {
		s.Stats.Add("Environment/Group Cumulative Reward", group, episodes)
	}
	if t.contest {
		s.Stats.Add("Self-play/Win Rate", won, len(t.wins))
	}
	if episodes > 0 {
		kept := min(float64(max(recentEpisodes-episodes, 0))/max(s.Recent.Count, 1), 1)
		s.Recent.Sum, s.Recent.Count = kept*s.Recent.Sum+own+group, kept*s.Recent.Count+float64(episodes)
	}
	if extra := len(s.Latest) - recentEpisodes; extra > 0 {
		s.Latest = s.Latest[:copy(s.Latest, s.Latest[extra:])]
	}
	t.curriculum.Record(s.name, t.returns, t.wins)
}

// summarize hands out the metrics of each student whose turn it is.
func (t *Trainer) summarize(evaluated bool) {
	for i, s := range t.students {
		every, steps := s.settings.SummaryFreq, s.brain.Steps
		if steps == s.SummarizedAt || !evaluated && !s.done() && steps/every == s.SummarizedAt/every {
			continue
		}
		s.SummarizedAt = steps
		for _, reward := range s.Latest {
			s.Stats.Add(LatestRewardTag, reward, 1)
		}
		values := s.Stats.Take()
		if evaluated {
			values[ScoreTag], values[EvaluatedRewardTag] = t.judge.Last, t.judge.Reward
		}
		if t.league != nil {
			values["Self-play/ELO"] = t.league.Rating(i)
		}
		for _, p := range t.options.Config.Parameters {
			if len(p.Lessons) > 1 {
				values["Environment/Lesson Number/"+p.Name] = float64(t.curriculum.Lessons[p.Name])
			}
		}
		if t.options.OnSummary != nil {
			t.options.OnSummary(s.name, steps, values)
		}
	}
}

// Status is where a run stands. Figures that it does not have yet are NaN.
type Status struct {
	Steps, MaxSteps, Updates int64
	// Appetite is about how many steps the next Advance takes.
	Appetite int64
	// Reward is the mean of the first behaviour's recent training episodes, and Rating its Elo rating.
	Reward, Rating float64
	// Lesson and Lessons, both from 1, are those of the parameter that has most to go; 0 without a curriculum.
	Lesson, Lessons int
	// Score is that of the last evaluation, at step ScoreAt; BestScore and BestAt are the best's.
	Score, BestScore float64
	ScoreAt, BestAt  int64
}

// Status returns where the run stands.
func (t *Trainer) Status() Status {
	first, j := t.students[0], &t.judge
	status := Status{
		Steps: t.Steps(), MaxSteps: t.maxSteps(), Reward: first.Recent.Sum / first.Recent.Count, Rating: t.rating(0),
		Score: j.Last, ScoreAt: j.LastAt, BestScore: j.Best, BestAt: j.BestAt,
	}
	if j.BestModel == nil {
		status.Score, status.BestScore = math.NaN(), math.NaN()
	}
	for _, s := range t.students {
		status.Updates += s.learner.Updates()
		status.Appetite += int64(s.learner.Appetite() + t.options.Config.Run.Copies)
	}
	for _, p := range t.options.Config.Parameters {
		lesson := t.curriculum.Lessons[p.Name] + 1
		if len(p.Lessons) > 1 && len(p.Lessons)-lesson >= status.Lessons-status.Lesson {
			status.Lesson, status.Lessons = lesson, len(p.Lessons)
		}
	}
	return status
}

func (t *Trainer) maxSteps() (steps int64) {
	for _, s := range t.students {
		steps += s.settings.MaxSteps
	}
	return steps
}

// StepsOf returns how many decisions each behaviour that learns has learnt from.
func (t *Trainer) StepsOf() map[string]int64 {
	steps := map[string]int64{}
	for _, s := range t.students {
		steps[s.name] = s.brain.Steps
	}
	return steps
}

// ObservationSize returns that of the first behaviour that learns.
func (t *Trainer) ObservationSize() int { return t.students[0].brain.Layout.ObservationSize() }
