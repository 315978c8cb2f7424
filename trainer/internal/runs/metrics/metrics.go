// Package metrics keeps one behaviour's training figures in a folder, twice: as
// TensorBoard event files and as metrics.csv.
package metrics

import (
	"errors"
	"os"
)

// Writer appends to a folder's metrics. A write that fails is reported by the next Sync, so that it stops no training.
type Writer struct {
	dir    *os.Root
	table  *table
	events *events
}

// Open makes the behaviour's folder within a run's if need be, and drops whatever was written
// after resumeStep or left half written, so that steps never repeat or go backward.
func Open(run *os.Root, behavior string, resumeStep int64) (w *Writer, err error) {
	if err := run.MkdirAll(behavior, 0o777); err != nil {
		return nil, err
	}
	w = &Writer{}
	w.dir, err = run.OpenRoot(behavior)
	if err != nil {
		return nil, err
	}
	w.table, err = openTable(w.dir, resumeStep)
	if err != nil {
		return nil, errors.Join(err, w.dir.Close())
	}
	w.events, err = openEvents(w.dir, resumeStep)
	if err != nil {
		w.table.close()
		return nil, errors.Join(err, w.dir.Close())
	}
	return w, nil
}

// Write adds the figures of one step, by TensorBoard tag. Steps must rise.
func (w *Writer) Write(step int64, values map[string]float64) {
	w.table.write(step, values)
	w.events.scalars(step, values)
}

// Histogram adds the distribution of some values at a step, for TensorBoard alone.
func (w *Writer) Histogram(step int64, tag string, values []float64) {
	w.events.histogram(step, tag, values)
}

// Text adds a block of text that TensorBoard shows at step 0.
func (w *Writer) Text(tag, text string) { w.events.text(tag, text) }

// Sync returns once all that was written is on the disk. After an error, the next Sync tries again.
func (w *Writer) Sync() error { return errors.Join(w.table.sync(), w.events.sync()) }

// Close closes the files. Only what was synced is sure to last.
func (w *Writer) Close() {
	w.table.close()
	_ = w.events.file.Close()
	_ = w.dir.Close()
}
