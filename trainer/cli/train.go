package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/run"
)

type trainCommand struct {
	Scene  string `arg:"" help:"The scene (see train list), gym:ID or pettingzoo:MODULE."`
	Config string `arg:"" optional:"" help:"An ML-Agents config file. Without one, the scene's preset."`

	Preset     string   `placeholder:"NAME" help:"Another of the scene's presets, or auto, which needs no tuning."`
	Method     string   `placeholder:"NAME" help:"A learner, with the scene's preset of that name or else with auto's settings."`
	Level      []string `sep:"none" placeholder:"PATH" help:"A level of your own, or a folder of them. May be repeated."`
	Curriculum string   `placeholder:"FILE" help:"A curriculum file, or a folder with a JSON file for each behaviour."`
	Behavior   []string `sep:"none" placeholder:"FILE'S=SCENE'S" help:"Give a behaviour of the scene the settings of one in the config file. May be repeated."`
	Set        []string `sep:"none" placeholder:"KEY=VALUE" help:"A setting (hyperparameters.beta=0.01) or a scene parameter. May be repeated."`
	Opponent   string   `placeholder:"PLAYER" help:"Train against this frozen player."`
	Team       string   `placeholder:"ROLE" help:"Who learns against --opponent: a behaviour's name or a team's number."`
	Seed       *uint64  `placeholder:"N" help:"The run's seed (default: 1)."`
	Threads    uint16   `placeholder:"N" help:"Threads to use (default: all cores). The result is the same."`
	Copies     string   `placeholder:"N" help:"Copies of the scene to play side by side."`

	MaxSteps string        `placeholder:"N" help:"The run's length, which the schedules follow."`
	MaxTime  time.Duration `placeholder:"2h" help:"Stop after this long."`
	Target   *float64      `placeholder:"SCORE" help:"Stop once an evaluation reaches this reward or, in a contest, this share of all points won."`

	RunID          string `name:"run-id" placeholder:"ID" help:"The run's folder (default: a new one named after the scene)."`
	ResultsDir     string `placeholder:"DIR" help:"Where runs are kept (default: results)."`
	InitializeFrom string `placeholder:"PLAYER" help:"Start from this model's weights."`
	Resume         bool   `help:"Go on with the run that the command describes, by default the scene's latest."`
	Force          bool   `help:"Move a run of this id aside and start again."`
}

func (c *trainCommand) Run(a *app) error {
	request, err := c.request(a)
	if err != nil {
		return err
	}
	display := newProgress(a.Stderr)
	request.OnNotice, request.OnProgress = display.notice, display.update
	ctx, stop := a.UntilSignal()
	defer stop()
	outcome, err := run.Train(ctx, request)
	display.finish()
	if err != nil {
		return err
	}
	return a.print(outcome, func(w io.Writer) { c.describe(w, request.Scene, outcome) })
}

func (c *trainCommand) request(a *app) (r run.Request, err error) {
	r = run.Request{
		Scenes: a.scenes, Seed: c.Seed, Threads: int(c.Threads), MaxTime: c.MaxTime, Target: c.Target,
		RunID: c.RunID, ResultsDir: c.ResultsDir, InitializeFrom: c.InitializeFrom, Resume: c.Resume, Force: c.Force,
	}
	if c.MaxTime < 0 || c.Target != nil && math.IsNaN(*c.Target) {
		return r, fault.Inputf("--max-time must not be negative, and --target must be a number")
	}
	a.python.Hosts = int(c.Threads)
	r.Scene, err = a.finder().Scene(c.Scene, c.Level...)
	if err != nil {
		return r, err
	}
	r.Sources = config.Sources{Sets: c.Set, Pairs: c.Behavior}
	for _, flag := range [][2]string{{"max_steps", c.MaxSteps}, {"run.copies", c.Copies}, {"run.opponent", c.Opponent}, {"run.team", c.Team}} {
		if flag[1] != "" {
			r.Sources.Sets = append(r.Sources.Sets, flag[0]+"="+flag[1])
		}
	}
	if c.MaxSteps != "" { // a length that is asked for is trained to its end
		r.Sources.Sets = append([]string{"run.patience=0"}, r.Sources.Sets...)
	}
	r.Sources.Config, err = c.configFile(r.Scene)
	if err != nil {
		return r, fault.Input(err)
	}
	r.Sources.Curricula, err = readCurricula(c.Curriculum)
	return r, err
}

func (c *trainCommand) configFile(scene *scenes.Definition) (config.File, error) {
	preset, method := strings.ToLower(c.Preset), strings.ToLower(c.Method)
	switch {
	case preset == "" && method == "":
		return readFile(c.Config)
	case c.Config != "":
		return config.File{}, errors.New("give a config file or a preset, not both")
	case preset == trainer.AutoPreset:
		return trainer.Auto(method)
	case preset != "" && method != "":
		return config.File{}, errors.New("a preset has its own method; give only one, or --preset auto with --method")
	}
	return trainer.Preset(scene, cmp.Or(preset, method))
}

func (c *trainCommand) describe(w io.Writer, definition *scenes.Definition, o *run.Outcome) {
	scene := quote(definition.Name)
	how := map[string]string{run.Finished: "Finished", run.OnTarget: "Reached the target", run.OutOfTime: "Out of time", run.Interrupted: "Stopped"}
	fmt.Fprintf(w, "%s at step %s, after %.1f s (%s steps/s, %s kernels).\n", how[o.Stopped], count(float64(o.Steps)), o.Seconds, count(o.StepsPerS), o.Kernel)
	fmt.Fprintf(w, "Model: %s, from step %s.\n", o.Model, count(float64(o.ModelSteps)))
	if o.Evaluation != nil {
		fmt.Fprint(w, o.Evaluation)
	}
	if o.Stopped != run.Finished {
		results, id := filepath.Split(o.Dir)
		resume := fmt.Sprintf("%s %s --resume --run-id %s", program("train"), scene, quote(id))
		results = filepath.Clean(results)
		if results != rundir.DefaultResults {
			resume += " --results-dir " + quote(results)
		}
		fmt.Fprintf(w, "\nTo train on:\n  %s\n", resume)
	}
	switch {
	case definition.Connect != nil:
		fmt.Fprintf(w, "\nTo watch it:\n  %s eval %s %s --render\n", program("train"), scene, quote(o.Dir))
	case o.Rival != "":
		fmt.Fprintf(w, "\nTo play against it:\n  %s %s keyboard %s\n", program("play"), scene, quote(o.Dir))
	case o.Evaluation != nil:
		fmt.Fprintf(w, "\nTo watch it:\n  %s %s %s\n", program("play"), scene, quote(o.Dir))
	}
	for _, finding := range o.Diagnosis {
		fmt.Fprintf(w, "\n%s\n", finding)
	}
}

// program spells a command the way that this one was started.
func program(name string) string {
	self, _ := os.Executable()
	if strings.Contains(self, "go-build") {
		return "go run ./cmd/" + name
	}
	return name
}

// quote makes a path one word of a shell command.
func quote(path string) string { return suggest.ShellWord(filepath.ToSlash(path)) }
