package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/scenes/pong"
	"github.com/gymkhana/gymkhana/sensors"
)

// result gives the result on screen in one line.
func (d *driver) result() string {
	v := d.play.verdict()
	line := v.Title + " | " + v.Reason
	for side, score := range d.play.Scores() {
		line += strings.TrimRight(fmt.Sprintf(" | %s %s %s", d.play.sideName(side), number(score.Value), score.Unit), " ")
	}
	return line
}

func TestEachGameSaysWhoWonByWhatAndWhy(t *testing.T) {
	for link, want := range map[string][]string{
		"pong?miss_penalty=2":                       {"Computer wins | First to 21 points. | You ", "| Computer 21"},
		"pong?players=best":                         {"Champion wins", "| Champion 21 | Computer "},
		"pong-versus?players=keyboard,best":         {"Champion wins | First to 21", "| Champion 21"},
		"kaz?players=random":                        {"The hall is overrun | A zombie reached the bottom.", " kills"},
		"kaz?players=best&max_cycles=60":            {"The hall is held"},
		"kaz-rays?players=random":                   {"The hall is overrun"},
		"cartpole":                                  {"The pole fell | It leaned", " seconds"},
		"cartpole-rigid?players=best":               {"Balanced", "| Champion 10 seconds"},
		"frozenlake?players=random":                 {"Into the water", " moves"},
		"flag?players=chaser,keyboard":              {"Chaser wins | All 5 points have been played. | Chaser 5 | You 0"},
		"flag?players=keyboard,random&max_ticks=50": {"A draw | All 5 points have been played, with 5 drawn."},
	} {
		d := drive(t, desktop, builtin.All...)
		separator := "?"
		if strings.Contains(link, "?") {
			separator = "&"
		}
		d.open(link + separator + "seed=1")
		d.press("Enter")
		d.playOut()
		d.snapshot("result " + link)
		for _, part := range want {
			if !strings.Contains(d.result(), part) {
				t.Errorf("%s ends with %q, want %q", link, d.result(), part)
			}
		}
	}
}

func TestTheClockFollowsTheScenesLimit(t *testing.T) {
	for link, want := range map[string]string{"flag?max_ticks=50": "0:01", "flag": "1:40", "kaz?max_cycles=150": "0:10"} {
		d := drive(t, desktop, builtin.All...)
		d.open(link)
		if got := d.play.clock(); got != want {
			t.Errorf("%s starts at %s, want %s", link, got, want)
		}
	}
}

func TestPlayingOnDoesNotDismissTheResult(t *testing.T) {
	d := playing(t, desktop, "pong-versus/two?seed=1")
	d.Speed = 16
	for !d.play.Over() {
		d.wait(0.1, "W", "ArrowUp")
	}
	for range 15 {
		d.press("Space", "Enter", "ArrowDown") // both people fire
		d.wait(0.3)
	}
	d.want("finished")
	d.wait(1)
	d.press("Space")
	d.want("finished")
	d.press("Enter")
	d.want("get ready")
}

func TestSteppingToTheEndShowsTheResult(t *testing.T) {
	d := playing(t, desktop, "cartpole?seed=1")
	for !d.play.Over() {
		d.press("N")
	}
	d.wait(2.5)
	d.choose("Play again")
	d.want("get ready")
}

// rigged is a game that a given team wins at once.
type rigged struct {
	scenes.Scene
	winner *int
}

func (r rigged) Tick(w *scenes.World) { w.Win(*r.winner) }

// withLadder is Pong for two, rigged, with one model on every rung.
func withLadder(t *testing.T, winner *int) *scenes.Definition {
	model, err := pong.Versus.Model("best")
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for _, name := range []string{"easy", "medium", "hard"} {
		files["models/"+name+".safetensors"] = &fstest.MapFile{Data: model.Encode()}
	}
	scene := *pong.Versus
	scene.Files = files
	scene.New = func(w *scenes.World) scenes.Scene { return rigged{pong.Versus.New(w), winner} }
	return &scene
}

func TestAWinOffersTheNextRivalAndIsRemembered(t *testing.T) {
	var winner int
	d := drive(t, desktop, withLadder(t, &winner))
	for _, step := range []struct {
		winner int
		button string
		rival  string
	}{{1, "Play again", "Easy"}, {0, "Next: Medium", "Medium"}} {
		d.open("pong-versus")
		if got := seatName(d.play.Match, 1); got != "Easy" {
			t.Fatalf("a newcomer meets %s", got)
		}
		winner = step.winner
		d.press("Enter")
		d.playOut()
		d.snapshot("ladder " + step.rival)
		d.choose(step.button)
		if got := seatName(d.play.Match, 1); got != step.rival {
			t.Errorf("%s leads to %s", step.button, got)
		}
	}
	if d.Link() != "pong-versus?players=keyboard,medium" {
		t.Errorf("the link is %s", d.Link())
	}
	d.open("pong-versus")
	if got := seatName(d.play.Match, 1); got != "Medium" {
		t.Errorf("the next visit starts with %s", got)
	}
}

// turret is an author's game: it has a score, an ending and a gun that the pointer aims.
type turret struct{ agent *agents.Agent }

var turretGame = &scenes.Definition{
	Name: "turret", MaxTicks: 100,
	New: func(w *scenes.World) scenes.Scene {
		b := &agents.Behavior{Name: "Gunner", Axes: []agents.Axis{{Name: "x"}, {Name: "y"}}}
		return &turret{w.AddAgent(b, 0, sensors.Values("nothing", new(float64)))}
	},
}

func (*turret) Reset(*scenes.World) {}
func (*turret) Tick(*scenes.World)  {}
func (*turret) Draw(c *canvas.Canvas, _ float64) {
	c.Camera(geom.R(-1, -1, 1, 1))
	c.Clear(canvas.Slate)
}
func (*turret) Aim(_ *agents.Agent, at geom.Vec, axes []float64) { axes[0], axes[1] = at.X, at.Y }
func (*turret) Scores(*scenes.World) []scenes.Score {
	return []scenes.Score{{Value: 7, Unit: "ducks"}}
}
func (*turret) Announce(*scenes.World) scenes.Announcement {
	return scenes.Announcement{Title: "Out of shells", Reason: "The ducks fly on.", Lost: true}
}

func TestAnAuthorsGameOpensStraightIntoPlay(t *testing.T) {
	d := drive(t, desktop, turretGame)
	game, err := Game{Scenes: d.Scenes, SkipMenu: true}.Complete(nil)
	if err != nil {
		t.Fatal(err)
	}
	d.Game = game
	d.open("")
	d.want("get ready")
	d.input.Touches = append(d.input.Touches, desktop.Scale(0.5))
	d.frame(0)
	d.want("playing")
	l := d.play.layout
	if d.WindowTitle() != "turret" || !empty(l.sidebar) || !empty(l.tools) || d.Link() != "" {
		t.Errorf("the title is %q, the link %q and the layout %+v", d.WindowTitle(), d.Link(), l)
	}

	d.input.Cursor = l.stage.Center().Add(l.stage.Size().Scale(0.25))
	d.wait(0.2)
	d.snapshot("bare")
	if gun := d.play.Seats[0]; geom.V(gun.Axis(0), gun.Axis(1)).Dist(geom.V(0.5, -0.5)) > 0.01 {
		t.Errorf("the gun points at %g, %g", gun.Axis(0), gun.Axis(1))
	}

	d.press("Escape")
	d.snapshot("bare paused")
	before := d.ticks()
	d.wait(1)
	d.press("Escape")
	d.want("playing")
	if d.ticks() != before {
		t.Error("the game went on behind its dialog")
	}
	d.playOut()
	if got := d.result(); got != "Out of shells | The ducks fly on. | You 7 ducks" || !slices.Contains(d.sounds, "lost") {
		t.Errorf("it ends with %q and the sounds %v", got, d.sounds)
	}
}
