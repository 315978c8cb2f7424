package trainer

import (
	"slices"

	"github.com/gymkhana/gymkhana/sensors"
)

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

// histogramEpisodes is the most that a histogram holds, which keeps a checkpoint small.
const histogramEpisodes = 10_000

// tally notes the episodes that a behaviour has just finished.
func (t *Trainer) tally(index int, b *trainee) {
	t.tallyGames(index, b)
	t.tallyEpisodes(index, b)
	t.curriculum.Record(b.name, t.returns, t.wins)
}

// tallyGames notes the scene's episodes, from the side of the behaviour's team.
func (t *Trainer) tallyGames(index int, b *trainee) {
	t.wins = t.wins[:0]
	var won, groupReturn float64
	for _, g := range t.collector.Groups {
		if !g.Learns(index) {
			continue
		}
		team := g.TeamOf(index)
		for _, winner := range g.Winners {
			win := float64(sensors.Bit(winner == team))
			t.wins = append(t.wins, win)
			won += win
		}
		groupReturn += g.Totals[team].GroupReturn
		for i, tag := range t.statTags {
			b.Stats.Add(tag, g.Totals[team].Stats[i], len(g.Winners))
		}
	}
	games := len(t.wins)
	if games == 0 {
		return
	}
	b.HasGames = true
	b.GroupReturn = groupReturn / float64(games)
	b.Grouped = b.Grouped || groupReturn != 0
	if b.Grouped {
		b.Stats.Add("Environment/Group Cumulative Reward", groupReturn, games)
	}
	if t.game.Contest() {
		b.Stats.Add("Self-play/Win Rate", won, games)
	}
}

// tallyEpisodes notes the agents' episodes. Each one's reward is its own and its
// group's, which goes on being earned after an agent has left.
func (t *Trainer) tallyEpisodes(index int, b *trainee) {
	t.returns = t.returns[:0]
	var own, total, length float64
	for _, g := range t.collector.Groups {
		for _, e := range g.Episodes {
			if e.Behavior != index {
				continue
			}
			if b.HasGames {
				e.GroupReturn = b.GroupReturn
			}
			t.returns = append(t.returns, e.Return+e.GroupReturn)
			if len(b.Rewards) < histogramEpisodes {
				b.Rewards = append(b.Rewards, e.Return)
			}
			own += e.Return
			total += e.Return + e.GroupReturn
			length += float64(e.Decisions)
			b.Longest = max(b.Longest, e.Decisions)
		}
	}
	episodes := len(t.returns)
	if episodes == 0 {
		return
	}
	if b.Recent.Count == 0 {
		b.Lowest, b.Highest = t.returns[0], t.returns[0]
	}
	for _, reward := range t.returns {
		b.Returns.Add(reward)
		b.Lowest, b.Highest = min(b.Lowest, reward), max(b.Highest, reward)
	}
	b.Stats.Add(RewardTag, own, episodes)
	b.Stats.Add("Environment/Episode Length", length, episodes)
	b.Length = length / float64(episodes)
	kept := min(float64(max(recentEpisodes-episodes, 0))/max(b.Recent.Count, 1), 1)
	b.Recent.Sum = kept*b.Recent.Sum + total
	b.Recent.Count = kept*b.Recent.Count + float64(episodes)
	b.Latest = append(b.Latest, t.returns...)
	b.Latest = slices.Delete(b.Latest, 0, max(len(b.Latest)-recentEpisodes, 0))
}

// summarize hands out the metrics of each behaviour whose turn it is.
func (t *Trainer) summarize(evaluated bool) {
	for i, b := range t.trainees {
		every, steps := b.settings.SummaryFreq, b.brain.Steps
		due := evaluated || b.done() || t.cooled() || steps/every > b.SummarizedAt/every
		if steps == b.SummarizedAt || !due {
			continue
		}
		b.SummarizedAt = steps
		for _, reward := range b.Latest {
			b.Stats.Add(LatestRewardTag, reward, 1)
		}
		values := b.Stats.Take()
		if evaluated {
			values[ScoreTag], values[EvaluatedRewardTag] = t.lastScore(b)
		}
		if t.selfPlay != nil {
			values["Self-play/ELO"] = t.selfPlay.Rating(i)
		}
		for _, p := range t.options.Config.Parameters {
			if len(p.Lessons) > 1 {
				values["Environment/Lesson Number/"+p.Name] = float64(t.curriculum.Lessons[p.Name])
			}
		}
		if t.options.OnSummary != nil {
			t.options.OnSummary(b.name, steps, values)
		}
		if t.options.OnHistogram != nil && len(b.Rewards) > 0 {
			t.options.OnHistogram(b.name, steps, RewardTag+"_hist", b.Rewards)
		}
		b.Rewards = b.Rewards[:0]
	}
}

// lastScore returns the figures of the last evaluation: where the teams have roles, those of a behaviour's own.
func (t *Trainer) lastScore(b *trainee) (score, reward float64) {
	e := &t.evaluations
	if !t.asymmetric {
		return e.Last, e.Reward
	}
	for team, side := range e.Sides {
		if side.Episodes > 0 && t.game.Plays(team, t.game.BehaviorIndex(b.name)) {
			return float64(side.Wins) / float64(side.Episodes), side.MeanReward
		}
	}
	return e.Last, e.Reward
}

// SummarizedAt returns, for each behaviour that learns, the step of its last call of OnSummary.
func (t *Trainer) SummarizedAt() map[string]int64 {
	steps := map[string]int64{}
	for _, b := range t.trainees {
		steps[b.name] = b.SummarizedAt
	}
	return steps
}
