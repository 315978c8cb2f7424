// Package metrics keeps one behaviour's training figures in a folder, twice: as
// TensorBoard event files and as metrics.csv.
package metrics

import "errors"

// Writer appends to a folder's metrics.
type Writer struct {
	table  *table
	events *events
}

// Open makes the folder if need be, and drops whatever was written after
// resumeStep or left half written, so that steps never repeat or go backward.
func Open(dir string, resumeStep int64) (*Writer, error) {
	t, err := openTable(dir, resumeStep)
	if err != nil {
		return nil, err
	}
	e, err := openEvents(dir, resumeStep)
	if err != nil {
		return nil, errors.Join(err, t.file.Close())
	}
	return &Writer{t, e}, nil
}

// Write adds the figures of one step, by TensorBoard tag. Steps must rise.
func (w *Writer) Write(step int64, values map[string]float64) error {
	if err := w.table.write(step, values); err != nil {
		return err
	}
	return w.events.scalars(step, values)
}

// Text adds a block of text that TensorBoard shows at step 0.
func (w *Writer) Text(tag, text string) error { return w.events.text(tag, text) }

// Sync returns once all that was written is on the disk.
func (w *Writer) Sync() error { return errors.Join(w.table.file.Sync(), w.events.file.Sync()) }

// Close closes the files.
func (w *Writer) Close() error { return errors.Join(w.table.file.Close(), w.events.file.Close()) }
