package ui

import (
	"context"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/game/internal/training"
	"github.com/gymkhana/gymkhana/scenes/builtin"
)

func FuzzLink(f *testing.F) {
	f.Add("flag/v0?players=keyboard,my%20model%2C%26.safetensors&seed=7&agent_mass=1e+2")
	f.Add("/Flag/?&&SEED=007&%zz=%")
	f.Fuzz(func(t *testing.T, address string) {
		first, err := parseLink(address)
		if err != nil {
			return
		}
		again, err := parseLink(first.String())
		if err != nil || again.String() != first.String() {
			t.Errorf("%q is written %q, and then %q (%v)", address, first, again, err)
		}
	})
}

func TestABadLinkIsExplainedAndForgotten(t *testing.T) {
	d := drive(t, desktop, builtin.All...)
	for link, want := range map[string]string{
		"flag?seed=abc":          `a whole number, 0 or more, of at most 19 digits, not "abc"`,
		"flag?seed=-1":           "whole number",
		"cartpole/learn?bogus=1": `unknown parameter "bogus"`,
		"flag?agent_mass=-3":     "agent_mass",
		"flg":                    `did you mean "flag"`,
		"flag?players=yours-4":   "not kept on this device",
		"flag?players=nobody":    "unknown player",
		replayLink:               "no replay has been opened",
	} {
		d.open(link)
		if !strings.Contains(d.toast.text, want) || d.Link() != "" {
			t.Errorf("%s gives %q at %q, want %q", link, d.toast.text, d.Link(), want)
		}
		d.open("cartpole")
		if d.toast.text != "" {
			t.Errorf("%q stays over the next demo", d.toast.text)
		}
	}
}

func TestTheLinkLeadsBackToTheScreen(t *testing.T) {
	d := drive(t, desktop, builtin.All...)
	d.open("kaz?seed=3&spawn_delay=9")
	d.tap(d.targets[len(d.targets)-1].Center()) // the last seat's next player
	link := d.Link()
	if link != "kaz?players=keyboard,best,best,hunter&seed=3&spawn_delay=9" {
		t.Errorf("the link is %s", link)
	}
	want := d.play.Names()
	d.open(link)
	if got := d.play.Names(); strings.Join(got, " ") != strings.Join(want, " ") || d.play.Seed != 3 {
		t.Errorf("it leads to %v, want %v", got, want)
	}
	d.open("cartpole-rigid")
	d.choose("Watch it learn")
	d.want("learning")
	if d.Link() != "cartpole-rigid/learn" {
		t.Errorf("the link is %s", d.Link())
	}
}

func TestTheLobbyLosesNoMatch(t *testing.T) {
	d := playing(t, desktop, "flag?players=keyboard,chaser&seed=1")
	d.wait(1)
	ticks := d.ticks()
	d.press("H")
	d.tap(d.targets[len(d.targets)-1].Center())
	d.snapshot("proposal")
	d.press("Escape")
	d.want("playing")
	if d.ticks() != ticks || d.play.Players[1].Name != "chaser" {
		t.Errorf("the match is at tick %d of %d, against %s", d.ticks(), ticks, d.play.Players[1].Name)
	}
	d.press("H")
	d.tap(d.targets[len(d.targets)-1].Center())
	d.choose("New match with these players")
	d.want("get ready")
	if d.play.Players[1].Name != "random" {
		t.Errorf("the new rival is %s", d.play.Players[1].Name)
	}
}

func TestTheSystemsShortcutsDoNothing(t *testing.T) {
	d := playing(t, desktop, "flag-solo")
	d.input.Held = append(d.input.Held, "Control")
	d.input.Pressed = append(d.input.Pressed, "R", "Minus")
	d.frame(0)
	d.want("playing")
	if d.Speed != 1 {
		t.Errorf("the speed is %g", d.Speed)
	}
}

func TestAStalledLoadCanBeCancelled(t *testing.T) {
	d := drive(t, desktop, builtin.All...)
	stopped, aborted := make(chan struct{}), false
	d.OnCancel = func() { aborted = true }
	d.Trainer = func(ctx context.Context, _ training.Job, _ func(training.Report)) error {
		<-ctx.Done()
		close(stopped)
		return nil
	}
	d.Open("cartpole/learn")
	d.want("loading")
	d.press("Escape")
	<-stopped
	d.want("menu")
	if !aborted || d.toast.text != "" {
		t.Errorf("downloads stopped: %t; message %q", aborted, d.toast.text)
	}
}
