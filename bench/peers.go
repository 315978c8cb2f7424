package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type peersCommand struct {
	Rows   []string `arg:"" optional:"" help:"The rows to measure (default: all)."`
	Rounds int      `default:"5" help:"How often to alternate with each peer."`
	Python string   `env:"GYMKHANA_PYTHON" default:"python3" help:"A Python with the peers' packages; see docs/benchmarks.md."`
}

// race is one row: the same work, ours and a peer's. Each side gets the round, from 1, as its seed.
type race struct {
	name, peer, unit string
	ours, theirs     func(round int) (float64, error)
}

// figures is what a peer or a benchmark prints.
type figures struct {
	StepsPerS     float64 `json:"steps_per_s"`
	DecisionsPerS float64 `json:"decisions_per_s"`
	Seconds       float64 `json:"seconds"`
}

func (f figures) rate() float64 { return max(f.StepsPerS, f.DecisionsPerS) }

func (c *peersCommand) python(script string, args ...string) (f figures, err error) {
	cmd := exec.Command(c.Python, append([]string{"-B", filepath.Join("bench", "peers", script)}, args...)...)
	// These two slow a peer's OpenBLAS down where they are set.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "OPENBLAS_CORETYPE=") || strings.HasPrefix(v, "OPENBLAS_L2_SIZE=")
	})
	err = decode(cmd, &f)
	return f, err
}

func (l *lab) chipmunk(program string, args ...string) (float64, error) {
	binary := filepath.Join(l.dir, program)
	if _, err := output(exec.Command("gcc", "-O2", "-o", binary, filepath.Join("bench", "peers", program+".c"), "-lchipmunk", "-lm")); err != nil {
		return 0, err
	}
	var f figures
	err := decode(exec.Command(binary, args...), &f)
	return f.rate(), err
}

func (c *peersCommand) races(l *lab, last *trained) []race {
	train := func(round int, args string) (err error) {
		*last, err = l.train("race", append(strings.Fields(args), "--seed", strconv.Itoa(round))...)
		return err
	}
	rate := func(args string) func(int) (float64, error) {
		return func(round int) (float64, error) {
			err := train(round, args)
			return last.StepsPerS, err
		}
	}
	jax := func(int) (float64, error) {
		f, err := c.python("jax_ppo.py", "--obs", strconv.Itoa(last.ObservationSize))
		return f.rate(), err
	}
	timeTo := func(scene string, target float64) func(int) (float64, error) {
		return func(round int) (float64, error) {
			err := train(round, fmt.Sprint(scene, " --target ", target))
			if err == nil && last.Stopped != "target" {
				err = fmt.Errorf("seed %d of %s did not reach %v", round, scene, target)
			}
			return last.Seconds, err
		}
	}
	pile := func(count, kind string) race {
		return race{"pile-" + count + "-" + kind, "Chipmunk2D", "steps/s",
			func(int) (float64, error) { return pileRate(kind + "/^" + count + "$") },
			func(int) (float64, error) { return l.chipmunk("chipmunk_pile", count, kind) }}
	}
	const shortFlag = "flag bench/peers/reference-selfplay.yaml --max-steps 1e6 --threads "
	return []race{
		{"cartpole-ppo", "JAX", "steps/s", rate("cartpole bench/peers/reference-ppo.yaml"), jax},
		{"flag-selfplay", "JAX", "steps/s", rate("flag bench/peers/reference-selfplay.yaml"), jax},
		{"cartpole-solve", "Stable-Baselines3", "s", timeTo("cartpole", 475), func(round int) (float64, error) {
			f, err := c.python("peers.py", "sb3-solve", "--seed", strconv.Itoa(round))
			return f.Seconds, err
		}},
		{"flag-solve", "JAX, 2.5M steps", "s", timeTo("flag", 0.8), func(round int) (float64, error) {
			rate, err := jax(round)
			return 2.5e6 / rate, err
		}},
		{"arena", "Chipmunk2D", "decisions/s", func(int) (float64, error) {
			var f figures
			err := decode(l.command("bench", "flag", "--threads", "1"), &f)
			return f.rate(), err
		}, func(int) (float64, error) { return l.chipmunk("chipmunk_arena") }},
		pile("1000", "circles"), pile("10000", "circles"),
		{"pixel-dqn", "PyTorch", "steps/s", rate("pong-pixels bench/peers/reference-dqn.yaml"), func(int) (float64, error) {
			f, err := c.python("peers.py", "torch-dqn")
			return f.rate(), err
		}},
		{"two-threads", "our one thread", "steps/s", rate(shortFlag + "2"), rate(shortFlag + "1")},
	}
}

var stepsPerSecond = regexp.MustCompile(`([\d.]+) steps/s`)

// pileRate runs one case of the physics package's BenchmarkPile.
func pileRate(name string) (float64, error) {
	out, err := output(exec.Command("go", "test", "./physics", "-run", "^$", "-bench", "Pile/"+name, "-benchtime", "1x"))
	if match := stepsPerSecond.FindSubmatch(out); match != nil {
		return strconv.ParseFloat(string(match[1]), 64)
	}
	return 0, fmt.Errorf("BenchmarkPile gave no rate: %w", err)
}

func (c *peersCommand) Run(l *lab) error {
	var last trained
	chosen, err := choose("row", c.races(l, &last), c.Rows, func(r race) string { return r.name })
	if err != nil {
		return err
	}
	header("Work", "Unit", "Gymkhana", "Peer", "Its figure", "Times as fast", "Our peak MB")
	for _, r := range chosen {
		last = trained{}
		if err := c.measure(r, &last); err != nil {
			return err
		}
	}
	return nil
}

// measure prints a row. Without the peer, it still has our figure.
func (c *peersCommand) measure(r race, last *trained) error {
	var ours, theirs []float64
	var missing error
	for round := 1; round <= max(c.Rounds, 1); round++ {
		figure, err := r.ours(round)
		if err != nil {
			return err
		}
		if ours = append(ours, figure); missing == nil {
			figure, missing = r.theirs(round)
			theirs = append(theirs, figure)
		}
	}
	show, ratio := thousands, median(ours)/median(theirs)
	if r.unit == "s" {
		show, ratio = func(x float64) string { return fmt.Sprintf("%.2f", x) }, 1/ratio
	}
	peer, times, memory := show(median(theirs)), fmt.Sprintf("%.2f", ratio), ""
	if missing != nil {
		peer, times = "not run", ""
		fmt.Fprintf(os.Stderr, "%s did not run; docs/benchmarks.md says how to install it: %v\n", r.peer, missing)
	}
	if last.peakBytes > 0 {
		memory = fmt.Sprintf("%.0f", float64(last.peakBytes)/1e6)
	}
	row(r.name, r.unit, show(median(ours)), r.peer, peer, times, memory)
	return nil
}
