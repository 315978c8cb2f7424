package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
)

type benchCommand struct {
	Scene   string        `arg:"" optional:"" help:"The scene (default: each in turn)."`
	Threads uint16        `placeholder:"N" help:"Threads to use (default: all cores)."`
	Time    time.Duration `default:"2s" help:"How long to run each scene."`
}

type benchResult struct {
	Scene         string  `json:"scene"`
	Threads       int     `json:"threads"`
	DecisionsPerS float64 `json:"decisions_per_s"`
}

func (c *benchCommand) Run(a *app) error {
	chosen := a.scenes
	if c.Scene != "" {
		scene, err := a.findScene(c.Scene, "")
		if err != nil {
			return err
		}
		chosen = []*scenes.Definition{scene}
	}
	pool := parallel.New(int(c.Threads))
	defer pool.Close()
	var results []benchResult
	for _, scene := range chosen {
		rates, errs := make([]float64, pool.Workers()), make([]error, pool.Workers())
		pool.Run(len(rates), func(i, _ int) { rates[i], errs[i] = decisionRate(scene, uint64(i), c.Time) })
		if err := errors.Join(errs...); err != nil {
			return err
		}
		result := benchResult{Scene: scene.Name, Threads: pool.Workers()}
		for _, rate := range rates {
			result.DecisionsPerS += rate
		}
		results = append(results, result)
	}
	var all any = map[string]any{"scenes": results}
	if c.Scene != "" {
		all = results[0]
	}
	return a.print(all, func(w io.Writer) {
		for _, r := range results {
			fmt.Fprintf(w, "%-16s %12s decisions/s (threads: %d)\n", r.Scene, count(r.DecisionsPerS), r.Threads)
		}
	})
}

// decisionRate steps one world under random actions, with every agent's observation computed.
func decisionRate(scene *scenes.Definition, seed uint64, duration time.Duration) (rate float64, err error) {
	w, err := scenes.NewWorld(scene)
	if err != nil {
		return 0, err
	}
	defer func() {
		if r := recover(); r != nil {
			err = w.Blame(scenes.Panicked(r))
		}
	}()
	lineup, players := scenes.NewLineup(w), make([]int, w.Teams())
	if err := lineup.Add(agents.Player{}.Policy, w.TeamNumbers()...); err != nil {
		return 0, err
	}
	w.Reset(seed)
	decisions, start := 0, time.Now()
	for step := 1; step%256 != 0 || time.Since(start) < duration; step++ {
		if err := lineup.Ask(w, players); err != nil {
			return 0, err
		}
		decisions += min(lineup.Decide(), 1)
		if w.Advance(); w.Ended() {
			w.Next()
		}
	}
	return float64(decisions) / time.Since(start).Seconds(), nil
}
