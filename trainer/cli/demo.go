package cli

import (
	"fmt"
	"path/filepath"

	"github.com/dustin/go-humanize/english"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/demos"
)

type demoCommand struct {
	Replays []string `arg:"" name:"replay" help:"Replays from play --record, demonstrations, or folders of them."`
	Output  string   `short:"o" placeholder:"FILE.demo" help:"Where to write (default: a new file named after the behaviour)."`
}

func (c *demoCommand) Run(a *app) error {
	names, err := demos.List(c.Replays, c.Output)
	if err != nil {
		return fault.Input(err)
	}
	d, err := demos.Read(a.scenes, names...)
	if err != nil {
		return fault.Input(err)
	}
	if len(d) == 0 {
		return fault.Inputf("nobody decided anything in those replays")
	}
	path, err := writeOutput(c.Output, filepath.Base(d[0].Behavior), ".demo", d.Encode())
	if err != nil {
		return err
	}
	fmt.Fprintf(a.Stderr, "%s decisions in %s\n", count(float64(d.Decisions())), english.Plural(len(d), "episode", ""))
	return a.printWritten(path)
}
