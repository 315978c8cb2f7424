package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
)

type peersCommand struct {
	racing
	Rows    []string `arg:"" optional:"" help:"The rows to measure (default: all)."`
	RLtools string   `name:"rltools" placeholder:"PROGRAM" help:"A build of RLtools' PPO; see docs/results/benchmarks.md."`

	last trained // our latest run
}

func (c *peersCommand) Run(l *lab) error {
	chosen, err := choose("row", c.races(l), c.Rows, func(r race) string { return r.name })
	if err != nil {
		return err
	}
	header("Work", "With", "Unit", "Gymkhana", "Peer", "Its figure", "Times as fast", "Our peak MB")
	for _, r := range chosen {
		if err := r.run(c.Rounds, &c.last); err != nil {
			return err
		}
	}
	return nil
}

func (c *peersCommand) races(l *lab) []race {
	const cartpole = "cartpole bench/peers/reference-ppo.yaml"
	const selfPlay = "flag bench/peers/reference-selfplay.yaml"
	onKernels := func(args string) []entrant {
		all := only(c.rate(l, args))
		for _, family := range c.Kernels {
			all = append(all, entrant{name: family, run: c.rate(l.onKernel(family), args)})
		}
		return all
	}
	var methods []entrant
	for _, method := range []string{"ppo", "cem", "reinforce", "a2c", "dqn", "rainbow"} {
		methods = append(methods, entrant{name: method, run: c.timeToTarget(l, "cartpole --target 475 --method "+method)})
	}
	jaxWith := func(flags ...string) timing {
		return func(int) (float64, error) {
			return rateOf(c.python("jax_ppo.py", append([]string{"--obs", strconv.Itoa(c.last.ObservationSize)}, flags...)...))
		}
	}
	jax := jaxWith()
	rltools := func(int) (float64, error) {
		if c.RLtools == "" {
			return 0, errors.New("there is no --rltools")
		}
		return rateOf(peer(c.RLtools))
	}
	torchDQN := func(int) (float64, error) { return rateOf(c.python("peers.py", "torch-dqn")) }
	sb3Solve := func(round int) (float64, error) {
		var f figures
		err := decode(c.python("peers.py", "sb3-solve", "--seed", strconv.Itoa(round)), &f)
		return f.Seconds, err
	}
	game := func(name, steps string) race {
		return race{
			name: name, peer: "Chipmunk2D", unit: "steps/s",
			ours:   only(func(int) (float64, error) { return physicsRate("Game/^"+name+"$", steps) }),
			theirs: func(int) (float64, error) { return l.chipmunk("chipmunk_games", name) },
		}
	}
	pile := func(count, kind string) race {
		return race{
			name: "pile-" + count + "-" + kind, peer: "Chipmunk2D", unit: "steps/s",
			ours:   only(func(int) (float64, error) { return physicsRate("Pile/"+kind+"/^"+count+"$", "1x") }),
			theirs: func(int) (float64, error) { return l.chipmunk("chipmunk_pile", count, kind) },
		}
	}
	threads := func(l *lab, n string) timing { return c.rate(l, selfPlay+" --max-steps 1e6 --threads "+n) }
	return []race{
		{name: "cartpole-ppo", peer: "JAX", unit: "steps/s", ours: onKernels(cartpole), theirs: jax},
		{name: "cartpole-relu", peer: "RLtools", unit: "steps/s", ours: onKernels(cartpole + " --set network_settings.activation=relu"), theirs: rltools},
		{name: "flag-selfplay", peer: "JAX", unit: "steps/s", ours: onKernels(selfPlay), theirs: jax},
		{name: "cartpole-bfloat16", peer: "JAX in bfloat16", unit: "steps/s", ours: only(c.rate(l, cartpole)), theirs: jaxWith("--bfloat16")},
		{name: "flag-bfloat16", peer: "JAX in bfloat16", unit: "steps/s", ours: only(c.rate(l, selfPlay)), theirs: jaxWith("--bfloat16")},
		{name: "pixel-dqn", peer: "PyTorch", unit: "steps/s", ours: onKernels("pong-pixels bench/peers/reference-dqn.yaml"), theirs: torchDQN},
		{name: "cartpole-solve", peer: "Stable-Baselines3", unit: "s", ours: methods, theirs: sb3Solve},
		{
			name: "arena", peer: "Chipmunk2D", unit: "decisions/s",
			ours:   only(func(int) (float64, error) { return rateOf(l.command("bench", "flag", "--threads", "1")) }),
			theirs: func(int) (float64, error) { return l.chipmunk("chipmunk_arena") },
		},
		pile("1000", "circles"),
		pile("10000", "circles"),
		game("tiles-1", "400000x"),
		game("tiles-50", "20000x"),
		game("walker", "400000x"),
		{
			name: "threads", peer: "our one thread", unit: "steps/s",
			ours: []entrant{
				{name: "2 threads", run: threads(l, "2")},
				{name: "8 threads", run: threads(l.with("GOMAXPROCS=8"), "8")}, // or train would take no more than there are cores
				{name: "2, and a busy process", run: whileBusy(threads(l, "2"))},
			},
			theirs: threads(l, "1"),
		},
	}
}

// only returns the entrants of a race that we run in one way.
func only(run timing) []entrant { return []entrant{{run: run}} }

func (c *peersCommand) rate(l *lab, args string) timing {
	return func(round int) (_ float64, err error) {
		c.last, err = l.train("race", append(strings.Fields(args), "--seed", strconv.Itoa(round))...)
		return c.last.StepsPerS, err
	}
}

func (c *peersCommand) timeToTarget(l *lab, args string) timing {
	return func(round int) (float64, error) {
		_, err := c.rate(l, args)(round)
		if err == nil && c.last.Stopped != "target" {
			err = fmt.Errorf("seed %d of train %s did not reach its target", round, args)
		}
		return c.last.Seconds, err
	}
}

// whileBusy has this process keep one core busy during a timing.
func whileBusy(measure timing) timing {
	return func(round int) (float64, error) {
		var done atomic.Bool
		defer done.Store(true)
		go func() {
			for spins := 0; !done.Load(); {
				spins++
			}
		}()
		return measure(round)
	}
}

// figures is what a peer or a benchmark prints.
type figures struct {
	StepsPerS     float64 `json:"steps_per_s"`
	DecisionsPerS float64 `json:"decisions_per_s"`
	Seconds       float64 `json:"seconds"`
}

func rateOf(cmd *exec.Cmd) (float64, error) {
	var f figures
	err := decode(cmd, &f)
	return max(f.StepsPerS, f.DecisionsPerS), err
}

func (l *lab) chipmunk(program string, args ...string) (float64, error) {
	binary := filepath.Join(l.dir, program)
	if _, err := output(exec.Command("gcc", "-O2", "-o", binary, peerFile(program+".c"), "-lchipmunk", "-lm")); err != nil {
		return 0, err
	}
	return rateOf(exec.Command(binary, args...))
}

var stepsPerSecond = regexp.MustCompile(`([\d.]+) steps/s`)

// physicsRate runs one case of a benchmark of the physics package.
func physicsRate(name, times string) (float64, error) {
	out, err := output(exec.Command("go", "test", "./physics", "-run", "^$", "-bench", name, "-benchtime", times))
	if match := stepsPerSecond.FindSubmatch(out); match != nil {
		return strconv.ParseFloat(string(match[1]), 64)
	}
	return 0, fmt.Errorf("the benchmark %s gave no rate: %w", name, err)
}
