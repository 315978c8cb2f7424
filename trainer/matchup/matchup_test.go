package matchup_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/arena"
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/sensors"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// saveRun writes flag/v1 as a run's best model, with another provenance.
func saveRun(t *testing.T, dir string, edit func(*agents.Provenance)) {
	t.Helper()
	model, err := arena.Flag.Model("v1")
	if err != nil {
		t.Fatal(err)
	}
	edit(&model.Provenance)
	if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, "best.safetensors"), model.Encode(), 0o666)); err != nil {
		t.Fatal(err)
	}
}

var finder = matchup.Finder{Scenes: builtin.All, ResultsDir: "results"}

func TestANameThatMeansTwoThingsIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for i, dir := range []string{"results/v1", "results/chaser", "best", "results/mine", "results/twice", "twice"} {
		saveRun(t, dir, func(p *agents.Provenance) { p.Seed = uint64(100 + i) })
	}
	if err := os.Mkdir("v2", 0o777); err != nil { // no model, so no other meaning
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"v1": "write flag/v1 or results/v1", "chaser@0.5": "write flag/chaser or results/chaser", "best": "write flag/best or ./best",
		"twice": "write ./twice or results/twice", "mine@2": "must be a number from 0 to 1", "mien": "unknown player",
	} {
		if _, err := finder.Player(arena.Flag, name); !fault.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", name, err, want)
		}
	}
	for name, own := range map[string]bool{"flag/v1": false, "V2": false, "results/v1": true, "./best": true, "mine": true, "mine@0.25": true} {
		p, err := finder.Player(arena.Flag, name)
		if err != nil || (p.Model.Provenance.Seed >= 100) != own || strings.Contains(name, "@") != (p.Handicap == 0.25) {
			t.Errorf("%s gave %+v, %v", name, p, err)
		}
	}
	if rival, err := matchup.Rival(arena.Flag); err != nil || rival.Script != "chaser" {
		t.Errorf("the scene's own rival is %+v, %v", rival, err)
	}
}

func TestPlayersMustAgreeOnWhatIsPlayed(t *testing.T) {
	level, err := fs.ReadFile(arena.Void.Files, "level.yaml")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	saveRun(t, "void", func(p *agents.Provenance) { p.Level = string(level) })
	saveRun(t, "far", func(p *agents.Provenance) { p.Params = map[string]float64{"observe_distance": 1} })
	for _, c := range []struct {
		players     []string
		level, set  string
		wantLevel   bool
		wantRefusal string
	}{
		{players: []string{"void", "chaser"}, wantLevel: true},
		{players: []string{"chaser", "void"}, wantLevel: true},
		{players: []string{"void", "best"}, wantRefusal: "void and best were trained on different levels"},
		{players: []string{"random", "best", "void"}, wantRefusal: "best and void were trained on different levels"},
		{players: []string{"void", "best"}, level: matchup.BuiltInLevel},
		{players: []string{"far", "best"}, wantRefusal: "choose with --set observe_distance=VALUE"},
		{players: []string{"far", "best"}, set: "Observe_Distance=no"},
	} {
		m, err := finder.Resolve(matchup.Request{Scene: "flag", Players: c.players, Levels: strings.Fields(c.level), Sets: strings.Fields(c.set)})
		if c.wantRefusal != "" {
			if !fault.IsInput(err) || !strings.Contains(err.Error(), c.wantRefusal) {
				t.Errorf("%+v gave %v", c, err)
			}
		} else if err != nil || (m.Scene.Level != "") != c.wantLevel {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestAParameterMayHaveCapitals(t *testing.T) {
	scene := &scenes.Definition{Name: "s", Params: []scenes.Param{{Name: "maxSpeed"}}}
	for _, set := range []string{"maxSpeed=2", "maxspeed = 2.0", "environment_parameters.maxSpeed=2e0"} {
		if got, err := matchup.Arrange(scene, nil, []string{set}); err != nil || got.Params[0].Default != 2 {
			t.Errorf("%s gave %v", set, err)
		}
	}
}

func ExampleFinder_Resolve() {
	finder := matchup.Finder{Scenes: builtin.All}
	m, err := finder.Resolve(matchup.Request{Scene: "flag", Players: []string{"best", "chaser@0.3"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Players[1].Script, m.Players[1].Handicap)
	// Output: chaser 0.3
}

// paid is a scene whose level names a file that holds its pay.
var paid = &scenes.Definition{Name: "paid", LevelTypes: []string{".level"}, LoadLevelFiles: func(files fs.FS, name string) (*scenes.Definition, error) {
	link, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	pay, err := fs.ReadFile(files, path.Join(path.Dir(name), string(link)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &scenes.Definition{New: func(w *scenes.World) scenes.Scene {
		a := w.AddAgent(tasks.Choose("Task", 2), 0, sensors.Values("x", new(float64)))
		return tasks.Funcs{OnReset: func() {}, OnTick: func() {
			a.AddReward(float64(len(pay)))
			w.End()
		}}
	}}, nil
}}

func TestLevelsOfSeveralFilesTravelAsOneText(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"train/a.level": "../one", "train/b.LEVEL": "../three", "train/notes.txt": "", "test.level": "eight", "bad/c.level": "lost",
		"one": "1", "three": "333", "eight": "88888888",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	for paths, want := range map[string]float64{"train": 2, "test.level": 8, "train test.level": 4} {
		scene, err := matchup.WithLevels(paid, strings.Fields(paths)...)
		if err != nil {
			t.Fatal(err)
		}
		stored, err := paid.WithLevel("a replay's", []byte(scene.Level))
		if err != nil {
			t.Fatal(err)
		}
		one, _ := evaluate.Job{Scene: scene, Episodes: 1000, Threads: 1}.Play()
		other, err := evaluate.Job{Scene: stored, Episodes: 1000}.Play()
		if err != nil || math.Abs(one.MeanReward-want) > 0.25 || other.MeanReward != one.MeanReward {
			t.Errorf("%s gave %v and, once stored, %v, %v", paths, one, other, err)
		}
	}
	if _, err := matchup.WithLevels(paid, "bad"); err == nil || !strings.HasPrefix(err.Error(), "bad/c.level: ") {
		t.Errorf("a missing file gave %v", err)
	}
}
