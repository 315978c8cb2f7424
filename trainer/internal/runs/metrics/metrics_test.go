package metrics_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string, resume int64) *metrics.Writer {
	t.Helper()
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	w, err := metrics.Open(root, ".", resume)
	must(t, err)
	return w
}

// session resumes at a step, as a run does, and writes a reward of step/2 at each of the steps.
func session(t *testing.T, dir string, resume int64, steps ...int64) {
	t.Helper()
	w := open(t, dir, resume)
	if resume == 0 {
		w.Text("Hyperparameters", "beta: 1\nlambd: 2")
	}
	for _, step := range steps {
		w.Write(step, map[string]float64{"reward": float64(step) / 2})
	}
	w.Close()
}

func eventFiles(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "events.out.tfevents.*"))
	return paths
}

// summarySteps returns the step of each summary in the event files, which must hold whole records.
func summarySteps(t *testing.T, dir string) (steps []int64) {
	t.Helper()
	for _, path := range eventFiles(dir) {
		data, err := os.ReadFile(path)
		must(t, err)
		for len(data) > 0 {
			size := binary.LittleEndian.Uint64(data)
			var step uint64
			for event := data[12 : 12+size]; len(event) > 0; {
				field, _, n := protowire.ConsumeField(event)
				switch field {
				case 2:
					step, _ = protowire.ConsumeVarint(event[1:])
				case 5:
					steps = append(steps, int64(step))
				}
				event = event[n:]
			}
			data = data[16+size:]
		}
	}
	return steps
}

// expect wants both formats to hold the rewards of just these steps, after one text.
func expect(t *testing.T, dir string, steps ...int64) {
	t.Helper()
	series, err := metrics.Read(dir)
	must(t, err)
	if !slices.EqualFunc(series["reward"], steps, func(p metrics.Point, step int64) bool { return p.Step == step && p.Value == float64(step)/2 }) {
		t.Errorf("the table has %v, want the steps %v", series, steps)
	}
	if got := summarySteps(t, dir); !slices.Equal(got, append([]int64{0}, steps...)) {
		t.Errorf("the events have the steps %v, want 0 and %v", got, steps)
	}
}

func TestTagsMayComeLateAndStayText(t *testing.T) {
	dir := t.TempDir()
	w := open(t, dir, 0)
	w.Write(1, map[string]float64{"early": -1.5e-9})
	w.Write(1<<40, map[string]float64{"=SUM(A1)": 2, "a,\"b\"\nc": 3, "'quoted": 4})
	must(t, w.Sync())
	w.Close()
	series, err := metrics.Read(dir)
	must(t, err)
	want := map[string][]metrics.Point{"early": {{1, -1.5e-9}}, "=SUM(A1)": {{1 << 40, 2}}, "a,\"b\"\nc": {{1 << 40, 3}}, "'quoted": {{1 << 40, 4}}}
	if !reflect.DeepEqual(series, want) {
		t.Errorf("got %v, want %v", series, want)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, rundir.MetricsFile)); bytes.Contains(text, []byte(",=")) {
		t.Errorf("a spreadsheet would see a formula in %s", text)
	}
}

func TestAResumeDropsWhatCameAfterIt(t *testing.T) {
	dir := t.TempDir()
	session(t, dir, 0, 10, 20)
	session(t, dir, 0, 10, 20, 21, 30)
	expect(t, dir, 10, 20, 21, 30)
	session(t, dir, 20, 25, 35)
	expect(t, dir, 10, 20, 25, 35)
	session(t, dir, 35)
	session(t, dir, 15, 16) // from an older checkpoint
	expect(t, dir, 10, 16)
}

func TestTornTailsAreDropped(t *testing.T) {
	for cut := 1; cut < 40; cut += 3 {
		for _, zeros := range []int{0, 64} { // a power cut can leave zeros
			dir := t.TempDir()
			session(t, dir, 0, 10, 20, 1000)
			for path, cut := range map[string]int{eventFiles(dir)[0]: cut, filepath.Join(dir, rundir.MetricsFile): 1 + cut%8} {
				data, err := os.ReadFile(path)
				must(t, errors.Join(err, os.WriteFile(path, append(data[:len(data)-cut], make([]byte, zeros)...), 0o666)))
			}
			session(t, dir, 1000, 1010)
			expect(t, dir, 10, 20, 1010)
		}
	}
}

func TestOtherProgramsEventFilesAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "events.out.tfevents.1700000000.laptop")
	must(t, os.WriteFile(path, []byte("theirs"), 0o666))
	session(t, dir, 0, 10)
	if text, _ := os.ReadFile(path); string(text) != "theirs" {
		t.Errorf("it now holds %q", text)
	}
}

func TestATableThatASpreadsheetSaved(t *testing.T) {
	for text, cause := range map[string]string{
		"\ufeffstep,reward\r\n1.00E+01,5\r\n": "",
		"step;reward\n10;5\n":                 "metrics.csv:1: the first of the comma-separated columns must be the step",
		"step,reward\n10,five\n":              `metrics.csv:2: reward is "five"`,
		"step,reward\n10\n":                   "line 2: wrong number of fields",
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, rundir.MetricsFile), []byte(text), 0o666))
		series, err := metrics.Read(dir)
		if cause == "" && !slices.Equal(series["reward"], []metrics.Point{{10, 5}}) || !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%q gives %v, %v; want %q", text, series, err, cause)
		}
	}
}

func TestRowsWaitWhileTheTableCannotBeWritten(t *testing.T) {
	dir := t.TempDir()
	table, away := filepath.Join(dir, rundir.MetricsFile), filepath.Join(dir, "away")
	w := open(t, dir, 0)
	defer w.Close()
	w.Text("Hyperparameters", "")
	w.Write(10, map[string]float64{"reward": 5})
	if err := errors.Join(os.Rename(table, away), os.Mkdir(table, 0o777)); err != nil {
		t.Skip("this system does not move a file that is open")
	}
	w.Write(20, map[string]float64{"reward": 10, "a new column": 1})
	w.Write(30, map[string]float64{"reward": 15})
	if w.Sync() == nil {
		t.Error("nothing says that rows are missing")
	}
	must(t, errors.Join(os.Remove(table), os.Rename(away, table), w.Sync()))
	w.Write(40, map[string]float64{"reward": 20})
	expect(t, dir, 10, 20, 30, 40)
}
