package trainer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/curriculum"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/plan"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/selfplay"
)

// Each purpose draws from its own stream of the run's seed.
const (
	worldStream = iota
	learnerStream
	selfPlayStream
	evaluationStream
	finalStream
)

// New readies a run. Close it when done.
func New(options Options) (*Trainer, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	t := &Trainer{options: options, scene: withFixedParams(options.Scene, options.Config), pool: parallel.New(options.Threads)}
	t.pool.AfterRun = options.OnBusy
	if err := t.setUp(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Trainer) setUp() (err error) {
	t.game, err = t.scene.Env()
	if err != nil {
		return err
	}
	t.asymmetric = t.game.Asymmetric()
	for _, stat := range t.game.Stats {
		t.statTags = append(t.statTags, "Scene/"+stat)
	}
	selfPlay, err := t.chooseTeams()
	if err != nil {
		return err
	}
	if err := cmp.Or(t.decodeDemos(), t.chooseEvaluationScene()); err != nil {
		return err
	}
	if err := t.addTrainees(); err != nil {
		return err
	}
	var live agents.Model
	for _, b := range t.trainees {
		live.Brains = append(live.Brains, b.brain.Brain)
	}
	if err := errors.Join(t.checkLessons(selfPlay), t.Job(&live).Check()); err != nil {
		return err
	}
	return t.start(selfPlay)
}

func (t *Trainer) decodeDemos() (err error) {
	t.demos = imitate.Library{}
	for path, file := range t.options.Demos {
		t.demos[path], err = imitate.Decode(nil, file)
		if err != nil {
			return fmt.Errorf("demo_path %s: %w", path, err)
		}
	}
	return nil
}

func withFixedParams(scene *scenes.Definition, c *config.Config) *scenes.Definition {
	values := scene.FixedParams()
	for _, p := range c.Parameters {
		if _, fixed := values[p.Name]; fixed {
			values[p.Name], _ = p.Lessons[0].Value.Constant()
		}
	}
	return scene.With(values)
}

// addTrainees gives a learner to each behaviour in the teams that learn.
func (t *Trainer) addTrainees() error {
	c := t.options.Config
	var initial []*agents.Model // by trainee
	for i, behavior := range t.game.Behaviors {
		seats := t.learningSeats(i)
		if seats == 0 {
			continue
		}
		model, err := t.initialModel(behavior.Name)
		if err != nil {
			return err
		}
		initial = append(initial, model)
		t.keepFlatGrids(behavior, model)
		settings := c.Behaviors[behavior.Name]
		p, err := plan.For(behavior, settings)
		if err != nil {
			return fmt.Errorf("behaviour %s: %w", behavior.Name, err)
		}
		b := &trainee{name: behavior.Name, layout: behavior.Layout, settings: settings, plan: p}
		t.trainees = append(t.trainees, b)
		if c.Run.Copies == 0 {
			c.Run.Copies = b.defaultCopies(float64(seats) / float64(len(t.teams)))
		}
	}
	if err := t.checkMemory(); err != nil {
		return err
	}
	for i, b := range t.trainees {
		learner, err := b.plan.NewLearner(geom.Mix(t.options.Seed, learnerStream, uint64(i)), t.pool, t.demos)
		if err != nil {
			return fmt.Errorf("behaviour %s: %w", b.name, err)
		}
		b.learner = learner
		b.brain = learner.Brain()
		b.Stats = learn.Stats{}
		if err := b.initialize(initial[i]); err != nil {
			return err
		}
	}
	t.wanted = make([]int, len(t.trainees))
	return nil
}

// defaultCopies fills a buffer with one trajectory from each agent.
func (b *trainee) defaultCopies(agentsPerCopy float64) int {
	trajectories := b.plan.RolloutSteps / min(max(b.settings.TimeHorizon, 16), 128)
	return min(max(int(float64(trajectories)/agentsPerCopy)/8*8, 8), 1024)
}

// checkLessons refuses a lesson that could never end.
func (t *Trainer) checkLessons(selfPlay bool) error {
	for _, p := range t.options.Config.Parameters {
		for _, lesson := range p.Lessons {
			c := lesson.Criteria
			switch {
			case c == nil:
			case !slices.ContainsFunc(t.trainees, func(b *trainee) bool { return b.name == c.Behavior }):
				return fmt.Errorf("lesson %s of %s ends on behaviour %s, which does not learn in this run", lesson.Name, p.Name, c.Behavior)
			case c.Measure == config.MeasureRating && !selfPlay:
				return fmt.Errorf("lesson %s of %s ends on rating, which needs self_play in a contest", lesson.Name, p.Name)
			case c.Measure == config.MeasureWinRate && !t.game.Contest():
				return fmt.Errorf("lesson %s of %s ends on win_rate, but %s is no contest", lesson.Name, p.Name, t.scene.Name)
			}
		}
	}
	return nil
}

func (t *Trainer) start(selfPlay bool) (err error) {
	c := t.options.Config
	t.curriculum = curriculum.New(t.game.Params, c.Parameters)
	setup := collect.Setup{
		Env: t.game, Copies: c.Run.Copies, Seed: geom.Mix(t.options.Seed, worldStream),
		Teams: t.teams, Opponents: t.options.Opponents, Params: t.curriculum.Sample, OnBusy: t.options.OnBusy,
	}
	var pools []*config.SelfPlay
	for _, b := range t.trainees {
		setup.Brains = append(setup.Brains, b.brain)
		setup.Linkers = append(setup.Linkers, b.plan.Linker)
		pools = append(pools, b.settings.SelfPlay)
	}
	t.collector, err = collect.New(setup, t.pool)
	if err != nil {
		return err
	}
	for i, b := range t.trainees {
		b.rollouts = t.collector.Rollouts(i)
	}
	if selfPlay {
		t.selfPlay = selfplay.New(setup.Brains, pools, t.collector.Groups, geom.Mix(t.options.Seed, selfPlayStream))
	}
	return nil
}
