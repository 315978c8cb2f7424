package ui

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/game/internal/training"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
)

// watchUntil lets the training run.
func (d *driver) watchUntil(done func(l *learning) bool) {
	for !done(d.play.learning) {
		d.frame(0.25)
		time.Sleep(time.Millisecond)
	}
}

func TestATrainedModelIsPlayedSavedAndKept(t *testing.T) {
	d := drive(t, desktop, cartpole.Definition)
	d.open("cartpole/learn?seed=1")
	d.watchUntil(func(l *learning) bool { return l.Score > 200 || l.Done })
	l := d.play.learning
	if l.Score <= 200 || d.play.Players[0].Model != l.Learner {
		t.Fatalf("the curve is %v, or is not that of the player on screen", l.Curve)
	}
	for _, d.size = range []geom.Vec{sideways, phone, desktop} {
		d.frame(0)
		d.snapshot("learning " + number(d.size.X))
	}

	d.press("Enter") // your turn
	d.playOut()
	d.choose("Save model")
	saved, err := agents.DecodeModel(d.saved["cartpole-yours-1.safetensors"])
	if err != nil || saved.Provenance.Steps != l.Learner.Provenance.Steps {
		t.Errorf("the saved model: %v", err)
	}

	d.press("Escape")
	d.wait(1)
	d.snapshot("menu")
	d.tap(d.targets[len(d.targets)-1].Center())
	if seatName(d.play.Match, 0) != "Your model 1" || d.play.Players[0].Model.Provenance.Steps != saved.Provenance.Steps {
		t.Errorf("the menu's last entry seats %s", seatName(d.play.Match, 0))
	}
	d.open("cartpole/learn?seed=1")
	if d.play.learning.name != "yours-2" {
		t.Errorf("the next model is %s", d.play.learning.name)
	}
}

// reporting is a trainer whose model never changes, and which has the given news after its first.
func reporting(t *testing.T, news training.Report) training.Trainer {
	model, err := cartpole.Definition.Model("best")
	if err != nil {
		t.Fatal(err)
	}
	return func(_ context.Context, _ training.Job, report func(training.Report)) error {
		news.Model, news.MaxSteps, news.Random, news.Shipped = model.Encode(), 1000, 20, new(500.0)
		report(training.Report{Model: news.Model, MaxSteps: 1000})
		report(news)
		return nil
	}
}

func TestAFailedRunSaysSoAndOffersAnother(t *testing.T) {
	d := drive(t, desktop, cartpole.Definition)
	d.Trainer = reporting(t, training.Report{Steps: 1000, Done: true, Score: 40})
	d.open("cartpole/learn?seed=5")
	d.watchUntil(func(l *learning) bool { return l.Done })
	d.snapshot("failed")
	d.want("it did not learn this time")
	d.press("Enter")
	if d.play.learning.name != "yours-2" || d.Link() != "cartpole/learn" {
		t.Errorf("another try is %s, at %s", d.play.learning.name, d.Link())
	}
}

func TestALongRunSaysSo(t *testing.T) {
	d := drive(t, desktop, cartpole.Definition)
	d.Trainer = reporting(t, training.Report{Steps: 1, SecondsLeft: 2100})
	d.open("cartpole/learn")
	d.watchUntil(func(l *learning) bool { return l.Steps > 0 })
	if text, _ := d.play.learning.outlook(d.play.Scene); !strings.Contains(text, "About 35 min left. The command train cartpole") {
		t.Errorf("it says %q", text)
	}
}
