package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/run"
)

type sweepCommand struct {
	Study string `arg:"" help:"The study's file, or a scene, for a search of its settings."`
	studies.Overrides
	ResultsDir string        `placeholder:"DIR" help:"Where studies are kept (default: results)."`
	Threads    uint16        `placeholder:"N" help:"Threads to use (default: all cores). The result is the same."`
	Memory     studies.Bytes `placeholder:"8GB" help:"Memory for all trials together (default: the machine's)."`
}

func (c *sweepCommand) Run(a *app) error {
	a.python.Hosts = int(c.Threads)
	finder := a.finder()
	finder.ResultsDir = "" // a study names its players by their paths
	s, err := studies.Load(c.Study, finder, c.Overrides)
	if err != nil {
		return err
	}
	ctx, stop := a.UntilSignal()
	defer stop()
	summary, err := s.Run(ctx, finder, studies.Options{
		ResultsDir: c.ResultsDir, Threads: int(c.Threads), Memory: uint64(c.Memory),
		OnNotice: func(line string) { fmt.Fprintln(a.Stderr, line) },
	})
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return a.print(map[string]string{"id": s.ID(), "stopped": run.Interrupted}, func(w io.Writer) {
			fmt.Fprintln(w, "Stopped. The same command goes on from here.")
		})
	}
	if err != nil {
		return err
	}
	return a.print(summary, summary.Print)
}
