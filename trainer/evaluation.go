package trainer

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

const (
	defaultEpisodes, leastEpisodes = 100, 10
	// stepsPerEvaluated is how many steps are trained for each decision that the
	// last evaluation played, by default. It keeps evaluation to a few percent of a run.
	stepsPerEvaluated = 8
	// An evaluation's budget is as many decisions as the run has had steps, and
	// at least leastBudget. No episode is cut short before leastCut of them.
	leastBudget, leastCut = 1_000_000, 10_000
	// The range of a model's Epsilon, which is otherwise what it trained with.
	leastEpsilon, mostEpsilon = 0.01, 0.05
)

// evaluation is one under way.
type evaluation struct {
	session *evaluate.Session
	// greedy is the result without Epsilon, while the model is being tried with it.
	greedy *evaluate.Result
}

// Job returns the evaluation of a model as this run does it, on seeds that the
// run has not used: against its rival, and on the task that its config sets.
func (t *Trainer) Job(model *agents.Model) evaluate.Job {
	asked := t.options.Config.Run.Evaluation
	job := evaluate.Job{
		Scene: t.evaluationScene, Params: EvaluationParams(t.scene, t.options.Config),
		Player: agents.Player{Name: "in training", Model: model}, Rival: *t.options.Rival, AllRoles: true,
		Episodes: asked.Episodes, Seed: geom.Mix(t.options.Seed, finalStream), Threads: t.options.Threads,
		OnBusy: t.options.OnBusy,
	}
	if t.options.Config.Run.Team != "" {
		job.Teams = t.teams
	}
	// Long episodes are fewer, and one far longer than any in training is cut short.
	budget := max(t.Steps(), leastBudget)
	length, longest := 1.0, 0
	for _, b := range t.trainees {
		length, longest = max(length, b.Length), max(longest, b.Longest)
	}
	if job.Episodes == 0 {
		job.Episodes = min(max(int(float64(budget)/length), leastEpisodes), defaultEpisodes)
	}
	job.MaxDecisions = max(int(budget/int64(job.Episodes)), 4*longest, leastCut)
	return job
}

// EvaluationParams returns the parameters of the task that a config sets: each
// one's value, sampler or last lesson, unless it only shapes training; and over
// those, the ones under run.evaluation.
func EvaluationParams(scene *scenes.Definition, c *config.Config) map[string]config.Sampler {
	params := map[string]config.Sampler{}
	for _, p := range c.Parameters {
		i, err := scene.ParamIndex(p.Name)
		if err == nil && !scene.Params[i].Shaping {
			params[p.Name] = p.Lessons[len(p.Lessons)-1].Value
		}
	}
	maps.Copy(params, c.Run.Evaluation.Parameters)
	return params
}

// chooseEvaluationScene gives the scene the level that the run is evaluated on.
func (t *Trainer) chooseEvaluationScene() (err error) {
	path := t.options.Config.Run.Evaluation.Level
	t.evaluationScene = t.scene
	if t.options.EvaluationLevel != "" {
		t.evaluationScene, err = t.scene.WithLevel(path, []byte(t.options.EvaluationLevel))
	} else if path != "" {
		t.evaluationScene, err = matchup.WithLevels(t.scene, path)
	}
	if err != nil {
		return fmt.Errorf("run.evaluation.level: %w", err)
	}
	t.evaluationScene = t.evaluationScene.With(t.scene.FixedParams())
	return nil
}

// EvaluationLevel returns the text of the level at run.evaluation.level, if that is set.
func (t *Trainer) EvaluationLevel() string {
	if t.options.Config.Run.Evaluation.Level == "" {
		return ""
	}
	return t.evaluationScene.Level
}

// evaluationDue goes by steps alone, so that it cannot depend on the machine.
func (t *Trainer) evaluationDue() bool {
	steps, e := t.Steps(), &t.evaluations
	interval := t.options.Config.Run.Evaluation.Interval
	switch {
	case t.TooEarlyToEvaluate() || steps == e.LastAt:
		return false
	case t.trained():
		return true
	case interval > 0:
		return steps/interval > e.LastAt/interval
	}
	return steps-e.LastAt >= max(min(t.maxSteps()/10, max(steps/4, 50_000)), stepsPerEvaluated*e.Decisions)
}

// TooEarlyToEvaluate reports whether training has yet to finish an episode, so that playing
// a hundred would take far longer than the run so far. It is false if the config asks for evaluations.
func (t *Trainer) TooEarlyToEvaluate() bool {
	asked := t.options.Config.Run.Evaluation
	finished := slices.ContainsFunc(t.trainees, func(b *trainee) bool { return b.Recent.Count > 0 })
	return asked.Episodes == 0 && asked.Interval == 0 && !finished
}

// startEvaluation has a copy of the model play, in float32 as its file will.
func (t *Trainer) startEvaluation(greedy *evaluate.Result) error {

	job := t.Job(t.model(greedy != nil))
	// New seeds each time, so that no model is chosen for suiting the same few episodes.
	job.Seed = geom.Mix(t.options.Seed, evaluationStream, uint64(t.Steps()))
	session, err := job.Start()
	if err != nil {
		return err
	}
	t.evaluation = &evaluation{session, greedy}
	return nil
}

func (t *Trainer) advanceEvaluation() error {
	if t.evaluation == nil {
		if err := t.startEvaluation(nil); err != nil {
			return err
		}
	}
	current := t.evaluation
	result, err := current.session.Advance()
	if result == nil {
		return err
	}
	current.session.Close()
	t.evaluation = nil
	greedy := current.greedy
	valuesActions := slices.ContainsFunc(t.trainees, func(b *trainee) bool { return b.brain.Head.HasActionValues() })
	switch {
	case greedy == nil && result.TimeOuts > 0 && valuesActions:
		// Always taking the best action may have trapped it in a loop that exploration kept it out of.
		return t.startEvaluation(result)
	case greedy == nil:
		t.record(result, false)
	case result.Score() > greedy.Score():
		result.Decisions += greedy.Decisions
		t.record(result, true)
	default:
		greedy.Decisions += result.Decisions
		t.record(greedy, false)
	}
	return nil
}

// record concludes an evaluation.
func (t *Trainer) record(result *evaluate.Result, epsilon bool) {
	e := &t.evaluations
	e.Pending = false
	e.Last, e.LastAt = result.Score(), t.Steps()
	e.Reward = result.MeanReward
	e.Sides = result.Sides
	e.Decisions = result.Decisions
	e.Epsilon = epsilon
	if e.BestModel == nil {
		e.Best = e.Last
	}
	if e.Last >= e.Best-t.leeway(result.Episodes) {
		e.Best, e.BestAt = max(e.Best, e.Last), e.LastAt
		e.BestModel = t.Model().Encode()
	}
	t.watchForPlateau(result)
	t.summarize(true)
}

// leeway is how far below the highest score a later model may be and still count
// as the best. In a contest a player goes on gaining long after its yardstick has
// stopped telling the difference, so a shortfall within chance does not count.
func (t *Trainer) leeway(episodes int) float64 {
	if !t.game.Contest() {
		return 0
	}
	share := (t.evaluations.Best + t.evaluations.Last) / 2
	return 2 * math.Sqrt(2*share*(1-share)/float64(episodes)) // two standard errors of the difference
}

// BestModel returns the file of the model that scored best, or nil if none was evaluated yet.
func (t *Trainer) BestModel() []byte { return t.evaluations.BestModel }

// Rival returns the player that the run is evaluated against.
func (t *Trainer) Rival() agents.Player { return *t.options.Rival }

// Opponent returns the frozen player that the run trains against, or nil.
func (t *Trainer) Opponent() *agents.Player { return t.options.Opponent }
