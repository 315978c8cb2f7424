package cli

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/trainer/onnx"
	"github.com/gymkhana/gymkhana/trainer/report"
)

// writeOutput writes a command's file to path or, if that is empty, under a
// name that nothing has yet. It returns the path.
func writeOutput(path, name, extension string, data []byte) (string, error) {
	if path == "" {
		return files.WriteNew(name+extension, data)
	}
	// This keeps a slip of the hand from overwriting a model or a config.
	info, err := os.Stat(path)
	if err == nil && info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe) == 0 && !strings.EqualFold(filepath.Ext(path), extension) {
		return "", fault.Inputf("%s exists and is not a %s file, so it is left alone; choose another -o", path, extension)
	}
	return path, files.Write(path, data)
}

func (a *app) printWritten(path string) error {
	return a.print(map[string]string{"output": path}, func(w io.Writer) { fmt.Fprintln(w, "Wrote", path) })
}

type exportCommand struct {
	Player   string   `arg:"" help:"A shipped model as SCENE/NAME, a model file or a run's folder."`
	Output   string   `short:"o" placeholder:"FILE.onnx" help:"Where to write (default: a new file named after the behaviour)."`
	Behavior string   `placeholder:"NAME" help:"Which behaviour, if the model has several."`
	Sensors  []string `placeholder:"NAME" help:"The sensors that become obs_0, obs_1 and so on (default: the agent's order). Unity sorts its sensors by name."`
}

func (c *exportCommand) Run(a *app) error {
	p, err := a.finder().Player(nil, c.Player)
	if err != nil {
		return fault.Input(err)
	}
	if p.Model == nil {
		return fault.Inputf("%s is not a model", c.Player)
	}
	brain, err := p.Model.Brain(c.Behavior)
	if err != nil {
		return fault.Inputf("choose a --behavior: %w", err)
	}
	data, err := onnx.ExportInOrder(brain, c.Sensors)
	if err != nil {
		return fault.Input(err)
	}
	path, err := writeOutput(c.Output, filepath.Base(brain.Behavior), ".onnx", data)
	if err != nil {
		return err
	}
	if len(c.Sensors) == 0 && len(brain.Layout.Sensors) > 1 {
		var inputs []string
		for i, sensor := range brain.Layout.Sensors {
			inputs = append(inputs, fmt.Sprintf("obs_%d is %q", i, sensor.Name))
		}
		fmt.Fprintf(a.Stderr, "%s. Unity sorts sensors by name; --sensors NAME,NAME gives another order.\n", strings.Join(inputs, ", "))
	}
	return a.printWritten(path)
}

type reportCommand struct {
	Runs   []string `arg:"" name:"run" help:"The folders of runs and studies, or a folder of those."`
	Output string   `short:"o" placeholder:"FILE.html" help:"Where to write (default: a new file report.html)."`
}

func (c *reportCommand) Run(a *app) error {
	var page bytes.Buffer
	if err := (report.Page{Runs: c.Runs, OnNotice: a.notice}).Write(&page); err != nil {
		return fault.Input(err)
	}
	path, err := writeOutput(c.Output, "report", ".html", page.Bytes())
	if err != nil {
		return err
	}
	return a.printWritten(path)
}
