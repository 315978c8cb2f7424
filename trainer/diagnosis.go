package trainer

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

// neverWins is the share of its episodes below which a role is taken never to win.
const neverWins = 0.02

// Diagnose says what went wrong with a run, if anything did, given the result of
// its Job: a line for each finding, with the likeliest cause and the next thing
// to try. It has chance play the same episodes, to compare with.
func (t *Trainer) Diagnose(ctx context.Context, result *evaluate.Result) ([]string, error) {
	job := t.Job(nil)
	job.Player = agents.Player{Name: "random"}
	job.Teams = nil
	for team, side := range result.Sides {
		if side.Episodes > 0 {
			job.Teams = append(job.Teams, team)
		}
	}
	chance, err := job.PlayContext(ctx)
	if err != nil {
		return nil, err
	}
	findings := t.losingRoles(result)
	gain := result.Score() - chance.Score()
	noise := math.Hypot(scoreMargin(result), scoreMargin(chance))
	// In a contest, losing less badly is a gain too.
	better := gain > noise || result.Interval[0] > chance.Interval[1]
	e := &t.evaluations
	switch {
	case !better && findings == nil:
		findings = append(findings, t.whyNoGain(result, chance))
	case better && e.BestModel != nil && e.LastAt > e.BestAt && result.Score()-e.Last > max(gain/2, 2*noise):
		findings = append(findings, fmt.Sprintf("Training collapsed: the score fell from %.3g at step %d to %.3g at step %d. The best model is kept. "+
			"The likeliest cause is steps that are too large: try a third of hyperparameters.learning_rate.", result.Score(), e.BestAt, e.Last, e.LastAt))
	}
	return findings, nil
}

func (t *Trainer) whyNoGain(result, chance *evaluate.Result) string {
	const sparse = "Give a small reward for getting closer, or start with an easier version through a parameter and a curriculum."
	b := t.trainees[0]
	alike := !slices.ContainsFunc(t.trainees, func(b *trainee) bool { return b.Lowest != b.Highest })
	anyEnded := slices.ContainsFunc(t.trainees, func(b *trainee) bool { return b.Recent.Count > 0 })
	switch {
	case !anyEnded:
		return "No episode ended in training, so the run was likeliest too short: train on with --resume --max-steps " + strconv.FormatInt(10*t.Steps(), 10) + "."
	case alike && b.Highest == 0:
		return "It met no reward in training. Either the scene gives none (call AddReward; Win gives none), or random play never reaches it. " + sparse
	case alike:
		return fmt.Sprintf("Every training episode earned %.3g, so no action looked better than another. Random play likeliest never reaches the goal. %s", b.Highest, sparse)
	}
	verdict := fmt.Sprintf("It has not beaten random play: it scores %.3g, and random %.3g. ", result.Score(), chance.Score())
	switch {
	case t.Status().Updates < leastUpdates:
		return verdict + "The run was likeliest too short: train on with --resume --max-steps " + strconv.FormatInt(10*t.Steps(), 10) + "."
	case 2*result.TimeOuts > result.Episodes && 2*chance.TimeOuts <= chance.Episodes && result.MeanReward <= 0:
		return verdict + "It has learnt to wait for the time-out, likeliest because trying costs more than it earns. Lessen the penalties, or raise the reward for the goal."
	case !t.openEnded() && !b.settings.Network.Normalize:
		return verdict + "The settings likeliest do not suit the game: try --preset auto."
	}
	return verdict + "Likeliest it cannot see what decides the reward. Check that its sensors show the goal from where it stands, and that you could play from those numbers alone."
}

// leastUpdates is how many optimiser steps even an easy task takes.
const leastUpdates = 500

// losingRoles names the roles of a contest that never win, while another does.
func (t *Trainer) losingRoles(result *evaluate.Result) (findings []string) {
	if !t.asymmetric {
		return nil
	}
	for _, side := range result.Sides {
		if side.Episodes == 0 || float64(side.Wins) > neverWins*float64(side.Episodes) {
			continue
		}
		cause := "The game likeliest favours the other role so much that this one has no win to learn from. Even it out with a parameter, or reward this role for coming close."
		if side.Draws > side.Losses {
			cause = "Most of its episodes are draws. If lasting until the time is up is how it wins, call Win then; otherwise reward it for coming close."
		}
		findings = append(findings, fmt.Sprintf("%s hardly ever wins: %d of %d episodes against %s. %s", side.Role, side.Wins, side.Episodes, side.Rival, cause))
	}
	return findings
}
