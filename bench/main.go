// Command bench measures Gymkhana through its command line. Run it from the root
// of the repository; docs/results/benchmarks.md has the results.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/run"
)

type commands struct {
	Dir     string `placeholder:"DIR" help:"Where to keep the runs (default: a new folder in results)."`
	Threads int    `help:"Threads for each run (default: all cores)."`

	Peers     peersCommand     `cmd:"" default:"withargs" help:"Time our trainer and the peers in turn."`
	Release   releaseCommand   `cmd:"" help:"Time the presets to a good policy, and those of an earlier build in turn."`
	Sizes     sizesCommand     `cmd:"" help:"Time updates of many sizes, ours and the peers' in turn."`
	Bridge    bridgeCommand    `cmd:"" help:"Time the bridge to Python, in both directions, and the peers in turn."`
	Precision precisionCommand `cmd:"" help:"Compare the learning curves of two kernel families."`
	Auto      autoCommand      `cmd:"" help:"Measure the preset auto."`
	Ladder    ladderCommand    `cmd:"" help:"Retrain the flag study's ladder."`
	Ablations ablationsCommand `cmd:"" help:"Repeat the flag study's ablations."`
	Methods   methodsCommand   `cmd:"" help:"Repeat the algorithm study's comparison of methods."`
	Models    modelsCommand    `cmd:"" help:"Remake the shipped models."`
	Cluster   clusterCommand   `cmd:"" help:"Time studies on Temporal against train sweep. Needs temporal in the PATH."`
	Cores     coresCommand     `cmd:"" help:"Predict how a run scales to more cores than this machine has."`
	Soak      soakCommand      `cmd:"" help:"Watch the speed and memory of a long self-play run."`
}

// lab runs the train command, built from the source, with one folder for its results.
type lab struct {
	dir     string
	threads int
	other   string   // a train program to run in its place
	env     []string // added to that of each command
}

// with returns a lab whose commands get one more environment variable.
func (l lab) with(variable string) *lab {
	l.env = append(slices.Clone(l.env), variable)
	return &l
}

func (l *lab) onKernel(family string) *lab { return l.with("GYMKHANA_KERNEL=" + family) }

func (l *lab) program(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Env = append(os.Environ(), l.env...)
	return cmd
}

func main() {
	var line commands
	command := kong.Parse(&line, kong.Name("bench"))
	newDir := filepath.Join("results", "bench-"+time.Now().Format("20060102-150405"))
	l := &lab{dir: cmp.Or(line.Dir, newDir), threads: line.Threads}
	command.FatalIfErrorf(l.build("./cmd/train"))
	command.FatalIfErrorf(command.Run(l))
}

func (l *lab) binary() string { return cmp.Or(l.other, filepath.Join(l.dir, "train.exe")) }

func (l *lab) build(source string) error {
	_, err := output(exec.Command("go", "build", "-o", l.binary(), source))
	return err
}

// ofExamples returns a lab whose train command knows the example games.
func (l lab) ofExamples() (*lab, error) {
	l.dir = filepath.Join(l.dir, "examples")
	return &l, l.build("./examples/cmd/train")
}

// output runs a command and returns what it printed.
func output(cmd *exec.Cmd) ([]byte, error) {
	var notices bytes.Buffer
	cmd.Stderr = &notices
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, notices.String())
	}
	return out, nil
}

// decode runs a command whose last line is JSON.
func decode(cmd *exec.Cmd, result any) error {
	out, err := output(cmd)
	if err != nil {
		return err
	}
	out = bytes.TrimSpace(out)
	return json.Unmarshal(out[bytes.LastIndexByte(out, '\n')+1:], result)
}

// command returns a call of train. A --threads among args wins.
func (l *lab) command(args ...string) *exec.Cmd {
	if !slices.Contains(args, "--threads") {
		args = append(slices.Clone(args), "--threads", strconv.Itoa(l.threads))
	}
	return l.program(l.binary(), append(args, "--json")...)
}

// trained is a finished run, with what it cost.
type trained struct {
	run.Outcome
	cpu       time.Duration
	peakBytes int64
}

// train makes a run with the given id. An earlier one of that id is moved aside.
func (l *lab) train(id string, args ...string) (t trained, err error) {
	fmt.Fprintln(os.Stderr, "train", strings.Join(args, " "))
	cmd := l.command(append(slices.Clone(args), "--results-dir", l.dir, "--run-id", id, "--force")...)
	if err := decode(cmd, &t.Outcome); err != nil {
		return t, err
	}
	t.cpu = cpuTime(cmd)
	t.peakBytes = peakMemory(cmd.ProcessState)
	return t, nil
}

func cpuTime(cmd *exec.Cmd) time.Duration {
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// eval scores players on 1,000 episodes that no run has seen.
func (l *lab) eval(args ...string) (r evaluate.Result, err error) {
	err = decode(l.command(append([]string{"eval"}, args...)...), &r)
	return r, err
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// row prints one line of a Markdown table, so that results can go into the docs as they are.
func row(cells ...any) {
	for _, cell := range cells {
		fmt.Print("| ", cell, " ")
	}
	fmt.Println("|")
}

func header(cells ...any) {
	fmt.Println()
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}
