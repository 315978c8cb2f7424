package metrics

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
)

// table appends to a CSV file with a column "step", and then one for each tag.
type table struct {
	dir      *os.Root
	tags     []string
	lastStep int64 // of the rows in the file that count
	// file is nil while it cannot be written, as while a spreadsheet holds it on Windows. Rows then wait.
	file    *os.File
	waiting []row
}

type row struct {
	step   int64
	values map[string]float64
}

func openTable(dir *os.Root, resumeStep int64) (*table, error) {
	t := &table{dir: dir, lastStep: resumeStep}
	rows, err := t.read()
	if err != nil {
		return nil, err
	}
	_ = t.replace(rows) // sync tries again, and reports
	return t, nil
}

// read takes the tags from the file, and returns its rows up to lastStep.
func (t *table) read() (rows [][]string, err error) {
	text, err := t.dir.ReadFile(rundir.MetricsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", t.dir.Name(), err)
	}
	t.tags, err = scan(filepath.Join(t.dir.Name(), rundir.MetricsFile), text, func(_ []string, step int64, cells []string) error {
		if step <= t.lastStep {
			rows = append(rows, append([]string{strconv.FormatInt(step, 10)}, cells...))
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%w; mend the file or move it away", err)
	}
	return rows, nil
}

// rewrite writes the whole file again, which is how it gains columns and the rows that wait.
func (t *table) rewrite() error {
	t.close()
	rows, err := t.read()
	if err != nil {
		return err
	}
	return t.replace(rows)
}

func (t *table) replace(rows [][]string) (err error) {
	for _, r := range t.waiting {
		t.tags = append(t.tags, t.newTags(r)...)
	}
	for i, cells := range rows {
		rows[i] = append(cells, make([]string, 1+len(t.tags)-len(cells))...)
	}
	lastStep := t.lastStep
	for _, r := range t.waiting {
		rows = append(rows, t.cells(r))
		lastStep = r.step
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(slices.Insert(rows, 0, t.header())); err != nil {
		return err
	}
	if err := files.WriteIn(t.dir, rundir.MetricsFile, text.Bytes()); err != nil {
		return err
	}
	t.lastStep = lastStep
	t.waiting = nil
	t.file, err = t.dir.OpenFile(rundir.MetricsFile, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

func (t *table) header() []string {
	header := []string{"step"}
	for _, tag := range t.tags {
		if strings.IndexAny(tag, "=+-@\t\r'") == 0 { // a spreadsheet would take it for a formula
			tag = "'" + tag
		}
		header = append(header, tag)
	}
	return header
}

func (t *table) newTags(r row) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.values)), func(tag string) bool { return slices.Contains(t.tags, tag) })
}

func (t *table) cells(r row) []string {
	cells := make([]string, 1+len(t.tags))
	cells[0] = strconv.FormatInt(r.step, 10)
	for i, tag := range t.tags {
		if value, ok := r.values[tag]; ok {
			cells[1+i] = strconv.FormatFloat(value, 'g', 7, 64)
		}
	}
	return cells
}

func (t *table) write(step int64, values map[string]float64) {
	r := row{step, values}
	if t.file != nil && len(t.newTags(r)) == 0 {
		if _, err := t.file.WriteString(strings.Join(t.cells(r), ",") + "\n"); err == nil {
			t.lastStep = step
			return
		}
	}
	t.waiting = append(t.waiting, row{step, maps.Clone(values)})
	if t.file != nil { // otherwise it has just failed, and trying at every row would hold up training
		_ = t.rewrite() // sync tries again, and reports
	}
}

func (t *table) sync() error {
	if t.file == nil {
		return t.rewrite()
	}
	return t.file.Sync()
}

func (t *table) close() {
	if t.file != nil {
		_ = t.file.Close() // sync is what reports
		t.file = nil
	}
}
