package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/geom"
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
	threads := min(cmp.Or(int(c.Threads), math.MaxInt), runtime.GOMAXPROCS(0))
	var results []benchResult
	for _, scene := range chosen {
		rate, err := totalRate(scene, threads, c.Time)
		if err != nil {
			return err
		}
		results = append(results, benchResult{Scene: scene.Name, Threads: threads, DecisionsPerS: rate})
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

// How many copies are stepped together, as in a group of a run. Many of Python's would not fit a core's cache.
const benchCopies, remoteBenchCopies = 16, 8

// totalRate steps copies of a scene under random actions, with every agent's
// observation computed. A decision counts once, however many agents share in it.
func totalRate(scene *scenes.Definition, threads int, duration time.Duration) (float64, error) {
	game, err := scene.Env()
	if err != nil {
		return 0, err
	}
	groups := threads
	if game.Remote {
		groups *= 2 // as in a run, a host steps one group while the other decides
	}
	counts, errs := make([]int, groups), make([]error, groups)
	var ready, done sync.WaitGroup
	ready.Add(groups)
	// The clock starts when all have made their copies, which takes Python a while.
	start := sync.OnceValue(func() time.Time {
		ready.Wait()
		return time.Now()
	})
	for i := range groups {
		done.Go(func() {
			lineup, err := startRandomPlay(game, uint64(i))
			ready.Done()
			if err == nil {
				defer lineup.Close()
				counts[i], err = playUntil(lineup, game.Defaults(), start().Add(duration))
			}
			errs[i] = err
		})
	}
	done.Wait()
	decisions := 0
	for _, count := range counts {
		decisions += count
	}
	return float64(decisions) / time.Since(start()).Seconds(), cmp.Or(errs...)
}

func startRandomPlay(game *env.Env, seed uint64) (*players.Lineup, error) {
	copies := benchCopies
	if game.Remote {
		copies = remoteBenchCopies
	}
	lineup, err := players.NewLineup(game, copies)
	if err != nil {
		return nil, err
	}
	err = lineup.Add(players.Seat(agents.Player{}, &game.Description), players.AnyTeam)
	for copy := range copies {
		err = cmp.Or(err, lineup.Reset(copy, geom.Mix(seed, uint64(copy)), game.Defaults()))
	}
	if err == nil {
		_, err = playUntil(lineup, game.Defaults(), time.Now())
	}
	if err != nil {
		lineup.Close()
	}
	return lineup, err
}

// playUntil plays a few turns at least, so that the clock is seldom read.
func playUntil(lineup *players.Lineup, params []float64, end time.Time) (decisions int, err error) {
	for turn := 1; turn%8 != 0 || time.Now().Before(end); turn++ {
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
	return decisions, nil
}
