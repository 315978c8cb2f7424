package trainer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

const (
	defaultEpisodes = 100
	// stepsPerEvaluated is how many steps are trained for each decision that the
	// last evaluation played, by default. It keeps evaluation to a few percent of a run.
	stepsPerEvaluated = 8
)

// judge is the record of a run's evaluations.
type judge struct {
	// Last is the score at step LastAt, and Best the highest. BestModel is from step BestAt.
	Last, Best     float64
	LastAt, BestAt int64
	// Reward is the last evaluation's mean reward, and Decisions how many it played.
	Reward    float64
	Decisions int64
	// BestModel is a model file, or nil before the first evaluation.
	BestModel []byte
}

// evaluation is the job of scoring a model, at the scene's default parameters.
func (t *Trainer) evaluation(model *agents.Model, episodes int, seed uint64) evaluate.Job {
	return evaluate.Job{Scene: t.scene, Player: agents.Player{Name: "in training", Model: model}, Rival: *t.options.Rival, Episodes: episodes, Seed: seed}
}

func (t *Trainer) episodes() int {
	return cmp.Or(t.options.Config.Run.Evaluation.Episodes, defaultEpisodes)
}

// evaluationDue goes by steps alone, so that it cannot depend on the machine.
func (t *Trainer) evaluationDue() bool {
	steps, j := t.Steps(), &t.judge
	if interval := t.options.Config.Run.Evaluation.Interval; interval > 0 {
		return steps/interval > j.LastAt/interval
	}
	return steps-j.LastAt >= max(min(t.maxSteps()/10, max(steps/4, 50_000)), stepsPerEvaluated*j.Decisions)
}

// TooEarlyToEvaluate reports whether training has yet to finish an episode, so that playing
// a hundred would take far longer than the run so far. It is false if the config asks for evaluations.
func (t *Trainer) TooEarlyToEvaluate() bool {
	asked := t.options.Config.Run.Evaluation
	return asked.Episodes == 0 && asked.Interval == 0 && !slices.ContainsFunc(t.students, func(s *student) bool { return s.Recent.Count > 0 })
}

func (t *Trainer) evaluateIfDue() (evaluated bool, err error) {
	if !t.Done() && !t.evaluationDue() || t.TooEarlyToEvaluate() {
		return false, nil
	}
	model := t.Model() // a copy plays in float32, as its file will
	// New seeds each time, so that no model is chosen for suiting the same few episodes.
	result, err := evaluate.Play(t.evaluation(model, t.episodes(), geom.Mix(t.options.Seed, evaluationStream, uint64(t.Steps()))), t.pool)
	if err != nil {
		return false, err
	}
	j := &t.judge
	j.Last, j.LastAt, j.Reward, j.Decisions = result.Score(), t.Steps(), result.MeanReward, result.Decisions
	if j.BestModel == nil {
		j.Best = j.Last
	}
	if j.Last >= j.Best-t.leeway() {
		j.Best, j.BestAt, j.BestModel = max(j.Best, j.Last), j.LastAt, model.Encode()
	}
	return true, nil
}

// leeway is how far below the highest score a later model may be and still count
// as the best. In a contest a player goes on gaining long after its yardstick has
// stopped telling the difference, so a shortfall within chance does not count.
func (t *Trainer) leeway() float64 {
	if !t.contest {
		return 0
	}
	share := (t.judge.Best + t.judge.Last) / 2
	return 2 * math.Sqrt(2*share*(1-share)/float64(t.episodes())) // two standard errors of the difference
}

// BestModel returns the file of the model that scored best, or nil if none was evaluated yet.
func (t *Trainer) BestModel() []byte { return t.judge.BestModel }

// Evaluate scores a model against the run's rival, on seeds that the run has not used.
func (t *Trainer) Evaluate(model *agents.Model) (*evaluate.Result, error) {
	return evaluate.Play(t.evaluation(model, t.episodes(), geom.Mix(t.options.Seed, finalStream)), t.pool)
}

// Rival returns the player that the run is evaluated against.
func (t *Trainer) Rival() agents.Player { return *t.options.Rival }

// Opponent returns the frozen player that the run trains against, or nil.
func (t *Trainer) Opponent() *agents.Player { return t.options.Opponent }

// Model returns a copy of the brains as they are now.
func (t *Trainer) Model() *agents.Model {
	// A model's bytes must not depend on where anything is kept, so other models are described, not named.
	c := *t.options.Config
	c.Checkpoint, c.Seed, c.Behaviors = config.Checkpoint{}, -1, maps.Clone(c.Behaviors)
	if p := t.options.Opponent; p != nil && p.Model != nil {
		c.Run.Opponent = describeModel(p.Model)
	}
	if p := t.options.Rival; p.Model != nil {
		c.Run.Evaluation.Opponent = describeModel(p.Model)
	}
	model := &agents.Model{}
	for _, s := range t.students {
		settings := s.settings
		settings.InitPath = s.Origin
		t.describeDemos(&settings)
		c.Behaviors[s.name], model.Brains = settings, append(model.Brains, s.brain.Clone())
	}
	model.Provenance = agents.Provenance{
		Scene: t.scene.Name, Level: t.scene.Level, Params: t.scene.FixedParams(),
		Config: string(c.YAML()), Seed: t.options.Seed, Steps: t.Steps(),
	}
	return model
}

// describeDemos puts each demonstration's size in the place of its path, which a model never holds.
func (t *Trainer) describeDemos(b *config.Behavior) {
	describe := func(path *string) { *path = fmt.Sprintf("%d decisions", t.options.Demos[*path].Decisions()) }
	if b.Cloning != nil {
		b.Cloning = new(*b.Cloning)
		describe(&b.Cloning.DemoPath)
	}
	if signals := &b.RewardSignals; signals.GAIL != nil {
		signals.GAIL = new(*signals.GAIL)
		describe(&signals.GAIL.DemoPath)
	}
}

func describeModel(m *agents.Model) string {
	return fmt.Sprintf("a model of %s, seed %d, step %d", m.Provenance.Scene, m.Provenance.Seed, m.Provenance.Steps)
}
