package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// racing holds the flags of the commands that time us against peers.
type racing struct {
	Rounds  int      `default:"5" help:"How often to alternate with each peer."`
	Kernels []string `help:"More kernel families to time our training on, such as avx512,avx2."`
	Python  string   `env:"GYMKHANA_PYTHON" default:"python3" help:"A Python with the peers' packages; see docs/results/benchmarks.md."`
}

// peer returns a call of a peer's program.
func peer(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	// These two slow a peer's OpenBLAS down where they are set.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "OPENBLAS_CORETYPE=") || strings.HasPrefix(v, "OPENBLAS_L2_SIZE=")
	})
	return cmd
}

func peerFile(name string) string { return filepath.Join("bench", "peers", name) }

func (r *racing) python(script string, args ...string) *exec.Cmd {
	return peer(r.Python, append([]string{"-B", peerFile(script)}, args...)...)
}

// timing takes one figure. It gets the round, from 1, as its seed.
type timing func(round int) (float64, error)

// entrant is one way for us to do a race's work.
type entrant struct {
	name string
	run  timing
}

// race is some work, done by each of our entrants and by a peer.
type race struct {
	name, peer, unit string
	ours             []entrant
	theirs           timing
}

// run prints a row for each entrant. Without the peer, they still have our figures.
func (r race) run(rounds int, last *trained) error {
	ours := make([][]float64, len(r.ours))
	peaks := make([]int64, len(r.ours))
	var theirs []float64
	var missing error
	for round := 1; round <= max(rounds, 1); round++ {
		for i, e := range r.ours {
			*last = trained{}
			figure, err := e.run(round)
			if err != nil {
				return err
			}
			ours[i] = append(ours[i], figure)
			peaks[i] = max(peaks[i], last.peakBytes)
		}
		if missing == nil {
			var figure float64
			figure, missing = r.theirs(round)
			theirs = append(theirs, figure)
		}
	}
	if missing != nil {
		fmt.Fprintf(os.Stderr, "%s did not run; docs/results/benchmarks.md says how to install it: %v\n", r.peer, missing)
	}
	for i, e := range r.ours {
		show := thousands
		ratio := median(ours[i]) / median(theirs)
		if r.unit == "s" { // less is better
			show = func(x float64) string { return fmt.Sprintf("%.2f", x) }
			ratio = 1 / ratio
		}
		peer, times := "not run", ""
		if missing == nil {
			peer = show(median(theirs))
			times = fmt.Sprintf("%.2f", ratio)
		}
		memory := ""
		if peaks[i] > 0 {
			memory = fmt.Sprintf("%.0f", float64(peaks[i])/1e6)
		}
		row(r.name, e.name, r.unit, show(median(ours[i])), r.peer, peer, times, memory)
	}
	return nil
}
