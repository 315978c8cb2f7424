package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/internal/players"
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
	a.python.Hosts = int(c.Threads)
	chosen := a.scenes
	if c.Scene != "" {
		scene, err := a.finder().Scene(c.Scene)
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

// benchCopies is how many a thread steps together, as in a group of a run.
const benchCopies = 16

// decisionRate steps copies of a scene under random actions, with every agent's
// observation computed. A decision counts once, however many agents share in it.
func decisionRate(scene *scenes.Definition, seed uint64, duration time.Duration) (float64, error) {
	game, err := scene.Env()
	if err != nil {
		return 0, err
	}
	lineup, err := players.NewLineup(game, benchCopies)
	if err != nil {
		return 0, err
	}
	defer lineup.Close()
	if err := lineup.Add(players.Seat(agents.Player{}, &game.Description), players.AnyTeam); err != nil {
		return 0, err
	}
	params := game.Defaults()
	for copy := range benchCopies {
		if err := lineup.Reset(copy, geom.Mix(seed, uint64(copy)), params); err != nil {
			return 0, err
		}
	}
	decisions, start := 0, time.Now()
	for turn := 1; turn%16 != 0 || time.Since(start) < duration; turn++ {
		_, ended, err := lineup.Play()
		if err != nil {
			return 0, err
		}
		decisions += lineup.CopiesAsked()
		for _, copy := range ended {
			if err := lineup.Next(copy, lineup.Copies.Episode(copy).RoundOver, params); err != nil {
				return 0, err
			}
		}
	}
	return float64(decisions) / time.Since(start).Seconds(), nil
}
