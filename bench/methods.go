package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/report"
)

// comparison is one table of the algorithm study: some variants of a run, each as its name and the arguments that it adds.
type comparison struct {
	name, base string
	// A run has learnt when its curve of tag reaches a threshold.
	tag        string
	thresholds []float64
	// episodes is how many each run's model is scored on at the end.
	episodes int
	variants [][2]string
	// tournament has the last models of the first seed play each other.
	tournament bool
}

func presets(names ...string) (variants [][2]string) {
	for _, name := range names {
		variants = append(variants, [2]string{name, "--method " + name})
	}
	return variants
}

// dqnWith returns the arguments for the preset dqn with other hyperparameters.
func dqnWith(settings ...string) string {
	return "--method dqn --set hyperparameters." + strings.Join(settings, " --set hyperparameters.")
}

// equalPong gives every method the same steps and the plain rules, and keeps its last model.
const equalPong = " --set max_steps=3e6 --set max_rally=0 --set miss_penalty=0 --set gap_penalty=0" +
	" --set summary_freq=2e4 --set run.evaluation.interval=1e9 --set run.evaluation.episodes=1"

var (
	tabular = presets("monte_carlo", "q_learning", "double_q", "sarsa")

	comparisons = []comparison{
		{"firm", "frozenlake --set slippery=false", trainer.ScoreTag, []float64{1}, 1, tabular, false},
		{"slippery", "frozenlake", trainer.ScoreTag, []float64{0.7}, 20_000, tabular, false},
		{"8x8", "frozenlake-8x8", trainer.ScoreTag, []float64{0.85}, 20_000, tabular, false},
		{"cartpole", "cartpole", trainer.ScoreTag, []float64{475}, 200, presets("cem", "reinforce", "a2c", "dqn", "rainbow", "sac", "ppo"), false},
		{"pong", "pong" + equalPong,
			trainer.LatestRewardTag, []float64{10, 19}, 10, slices.Concat([][2]string{
				{"DQN, replay 1,000, batch 32", dqnWith("buffer_size=1000")},
				{"DQN, replay 10,000, batch 32", dqnWith("buffer_size=10000")},
				{"DQN, replay 10,000, batch 64", dqnWith("buffer_size=10000", "batch_size=64")},
				{"DQN, replay 10,000, batch 128", dqnWith("buffer_size=10000", "batch_size=128")},
				{"DQN, replay 100,000, batch 32", "--method dqn"},
				{"DQN, replay 100,000, batch 64", dqnWith("batch_size=64")},
				{"DQN, replay 100,000, batch 128", dqnWith("batch_size=128")},
				{"2-step", dqnWith("n_step=2")},
				{"double", dqnWith("double=true")},
				{"noisy", dqnWith("noisy=true", "exploration_initial_eps=0", "exploration_final_eps=0")},
				{"prioritised", dqnWith("prioritized=true", "priority_alpha=0.9")},
				{"dueling", dqnWith("dueling=true")},
			}, presets("rainbow", "a2c", "reinforce", "ppo")), false},
		{"versus", "pong-versus" + equalPong,
			trainer.ScoreTag, nil, 10, presets("dqn", "rainbow", "a2c", "reinforce", "ppo"), true},
		{"kaz", "kaz", trainer.ScoreTag, nil, 200, presets("rainbow", "a2c"), false},
	}
)

type methodsCommand struct {
	Tables []string `arg:"" optional:"" help:"Of firm, slippery, 8x8, cartpole, pong, versus and kaz (default: all)."`
	Seeds  int      `default:"5"`
}

func (c *methodsCommand) Run(l *lab) error {
	chosen, err := choose("table", comparisons, c.Tables, func(c comparison) string { return c.name })
	if err != nil {
		return err
	}
	if c.Seeds < 1 {
		return fmt.Errorf("--seeds must be at least 1, not %d", c.Seeds)
	}
	for _, table := range chosen {
		if err := table.run(l, c.Seeds); err != nil {
			return err
		}
	}
	return nil
}

// run prints the table, and writes its learning curves as a page.
func (c comparison) run(l *lab, seeds int) error {
	titles := []any{c.name}
	for _, threshold := range c.thresholds {
		titles = append(titles, fmt.Sprint("Reached ", threshold), "Thousand steps", "CPU seconds")
	}
	header(append(titles, "Thousand steps a CPU second", "Last 100 in training", "Evaluation", "Its lowest")...)
	var dirs, players []string
	for _, variant := range c.variants {
		results := tally{reached: make([]cost, len(c.thresholds))}
		name := strings.NewReplacer(", ", "-", ",", "", " ", "-").Replace(strings.ToLower(c.name + "-" + variant[0]))
		runs, err := l.sweep(name, strings.Fields(c.base+" "+variant[1]), seeds)
		if err != nil {
			return err
		}
		for _, t := range runs {
			if err := results.add(l, c, t); err != nil {
				return err
			}
			dirs = append(dirs, t.Dir)
		}
		players = append(players, runs[0].LastModel)
		cells := []any{variant[0]}
		for _, r := range results.reached {
			cells = append(cells, fmt.Sprintf("%d of %d", len(r.steps), seeds), interval(r.steps), interval(r.seconds))
		}
		speed := float64(runs[0].Steps) / 1000 / runs[0].cpu.Seconds() // a study gives its runs equal shares of its time
		row(append(cells, interval([]float64{speed}), interval(results.training), interval(results.scores), fmt.Sprintf("%.3g", slices.Min(results.scores)))...)
	}
	var page bytes.Buffer
	if err := report.Write(&page, dirs); err != nil {
		return err
	}
	path := filepath.Join(l.dir, c.name+".html")
	fmt.Fprintln(os.Stderr, "the plots are in", path)
	if err := os.WriteFile(path, page.Bytes(), 0o666); err != nil || !c.tournament {
		return err
	}
	return c.playOff(l, players)
}

// tally holds a variant's figures, by seed.
type tally struct {
	reached          []cost // by threshold
	training, scores []float64
}

// cost is what each run that reached a threshold took to get there.
type cost struct{ steps, seconds []float64 }

func (r *tally) add(l *lab, c comparison, t trained) error {
	points, err := report.Metric(t.Dir, c.tag)
	if err != nil {
		return err
	}
	latest, err := report.Metric(t.Dir, trainer.LatestRewardTag)
	if err != nil {
		return err
	}
	result, err := l.eval(strings.Fields(c.base)[0], t.Model, "--episodes", fmt.Sprint(c.episodes))
	if err != nil {
		return err
	}
	for i, threshold := range c.thresholds {
		// The curve counts the steps of one behaviour, and the run those of all.
		if share, to := firstAt(points, threshold)/float64(points[len(points)-1].Step), &r.reached[i]; share <= 1 {
			to.steps, to.seconds = append(to.steps, share*float64(t.Steps)/1000), append(to.seconds, share*t.cpu.Seconds())
		}
	}
	r.training, r.scores = append(r.training, latest[len(latest)-1].Value), append(r.scores, result.Score())
	return nil
}

// interval writes a mean with its 95% confidence interval, by Student's t.
func interval(values []float64) string {
	if len(values) == 0 {
		return ""
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	decimals := min(max(2-int(math.Floor(math.Log10(math.Abs(mean)+1e-9))), 0), 3)
	if len(values) == 1 {
		return fmt.Sprintf("%.*f", decimals, mean)
	}
	n := float64(len(values))
	return fmt.Sprintf("%.*f ± %.[1]*[3]f", decimals, mean, distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)*deviation/math.Sqrt(n))
}

// playOff prints the ratings from a round robin of the variants' models.
func (c comparison) playOff(l *lab, models []string) error {
	args := append([]string{"tournament", strings.Fields(c.base)[0], "--episodes", "40", "-o", filepath.Join(l.dir, c.name+".png")}, models...)
	var t evaluate.Tournament
	if err := decode(l.command(args...), &t); err != nil {
		return err
	}
	header("Method", "Rating", "95% interval", "Won-lost-drawn")
	for _, s := range t.Standings {
		row(c.variants[slices.Index(models, s.Player)][0], math.Round(s.Rating), fmt.Sprintf("%.0f to %.0f", s.Interval[0], s.Interval[1]),
			fmt.Sprintf("%d-%d-%d", s.Wins, s.Losses, s.Draws))
	}
	return nil
}
