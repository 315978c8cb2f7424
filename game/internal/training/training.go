// Package training runs the trainer a little in each frame, so that people can watch a player learn.
package training

import (
	"iter"
	"math"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

const (
	// PlayerName is what the player in training is called.
	PlayerName = "learner"
	// leastSeconds is how long a run is stretched to. Some would be over before anyone saw them.
	leastSeconds = 30
	// spacing is how many times further along each point of the curve is than the last, which keeps them few.
	spacing = 1.015
)

// Run is a run of a scene's preset.
type Run struct {
	// Curve has steps as X. Its Y is the mean reward or, under self-play, where that stays near 0, the Elo rating.
	Curve []geom.Vec

	trainer *trainer.Trainer
	next    func() (error, bool)
	stop    func()
	seconds float64
	done    bool
}

// New readies a lesson. Close it when done.
func New(scene *scenes.Definition, seed uint64) (*Run, error) {
	preset, err := trainer.Preset(scene, trainer.DefaultPreset)
	if err != nil {
		return nil, err
	}
	// The match on screen is all the evaluation that a lesson needs.
	sets := append([]string{"run.evaluation.interval=1e12", "run.evaluation.episodes=1"}, scene.Guide.Learning...)
	settings, err := trainer.LoadConfig(scene, config.Sources{Config: preset, Sets: sets})
	if err != nil {
		return nil, err
	}
	t, err := trainer.New(trainer.Options{Scene: scene, Config: settings, Seed: seed})
	if err != nil {
		return nil, err
	}
	l := &Run{trainer: t}
	l.next, l.stop = iter.Pull(t.Slices())
	return l, nil
}

// Close stops the trainer.
func (l *Run) Close() {
	l.stop()
	l.trainer.Close()
}

// Scene returns the scene with the preset's fixed parameters.
func (l *Run) Scene() *scenes.Definition { return l.trainer.Scene() }

// Status returns where the run stands.
func (l *Run) Status() trainer.Status { return l.trainer.Status() }

// Done reports whether the run has ended.
func (l *Run) Done() bool { return l.done }

// Player returns the learner as it is now.
func (l *Run) Player() agents.Player {
	return agents.Player{Name: PlayerName, Model: l.trainer.Model()}
}

// Rival returns who the learner is measured against in a contest.
func (l *Run) Rival() agents.Player { return l.trainer.Rival() }

// Train works for about budget at most, in a frame that shows some seconds of the game.
func (l *Run) Train(seconds float64, budget time.Duration) error {
	l.seconds += seconds
	due := int64(float64(l.Status().MaxSteps) * l.seconds / leastSeconds)
	for start := time.Now(); !l.done && l.trainer.Steps() <= due && time.Since(start) < budget; {
		err, more := l.next()
		if l.done = !more || err != nil; err != nil {
			return err
		}
	}
	l.plot(l.Status())
	return nil
}

func (l *Run) plot(s trainer.Status) {
	point := geom.V(float64(s.Steps), s.Reward)
	if !math.IsNaN(s.Rating) {
		point.Y = s.Rating
	}
	if n := len(l.Curve); !math.IsNaN(point.Y) && (n == 0 || point.X > l.Curve[n-1].X*spacing) {
		l.Curve = append(l.Curve, point)
	}
}
