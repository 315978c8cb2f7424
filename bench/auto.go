package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// autoCommand measures the preset auto. Its seeds start above those that auto was tuned on.
type autoCommand struct {
	Gym    autoGymCommand    `cmd:"" help:"On Gymnasium's tasks. Needs Python."`
	Scenes autoScenesCommand `cmd:"" help:"On our scenes, against their tuned presets."`
	Solo   autoSoloCommand   `cmd:"" help:"On flag-solo, with many seeds."`
}

const firstUnseenSeed = 101

// gymTask is an environment with a budget of steps.
type gymTask struct {
	name   string
	steps  int
	target float64
}

var gymTasks = []gymTask{
	{"CartPole-v1", 25_000, 475},
	{"Acrobot-v1", 50_000, -85},
	{"MountainCar-v0", 100_000, -115},
	{"MountainCarContinuous-v0", 50_000, 90},
	{"Pendulum-v1", 10_000, -175},
	{"LunarLander-v3", 250_000, 242},
	{"BipedalWalker-v3", 250_000, 280},
	{"Hopper-v4", 250_000, 2400},
	{"Walker2d-v4", 500_000, 3800},
	{"HalfCheetah-v4", 500_000, 9000},
}

type autoGymCommand struct {
	Tasks []string `arg:"" optional:"" help:"Gymnasium's ids (default: all ten)."`
	Seeds uint     `default:"3"`
	Stop  *float64 `placeholder:"SCORE" help:"Save time by ending a run once an evaluation reaches this."`
}

func (c *autoGymCommand) Run(l *lab) error {
	chosen, err := choose("task", gymTasks, c.Tasks, func(t gymTask) string { return t.name })
	if err != nil {
		return err
	}
	var stop []string
	if c.Stop != nil {
		stop = []string{fmt.Sprint("--target=", *c.Stop)}
	}
	header("Task", "Steps", "Target", "Median", "By seed", "CPU seconds a run")
	for _, task := range chosen {
		var scores, steps, cpu []float64
		for i := range max(c.Seeds, 1) {
			t, err := l.trainAuto("gym:"+task.name, int64(task.steps), i, stop...)
			if err != nil {
				return err
			}
			result, err := l.eval("gym:"+task.name, t.Model, "--episodes", "100")
			if err != nil {
				return err
			}
			scores = append(scores, result.MeanReward)
			steps = append(steps, float64(t.Steps))
			cpu = append(cpu, t.cpu.Seconds())
		}
		row(task.name, thousands(median(steps)), task.target, numbers(median(scores)), numbers(scores...), numbers(median(cpu)))
	}
	return nil
}

// trainAuto makes a run of auto on the i-th unseen seed.
func (l *lab) trainAuto(scene string, steps int64, i uint, more ...string) (trained, error) {
	seed := fmt.Sprint(firstUnseenSeed + i)
	id := strings.TrimPrefix(scene, "gym:") + "-auto-" + seed
	return l.train(id, append([]string{scene, "--preset", "auto", "--max-steps", fmt.Sprint(steps), "--seed", seed}, more...)...)
}

func numbers(values ...float64) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, strconv.FormatFloat(v, 'g', 4, 64))
	}
	return strings.Join(texts, "; ")
}

var (
	builtInScenes = []string{
		"cartpole", "cartpole-rigid", "frozenlake", "frozenlake-8x8", "flag-solo", "flag", "flag-void",
		"flag-walls", "flag-button", "kaz", "kaz-rays", "pong", "pong-versus",
	}
	exampleScenes = []string{"racer", "football", "fourinarow"}
)

type autoScenesCommand struct {
	Scenes   []string `arg:"" optional:"" help:"Built-in and example scenes (default: all but pong-pixels)."`
	Seeds    uint     `default:"3"`
	Episodes int      `default:"100"`
}

// Run gives auto as many steps as the scene's default preset takes. All are scored on the plain rules, and in a contest against the scene's rival.
func (c *autoScenesCommand) Run(l *lab) error {
	chosen, err := choose("scene", slices.Concat(builtInScenes, exampleScenes), c.Scenes, func(name string) string { return name })
	if err != nil {
		return err
	}
	examples, err := l.ofExamples()
	if err != nil {
		return err
	}
	header("Scene", "Steps", "Random", "Preset", "Auto", "Share of the way", "CPU seconds: preset", "Auto")
	for _, scene := range chosen {
		lab := l
		if slices.Contains(exampleScenes, scene) {
			lab = examples
		}
		if err := c.compare(lab, scene); err != nil {
			return err
		}
	}
	return nil
}

func (c *autoScenesCommand) compare(l *lab, scene string) error {
	var scores [3][]float64 // of random, the preset and auto
	var cpu [2][]float64
	var steps int64
	for i := range max(c.Seeds, 1) {
		seed := fmt.Sprint(firstUnseenSeed + i)
		tuned, err := l.train(scene+"-"+seed, scene, "--seed", seed)
		if err != nil {
			return err
		}
		steps = tuned.Steps
		untuned, err := l.trainAuto(scene, steps, i)
		if err != nil {
			return err
		}
		for k, player := range []string{"random", tuned.Model, untuned.Model} {
			args := []string{scene, player, "--episodes", strconv.Itoa(c.Episodes)}
			if untuned.Rival != "" {
				args = append(args, untuned.Rival)
			}
			result, err := l.eval(args...)
			if err != nil {
				return err
			}
			scores[k] = append(scores[k], result.Score())
		}
		cpu[0] = append(cpu[0], tuned.cpu.Seconds())
		cpu[1] = append(cpu[1], untuned.cpu.Seconds())
	}
	random, tuned, untuned := median(scores[0]), median(scores[1]), median(scores[2])
	share := fmt.Sprintf("%.0f%%", 100*(untuned-random)/(tuned-random))
	row(scene, thousands(float64(steps)), numbers(random), numbers(tuned), numbers(untuned), share, numbers(median(cpu[0])), numbers(median(cpu[1])))
	return nil
}

type autoSoloCommand struct {
	Seeds uint `default:"300"`
}

func (c *autoSoloCommand) Run(l *lab) error {
	var scores []float64
	learnt := 0
	for i := range max(c.Seeds, 1) {
		t, err := l.trainAuto("flag-solo", 200_000, i, "--target=0.95", "--set=run.evaluation.interval=25000") // to go on would only take time
		if err != nil {
			return err
		}
		scores = append(scores, t.MeanReward)
		if t.MeanReward >= solved {
			learnt++
		}
	}
	header("Seeds", "At 0.9 or more", "Lowest", "Median")
	row(len(scores), learnt, numbers(slices.Min(scores)), numbers(median(scores)))
	return nil
}
