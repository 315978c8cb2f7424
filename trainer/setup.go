package trainer

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/curriculum"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/ppo"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/selfplay"
)

// Options describes a run. Only Scene is needed.
type Options struct {
	Scene *scenes.Definition
	// Config comes from LoadConfig; nil is the scene's preset.
	Config *config.Config
	Seed   uint64
	// Threads is one for each core if zero. It never changes the result.
	Threads int
	// MemoryLimit refuses a run that would need more bytes; zero refuses none.
	MemoryLimit uint64

	// Opponent is a frozen player for the other teams, in place of self-play.
	// Rival is the player to evaluate against. If nil, each is the player that
	// Config names, and Rival otherwise the scene's.
	Opponent, Rival *agents.Player
	// Opponents, if any, take Opponent's place: each plays an equal share of the
	// copies, as far as those divide, so one that is listed twice is met twice as often.
	Opponents []agents.Player
	// Initial holds, by behaviour, a model whose weights to start from.
	Initial map[string]*agents.Model
	// Demos holds the demonstration for each demo_path in Config.
	Demos imitate.Library

	// OnSummary gets a behaviour's metrics, by TensorBoard tag, every summary_freq steps and after each evaluation.
	OnSummary func(behavior string, step int64, values map[string]float64)
	// OnNotice gets lines for the user, such as a change of lesson.
	OnNotice func(line string)
}

// Each purpose draws from its own stream of the run's seed.
const (
	worldStream = iota
	learnerStream
	leagueStream
	evaluationStream
	finalStream
)

// DefaultPreset is the preset of a scene that is trained when no other config is given.
const DefaultPreset = "ppo"

// Preset returns a scene's shipped config. A scene without presets has ML-Agents' defaults as its DefaultPreset.
func Preset(scene *scenes.Definition, name string) (config.File, error) {
	if name == DefaultPreset && len(scene.Presets()) == 0 {
		return config.File{}, nil
	}
	data, err := scene.Preset(name)
	return config.File{Name: fmt.Sprintf("%s/presets/%s.yaml", scene.Name, name), Data: data}, err
}

// New readies a run. Close it when done.
func New(options Options) (_ *Trainer, err error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	t := &Trainer{options: options, scene: withFixedParams(options.Scene, options.Config), pool: parallel.New(options.Threads)}
	defer func() {
		if err != nil {
			t.Close()
		}
	}()
	example, err := scenes.NewWorld(t.scene)
	if err != nil {
		return nil, err
	}
	t.contest = example.Teams() > 1
	for _, stat := range example.Stats() {
		t.statTags = append(t.statTags, "Scene/"+stat.Name)
	}
	teams, selfPlay, err := t.chooseTeams(example)
	if err != nil {
		return nil, err
	}
	if err := t.enrol(example, teams); err != nil {
		return nil, err
	}
	var live agents.Model
	for _, s := range t.students {
		live.Brains = append(live.Brains, s.brain)
	}
	if err := errors.Join(t.checkLessons(selfPlay), t.evaluation(&live, 1, 0).Check()); err != nil {
		return nil, err
	}
	return t, t.start(teams, selfPlay)
}

// complete fills in what the options leave to the scene and the config.
func (o *Options) complete() error {
	if o.Config == nil {
		preset, err := Preset(o.Scene, DefaultPreset)
		if err != nil {
			return err
		}
		if o.Config, err = LoadConfig(o.Scene, config.Sources{Config: preset}); err != nil {
			return err
		}
	}
	if len(o.Opponents) > 0 {
		o.Opponent = &o.Opponents[0]
	}
	own := *o.Config // New settles the number of copies in it
	o.Config = &own
	find := func(player **agents.Player, name string) error {
		if *player != nil || name == "" {
			return nil
		}
		found, err := scenes.FindPlayer(nil, o.Scene, name)
		*player = &found
		return err
	}
	return errors.Join(find(&o.Opponent, own.Run.Opponent), find(&o.Rival, cmp.Or(own.Run.Evaluation.Opponent, o.Scene.Rival, "random")))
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

// chooseTeams says which teams learn, and whether the others are their past selves.
func (t *Trainer) chooseTeams(example *scenes.World) (teams []int, selfPlay bool, err error) {
	behaviors, with := example.Behaviors(), 0
	for _, s := range behaviors {
		if t.options.Config.Behaviors[s.Behavior.Name].SelfPlay != nil {
			with++
		}
	}
	switch opponent := t.options.Opponent; {
	case !t.contest && opponent != nil:
		return nil, false, fmt.Errorf("%s has one team, so there is no seat for the opponent %s", t.scene.Name, opponent.Name)
	case !t.contest && with > 0:
		t.notify("%s has one team, so self_play has no effect", t.scene.Name)
		fallthrough
	case !t.contest:
		return []int{collect.Everyone}, false, nil
	case opponent != nil && with > 0:
		t.notify("the frozen opponent %s takes the place of self_play", opponent.Name)
	case opponent == nil && with == 0:
		t.notify("there is neither self_play nor an opponent, so every team learns at once")
		return []int{collect.Everyone}, false, nil
	case opponent == nil && with < len(behaviors):
		return nil, false, fmt.Errorf("only %d of the %d behaviours have self_play; give it to all", with, len(behaviors))
	}
	selfPlay, teams = t.options.Opponent == nil, []int{0}
	// The learner takes every team in turn, unless the scene swaps the sides itself
	// or a frozen opponent plays a behaviour of its own.
	if alike := firstTeamHasAll(example); alike && !t.scene.SwapsSides || !alike && selfPlay {
		for team := 1; team < example.Teams(); team++ {
			teams = append(teams, team)
		}
	}
	return teams, selfPlay, nil
}

func firstTeamHasAll(w *scenes.World) bool {
	return !slices.ContainsFunc(w.Behaviors(), func(b *agents.Seat) bool { return seatsOf(w, b, []int{0}) == 0 })
}

// seatsOf counts the seats of a behaviour in the given teams.
func seatsOf(w *scenes.World, behavior *agents.Seat, teams []int) (count int) {
	for _, s := range w.Seats() {
		if s.Layout == behavior.Layout && (teams[0] == collect.Everyone || slices.Contains(teams, s.Team)) {
			count++
		}
	}
	return count
}

// enrol makes a student of each behaviour in the learning teams.
func (t *Trainer) enrol(example *scenes.World, teams []int) error {
	c := t.options.Config
	learning := slices.DeleteFunc(example.Behaviors(), func(b *agents.Seat) bool { return seatsOf(example, b, teams) == 0 })
	if c.Run.Copies == 0 {
		perCopy := float64(seatsOf(example, learning[0], teams)) / float64(len(teams))
		c.Run.Copies = defaultCopies(c.Behaviors[learning[0].Behavior.Name], perCopy)
	}
	if err := t.checkMemory(example, learning); err != nil {
		return err
	}
	for i, seat := range learning {
		s := &student{name: seat.Behavior.Name, settings: c.Behaviors[seat.Behavior.Name]}
		learner, err := newLearner(s.name, seat.Layout, s.settings, t.options.Demos, geom.Mix(t.options.Seed, learnerStream, uint64(i)), t.pool)
		if err != nil {
			return fmt.Errorf("behaviour %s: %w", s.name, err)
		}
		s.learner, s.brain, s.Stats = learner, learner.Brain(), learn.Stats{}
		if model := t.options.Initial[s.name]; model != nil {
			if err := s.startFrom(model); err != nil {
				return fmt.Errorf("behaviour %s cannot start from that model: %w", s.name, err)
			}
		}
		t.students = append(t.students, s)
	}
	t.wanted = make([]int, len(t.students))
	return nil
}

// defaultCopies fills a buffer with one trajectory from each agent.
func defaultCopies(settings config.Behavior, agentsPerCopy float64) int {
	trajectories := rolloutSteps(settings) / min(max(settings.TimeHorizon, 16), 128)
	return min(max(int(float64(trajectories)/agentsPerCopy)/8*8, 8), 1024)
}

func (s *student) startFrom(model *agents.Model) error {
	from, err := model.BrainFor(s.name, s.brain.Layout)
	if err != nil {
		return err
	}
	has, wanted := from.Actor.Net.Spec(), s.brain.Actor.Net.Spec()
	if !reflect.DeepEqual(has, wanted) || (from.Normalizer == nil) != (s.brain.Normalizer == nil) {
		return fmt.Errorf("its network has %s, but the config gives %s", describeNetwork(has, from), describeNetwork(wanted, s.brain))
	}
	copyWeights(s.brain.Actor, from.Actor)
	// With other reward signals the critic has other outputs, and starts afresh.
	if from.Critic != nil && s.brain.Critic != nil && reflect.DeepEqual(from.Critic.Net.Spec(), s.brain.Critic.Net.Spec()) {
		copyWeights(s.brain.Critic, from.Critic)
	}
	if from.Normalizer != nil {
		s.brain.Normalizer.Add(&from.Normalizer.Moments)
	}
	s.Origin = describeModel(model)
	return nil
}

func copyWeights(to, from *nn.Weights) {
	copy(to.Params, from.Params)
	to.Refresh()
}

func describeNetwork(spec nn.Spec, b *agents.Brain) string {
	encoder := ""
	if i := slices.IndexFunc(spec.Inputs, func(in nn.Input) bool { return in.Kind == nn.Image }); i >= 0 {
		encoder = fmt.Sprintf("vis_encode_type %s, ", spec.Inputs[i].Encoder)
	}
	return fmt.Sprintf("%snum_layers %d, hidden_units %d, activation %s, memory_size %d, normalize %t and shared_critic %t",
		encoder, spec.Layers, spec.Hidden, spec.Activation, spec.Memory, b.Normalizer != nil, spec.Outputs > b.Layout.PolicySize())
}

// checkLessons refuses a lesson that could never end.
func (t *Trainer) checkLessons(selfPlay bool) error {
	for _, p := range t.options.Config.Parameters {
		for _, lesson := range p.Lessons {
			switch c := lesson.Criteria; {
			case c == nil:
			case !slices.ContainsFunc(t.students, func(s *student) bool { return s.name == c.Behavior }):
				return fmt.Errorf("lesson %s of %s ends on behaviour %s, which does not learn in this run", lesson.Name, p.Name, c.Behavior)
			case c.Measure == config.MeasureRating && !selfPlay:
				return fmt.Errorf("lesson %s of %s ends on rating, which needs self_play in a contest", lesson.Name, p.Name)
			case c.Measure == config.MeasureWinRate && !t.contest:
				return fmt.Errorf("lesson %s of %s ends on win_rate, but %s is no contest", lesson.Name, p.Name, t.scene.Name)
			}
		}
	}
	return nil
}

func (t *Trainer) start(teams []int, selfPlay bool) (err error) {
	var brains []*agents.Brain
	var leagues []*config.SelfPlay
	var cooperative []string
	for _, s := range t.students {
		brains, leagues = append(brains, s.brain), append(leagues, s.settings.SelfPlay)
		if ppo.Cooperates(s.settings) {
			cooperative = append(cooperative, s.name)
		}
	}
	t.curriculum = curriculum.New(t.scene, t.options.Config.Parameters)
	t.collector, err = collect.New(collect.Setup{
		Scene: t.scene, Copies: t.options.Config.Run.Copies, Seed: geom.Mix(t.options.Seed, worldStream),
		Brains: brains, Cooperative: cooperative, Teams: teams, SetParams: t.curriculum.SetParams,
		Opponent: t.options.Opponent, Opponents: t.options.Opponents,
	}, t.pool)
	if err != nil {
		return err
	}
	for i, s := range t.students {
		s.rollouts = t.collector.Rollouts(i)
	}
	if selfPlay {
		t.league = selfplay.New(brains, leagues, t.collector.Groups, geom.Mix(t.options.Seed, leagueStream))
	}
	return nil
}

// Config returns the run's settings, with the number of copies settled.
func (t *Trainer) Config() *config.Config { return t.options.Config }

// Scene returns the scene with the run's fixed parameters.
func (t *Trainer) Scene() *scenes.Definition { return t.scene }
