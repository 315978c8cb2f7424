package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/stats"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/report"
)

// variant is a run with some more arguments.
type variant struct{ name, args string }

// comparison is one table of the algorithm study: some variants of a run.
type comparison struct {
	name, base string
	// A run has learnt when its curve of tag reaches a threshold.
	tag        string
	thresholds []float64
	// episodes is how many each run's model is scored on at the end.
	episodes int
	variants []variant
	// tournament has the last models of the first seed play each other.
	tournament bool
}

func presets(names ...string) (variants []variant) {
	for _, name := range names {
		variants = append(variants, variant{name: name, args: "--method " + name})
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

	dqnVariants = []variant{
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
	}

	comparisons = []comparison{
		{name: "firm", base: "frozenlake --set slippery=false", tag: trainer.ScoreTag, thresholds: []float64{1}, episodes: 1, variants: tabular},
		{name: "slippery", base: "frozenlake", tag: trainer.ScoreTag, thresholds: []float64{0.7}, episodes: 20_000, variants: tabular},
		{name: "8x8", base: "frozenlake-8x8", tag: trainer.ScoreTag, thresholds: []float64{0.85}, episodes: 20_000, variants: tabular},
		{
			name: "cartpole", base: "cartpole", tag: trainer.ScoreTag, thresholds: []float64{475}, episodes: 200,
			variants: presets("cem", "reinforce", "a2c", "dqn", "rainbow", "sac", "ppo"),
		},
		{
			name: "pong", base: "pong" + equalPong, tag: trainer.LatestRewardTag, thresholds: []float64{10, 19}, episodes: 10,
			variants: slices.Concat(dqnVariants, presets("rainbow", "a2c", "reinforce", "ppo")),
		},
		{
			name: "versus", base: "pong-versus" + equalPong, tag: trainer.ScoreTag, episodes: 10, tournament: true,
			variants: presets("dqn", "rainbow", "a2c", "reinforce", "ppo"),
		},
		{name: "kaz", base: "kaz", tag: trainer.ScoreTag, episodes: 200, variants: presets("rainbow", "a2c")},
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
		name := strings.NewReplacer(", ", "-", ",", "", " ", "-").Replace(strings.ToLower(c.name + "-" + variant.name))
		runs, err := l.sweep(name, strings.Fields(c.base+" "+variant.args), seeds)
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
		cells := []any{variant.name}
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
	if err := os.WriteFile(path, page.Bytes(), 0o666); err != nil {
		return err
	}
	if c.tournament {
		return c.playOff(l, players)
	}
	return nil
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
		share := firstAt(points, threshold) / float64(points[len(points)-1].Step)
		if share <= 1 {
			reached := &r.reached[i]
			reached.steps = append(reached.steps, share*float64(t.Steps)/1000)
			reached.seconds = append(reached.seconds, share*t.cpu.Seconds())
		}
	}
	r.training = append(r.training, latest[len(latest)-1].Value)
	r.scores = append(r.scores, result.Score())
	return nil
}

// interval writes a mean with its 95% confidence interval, by Student's t.
func interval(values []float64) string {
	if len(values) == 0 {
		return ""
	}
	mean, margin := stats.Student(values)
	decimals := min(max(2-int(math.Floor(math.Log10(math.Abs(mean)+1e-9))), 0), 3)
	if len(values) == 1 {
		return fmt.Sprintf("%.*f", decimals, mean)
	}
	return fmt.Sprintf("%.*f ± %.*f", decimals, mean, decimals, margin)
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
		row(c.variants[slices.Index(models, s.Player)].name, math.Round(s.Rating), fmt.Sprintf("%.0f to %.0f", s.Interval[0], s.Interval[1]),
			fmt.Sprintf("%d-%d-%d", s.Wins, s.Losses, s.Draws))
	}
	return nil
}
