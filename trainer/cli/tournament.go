package cli

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/parallel"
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
	m, err := c.open(a, c.Scene, c.Players)
	if err != nil {
		return err
	}
	if !m.contest {
		return fault.Inputf("%s is no contest; compare its players with train eval", m.scene.Name)
	}
	for _, p := range m.players {
		if err := (evaluate.Job{Scene: m.scene, Player: p, Rival: p}).Check(); err != nil {
			return fault.Input(err)
		}
	}
	pool := parallel.New(int(c.Threads))
	defer pool.Close()
	t, err := evaluate.RoundRobin(m.scene, m.players, c.Episodes, c.Seed, pool)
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
		names, shares = append(names, t.Standings[i].Player), append(shares, nil)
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
		fmt.Fprintf(w, "%s\t%.0f\t%.0f to %.0f\t%d\t%d\t%d\n", s.Player, s.Rating, s.Interval[0], s.Interval[1], s.Wins, s.Losses, s.Draws)
	}
	fmt.Fprint(w, "\nWin share (won-lost-drawn), row against column:\n")
	for _, s := range t.Standings {
		fmt.Fprint(w, "\t", s.Player)
	}
	for i, row := range t.Table {
		fmt.Fprint(w, "\n", t.Standings[i].Player)
		for j, r := range row {
			switch share := r.WinShare(); {
			case i == j:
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
	if heatMap != "" {
		fmt.Fprintln(out, "\nHeat map:", heatMap)
	}
}
