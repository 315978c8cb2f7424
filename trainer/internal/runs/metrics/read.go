package metrics

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/internal/rundir"
)

// Point is a tag's value at one step.
type Point struct {
	Step  int64
	Value float64
}

// Read returns the points of each tag in a folder's table.
func Read(dir string) (map[string][]Point, error) {
	path := filepath.Join(dir, rundir.MetricsFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	series := map[string][]Point{}
	_, err = scan(path, text, func(tags []string, step int64, cells []string) error {
		for i, cell := range cells {
			if cell == "" {
				continue
			}
			value, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				return fmt.Errorf("%s is %q, which is not a number", tags[i], cell)
			}
			series[tags[i]] = append(series[tags[i]], Point{step, value})
		}
		return nil
	})
	return series, err
}

// scan calls row for each whole line of a table, and returns its tags. The path is for errors.
func scan(path string, text []byte, row func(tags []string, step int64, cells []string) error) (tags []string, err error) {
	text = text[:bytes.LastIndexByte(text, '\n')+1] // a kill may have cut the last line short
	text = bytes.TrimPrefix(text, []byte("\ufeff")) // a spreadsheet may have added it
	lines := csv.NewReader(bytes.NewReader(text))
	lines.ReuseRecord = true
	for first := true; ; first = false {
		cells, err := lines.Read()
		if errors.Is(err, io.EOF) {
			return tags, nil
		}
		if err != nil {
			return tags, fmt.Errorf("%s: %w", path, err)
		}
		step, err := strconv.ParseFloat(cells[0], 64)
		switch {
		case first && cells[0] == "step":
			for _, cell := range cells[1:] {
				tags = append(tags, strings.TrimPrefix(cell, "'"))
			}
			continue
		case first || err != nil:
			err = fmt.Errorf("the first of the comma-separated columns must be the step, not %q", cells[0])
		default:
			err = row(tags, int64(step), cells[1:])
		}
		if err != nil {
			line, _ := lines.FieldPos(0)
			return tags, fmt.Errorf("%s:%d: %w", path, line, err)
		}
	}
}
