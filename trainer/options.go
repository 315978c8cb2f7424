package trainer

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/matchup"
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

	// Finder looks up the players that Config names: the opponents, and each init_path.
	Finder matchup.Finder
	// Opponent is a frozen player for the other teams, in place of self-play.
	// Rival is the player to evaluate against. If nil, each is the player that
	// Config names, and Rival otherwise the scene's.
	Opponent, Rival *agents.Player
	// Opponents, if any, take Opponent's place: each plays an equal share of the
	// copies, as far as those divide, so one that is listed twice is met twice as often.
	Opponents []agents.Player
	// Initial holds, by behaviour, a model whose weights to start from, in place
	// of its init_path. A nil model starts it afresh.
	Initial map[string]*agents.Model
	// EvaluationLevel is the text of the level at run.evaluation.level, which is read if this is empty.
	EvaluationLevel string
	// Demos holds the demonstration file for each demo_path in Config.
	Demos map[string][]byte

	// OnSummary gets a behaviour's metrics, by TensorBoard tag, every summary_freq steps and after each evaluation.
	OnSummary func(behavior string, step int64, values map[string]float64)
	// OnHistogram, with each OnSummary, gets the reward of every episode since the last, under ML-Agents' tag.
	OnHistogram func(behavior string, step int64, tag string, values []float64)
	// OnNotice gets lines for the user, such as a change of lesson.
	OnNotice func(line string)
	// OnBusy is called very often, from any thread, for as long as the work gets anywhere.
	OnBusy func()
}

// complete fills in what the options leave to the scene and the config.
func (o *Options) complete() (err error) {
	if o.Config == nil {
		preset, err := Preset(o.Scene, DefaultPreset)
		if err != nil {
			return err
		}
		o.Config, err = LoadConfig(o.Scene, config.Sources{Config: preset})
		if err != nil {
			return err
		}
	}
	o.Scene, err = o.Scene.WithArguments(o.Config.Arguments)
	if err != nil {
		return err
	}
	o.Config = new(*o.Config) // New settles the number of copies in it
	if len(o.Opponents) > 0 {
		o.Opponent = &o.Opponents[0]
	}
	if o.Opponent == nil {
		o.Opponent, err = o.find("run.opponent", o.Config.Run.Opponent)
		if err != nil {
			return err
		}
	}
	if o.Opponent != nil && len(o.Opponents) == 0 {
		o.Opponents = []agents.Player{*o.Opponent}
	}
	if o.Rival == nil {
		o.Rival, err = o.find("run.evaluation.opponent", o.Config.Run.Evaluation.Opponent)
		if err != nil {
			return err
		}
	}
	if o.Rival == nil {
		rival, err := matchup.Rival(o.Scene)
		o.Rival = &rival
		return err
	}
	return nil
}

// find returns the player that a setting names, or nil if it names none.
func (o *Options) find(setting, name string) (*agents.Player, error) {
	if name == "" {
		return nil, nil
	}
	p, err := o.Finder.Player(o.Scene, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	return &p, nil
}
