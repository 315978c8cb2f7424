package main

import (
	"os"
	"path/filepath"
	"strconv"
)

type bridgeCommand struct {
	racing
	Rows  []string `arg:"" optional:"" help:"The rows to measure (default: all)."`
	Steps int      `default:"500000" help:"The length of the PPO runs."`
}

func (c *bridgeCommand) Run(l *lab) error {
	binary, err := filepath.Abs(l.binary())
	if err != nil {
		return err
	}
	for name, value := range map[string]string{"GYMKHANA_TRAIN": binary, "GYMKHANA_PYTHON": c.Python} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	chosen, err := choose("row", c.races(l), c.Rows, func(r race) string { return r.name })
	if err != nil {
		return err
	}
	header("Work", "With", "Unit", "Gymkhana", "Peer", "Its figure", "Times as fast", "")
	for _, r := range chosen {
		if err := r.run(c.Rounds, new(trained)); err != nil {
			return err
		}
	}
	return nil
}

func (c *bridgeCommand) races(l *lab) []race {
	const lander, hopper = "LunarLander-v3", "Hopper-v5"
	const realKAZ = "pettingzoo.butterfly.knights_archers_zombies_v11"
	stepping := func(way, name string) timing {
		return func(int) (float64, error) { return rateOf(c.python("stepping.py", way, name)) }
	}
	bench := func(scene string) timing {
		return func(int) (float64, error) { return rateOf(l.command("bench", scene, "--time", "3s")) }
	}
	steps := strconv.Itoa(c.Steps)
	ours := func(round int) (float64, error) {
		t, err := l.train("lander", "gym:"+lander, peerFile("sb3-defaults.yaml"), "--max-steps", steps, "--seed", strconv.Itoa(round))
		return t.Seconds, err
	}
	theirs := func(round int) (float64, error) {
		var f figures
		err := decode(c.python("sb3_defaults.py", lander, steps, "--seed", strconv.Itoa(round)), &f)
		return f.Seconds, err
	}
	return []race{
		{name: "lander-loop", peer: "one Python loop", unit: "steps/s", ours: only(bench("gym:" + lander)), theirs: stepping("loop", lander)},
		{name: "lander-async", peer: "AsyncVectorEnv", unit: "steps/s", ours: only(bench("gym:" + lander)), theirs: stepping("async", lander)},
		{name: "hopper-loop", peer: "one Python loop", unit: "steps/s", ours: only(bench("gym:" + hopper)), theirs: stepping("loop", hopper)},
		{name: "hopper-async", peer: "AsyncVectorEnv", unit: "steps/s", ours: only(bench("gym:" + hopper)), theirs: stepping("async", hopper)},
		{name: "lander-ppo", peer: "Stable-Baselines3", unit: "s", ours: only(ours), theirs: theirs},
		{name: "make-vec", peer: "train bench flag", unit: "steps/s", ours: only(stepping("make_vec", "flag")), theirs: bench("flag")},
		{name: "parallel-env", peer: "the real KAZ", unit: "steps/s", ours: only(stepping("parallel_env", "kaz")), theirs: stepping("pettingzoo", realKAZ)},
	}
}
