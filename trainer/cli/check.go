package cli

import (
	"fmt"
	"io"

	"gopkg.in/yaml.v3"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/config"
)

type checkCommand struct {
	Config string `arg:"" help:"A config or curriculum file."`
}

func (c *checkCommand) Run(a *app) error {
	file, err := readFile(c.Config)
	if err != nil {
		return err
	}
	loaded, err := config.Load(config.Sources{Config: file})
	if err != nil {
		return fault.Input(err)
	}
	for _, line := range loaded.Notices {
		fmt.Fprintln(a.Stderr, line)
	}
	var resolved map[string]any
	if err := yaml.Unmarshal(loaded.YAML(), &resolved); err != nil {
		return err
	}
	return a.print(resolved, func(w io.Writer) { fmt.Fprintf(w, "%s", loaded.YAML()) })
}
