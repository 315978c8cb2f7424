package report

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
)

// Point is a metric's value at one step.
type Point struct {
	Step  int64
	Value float64
}

// Metric reads one metric of a run's first behaviour, by its TensorBoard tag.
func Metric(dir, tag string) ([]Point, error) {
	behaviors := behaviorsIn(dir)
	if len(behaviors) == 0 {
		return nil, fmt.Errorf("%s has no metrics", dir)
	}
	series, err := metrics.Read(filepath.Join(dir, behaviors[0]))
	if err != nil {
		return nil, err
	}
	if len(series[tag]) == 0 {
		return nil, fmt.Errorf("%s has no %s for %s", dir, tag, behaviors[0])
	}
	var points []Point
	for _, p := range series[tag] {
		points = append(points, Point(p))
	}
	return points, nil
}

// behaviorsIn returns the names of those that have metrics in a run's folder, sorted.
func behaviorsIn(dir string) []string {
	tables, _ := fs.Glob(os.DirFS(dir), "*/"+rundir.MetricsFile) // the pattern is well formed
	for i, table := range tables {
		tables[i] = path.Dir(table)
	}
	return tables
}
