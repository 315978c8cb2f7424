package report

import (
	"fmt"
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
	tables, _ := filepath.Glob(filepath.Join(dir, "*", rundir.MetricsFile))
	if len(tables) == 0 {
		return nil, fmt.Errorf("%s has no metrics", dir)
	}
	series, err := metrics.Read(filepath.Dir(tables[0]))
	if err != nil {
		return nil, err
	}
	if len(series[tag]) == 0 {
		return nil, fmt.Errorf("%s has no %s", tables[0], tag)
	}
	var points []Point
	for _, p := range series[tag] {
		points = append(points, Point(p))
	}
	return points, nil
}
