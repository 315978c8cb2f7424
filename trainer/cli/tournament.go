package cli

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/report"
)

const maxPlayers = 64

type tournamentCommand struct {
	Scene   string   `arg:""`
	Players []string `arg:"" name:"player" help:"Two or more players."`
	Output  string   `short:"o" placeholder:"FILE.png" help:"Where to write the heat map (default: a new file tournament.png)."`
	matchFlags
}

func (c *tournamentCommand) Run(a *app) error {
	if len(c.Players) < 2 || len(c.Players) > maxPlayers {
		return fault.Inputf("a tournament takes 2 to %d players", maxPlayers)
	}
	m, err := c.resolve(a, c.Scene, c.Players)
	if err != nil {
		return err
	}
	robin := evaluate.RoundRobin{Scene: m.Scene, Players: m.Players, Episodes: c.Episodes, Seed: c.Seed, Threads: int(c.Threads)}
	if err := robin.Check(); err != nil {
		return fault.Input(err)
	}
	t, err := robin.Play(a.Context)
	if err != nil {
		return err
	}
	// The table is printed even if the picture cannot be written, since it took the time.
	path, mapErr := writeHeatMap(c.Output, t)
	result := struct {
		*evaluate.Tournament
		HeatMap string `json:"heat_map,omitempty"`
	}{t, path}
	if err := a.print(result, func(w io.Writer) { describeTournament(w, t, path) }); err != nil {
		return err
	}
	return mapErr
}

func writeHeatMap(path string, t *evaluate.Tournament) (string, error) {
	var names []string
	var shares [][]float64
	for i, row := range t.Table {
		names = append(names, t.Standings[i].Name())
		shares = append(shares, nil)
		for _, record := range row {
			shares[i] = append(shares[i], record.WinShare())
		}
	}
	var picture bytes.Buffer
	if err := report.HeatMap(&picture, names, shares); err != nil {
		return "", err
	}
	return writeOutput(path, "tournament", ".png", picture.Bytes())
}

func describeTournament(out io.Writer, t *evaluate.Tournament, heatMap string) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "player\trating\t95% interval\twon\tlost\tdrawn\n")
	for _, s := range t.Standings {
		fmt.Fprintf(w, "%s\t%.0f\t%.0f to %.0f\t%d\t%d\t%d\n", s.Name(), s.Rating, s.Interval[0], s.Interval[1], s.Wins, s.Losses, s.Draws)
	}
	fmt.Fprint(w, "\nWin share (won-lost-drawn), row against column:\n")
	for _, s := range t.Standings {
		fmt.Fprint(w, "\t", s.Name())
	}
	for i, row := range t.Table {
		fmt.Fprint(w, "\n", t.Standings[i].Name())
		for _, r := range row {
			share := r.WinShare()
			switch {
			case r == evaluate.Record{}: // they did not meet
				fmt.Fprint(w, "\t")
			case math.IsNaN(share):
				fmt.Fprintf(w, "\t- (0-0-%d)", r.Draws)
			default:
				fmt.Fprintf(w, "\t%.0f%% (%d-%d-%d)", 100*share, r.Wins, r.Losses, r.Draws)
			}
		}
	}
	fmt.Fprintln(w)
	w.Flush()
	fmt.Fprintf(out, "\nPlayed on %s; %d of the episodes timed out.\n", t.Task, t.TimeOuts)
	if heatMap != "" {
		fmt.Fprintln(out, "Heat map:", heatMap)
	}
}
