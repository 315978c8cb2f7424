package metrics

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"
)

// File is the name of the table: a column "step", then one for each tag.
const File = "metrics.csv"

// Point is a tag's value at one step.
type Point struct {
	Step  int64
	Value float64
}

// Read returns the points of each tag in a folder's table.
func Read(dir string) (map[string][]Point, error) {
	series := map[string][]Point{}
	_, err := scan(filepath.Join(dir, File), func(tags []string, step int64, cells []string) error {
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

// scan calls row for each whole line of a table, and returns its tags.
func scan(path string, row func(tags []string, step int64, cells []string) error) (tags []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// A kill may have cut the last line short, and a spreadsheet may have added a byte order mark.
	lines := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text[:bytes.LastIndexByte(text, '\n')+1], []byte("\ufeff"))))
	lines.ReuseRecord = true
	for first := true; ; first = false {
		cells, err := lines.Read()
		if errors.Is(err, io.EOF) {
			return tags, nil
		} else if err != nil {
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

// table appends to a CSV file.
type table struct {
	path  string
	tags  []string
	file  *os.File
	cells []string
}

func openTable(dir string, resumeStep int64) (*table, error) {
	t := &table{path: filepath.Join(dir, File)}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return t, t.rewrite(resumeStep, nil)
}

// rewrite replaces the file by its rows up to lastStep, with columns for more tags.
func (t *table) rewrite(lastStep int64, more []string) error {
	var rows, whole bytes.Buffer
	out := csv.NewWriter(&rows)
	tags, err := scan(t.path, func(_ []string, step int64, cells []string) error {
		if step > lastStep {
			return nil
		}
		return out.Write(slices.Concat([]string{strconv.FormatInt(step, 10)}, cells, make([]string, len(more))))
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.WriteFile(t.path, nil, 0o666) // its replacement takes over these permissions
	case err != nil:
		err = fmt.Errorf("%w; mend the file or move it away", err)
	}
	if err != nil {
		return err
	}
	out.Flush()
	t.tags = append(tags, more...)
	header := []string{"step"}
	for _, tag := range t.tags {
		if strings.IndexAny(tag, "=+-@\t\r'") == 0 { // a spreadsheet would take it for a formula
			tag = "'" + tag
		}
		header = append(header, tag)
	}
	if t.file != nil {
		err = t.file.Close()
	}
	if err := errors.Join(err, csv.NewWriter(&whole).WriteAll([][]string{header}), atomic.WriteFile(t.path, io.MultiReader(&whole, &rows))); err != nil {
		return err
	}
	t.file, err = os.OpenFile(t.path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

func (t *table) write(step int64, values map[string]float64) error {
	more := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(tag string) bool { return slices.Contains(t.tags, tag) })
	if len(more) > 0 {
		if err := t.rewrite(step, more); err != nil {
			return err
		}
	}
	t.cells = append(t.cells[:0], strconv.FormatInt(step, 10))
	for _, tag := range t.tags {
		if t.cells = append(t.cells, ""); hasKey(values, tag) {
			t.cells[len(t.cells)-1] = strconv.FormatFloat(values[tag], 'g', 7, 64)
		}
	}
	_, err := t.file.WriteString(strings.Join(t.cells, ",") + "\n")
	return err
}

func hasKey(values map[string]float64, tag string) bool {
	_, ok := values[tag]
	return ok
}
