package report

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/origin"
)

// series names one figure of one behaviour.
type series struct{ behavior, tag string }

// run is what the page shows of a run's folder.
type run struct {
	rundir.Info
	name     string
	settings map[string]setting
	curves   map[series]curve
	steps    float64
	// lastRewards has one for each behaviour.
	lastRewards []string
}

func readRun(dir string) (*run, error) {
	info, err := origin.Read(dir)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, rundir.ConfigFile))
	if err != nil {
		return nil, err
	}
	r := &run{Info: info, name: filepath.Base(dir), settings: settingsOf(dir, info, text), curves: map[series]curve{}}
	behaviors := behaviorsIn(dir)
	for _, behavior := range behaviors {
		table, err := metrics.Read(filepath.Join(dir, behavior))
		if err != nil {
			return nil, err
		}
		r.add(behavior, table)
		reward := lastReward(table)
		if reward != "" && len(behaviors) > 1 {
			reward = behavior + " " + reward
		}
		if reward != "" {
			r.lastRewards = append(r.lastRewards, reward)
		}
	}
	return r, nil
}

// lastReward adds an agent's own reward and its group's.
func lastReward(table map[string][]metrics.Point) string {
	own, group := curveOf(table[trainer.RewardTag]), curveOf(table[groupRewardTag])
	if len(own) == 0 {
		return ""
	}
	reward := own.last().Y
	if len(group) > 0 {
		reward += group.last().Y
	}
	return fmt.Sprintf("%.4g", reward)
}

// curveOf leaves out what cannot be drawn.
func curveOf(points []metrics.Point) curve {
	var c curve
	for _, p := range points {
		if math.Abs(p.Value) <= math.MaxFloat32 && (len(c) == 0 || float64(p.Step) > c.last().X) {
			c = append(c, point{X: float64(p.Step), Y: p.Value})
		}
	}
	return c
}

// add keeps only as much of a behaviour's table as a chart can show.
func (r *run) add(behavior string, table map[string][]metrics.Point) {
	for tag, points := range table {
		c := curveOf(points)
		if len(c) == 0 {
			continue
		}
		r.steps = max(r.steps, c.last().X)
		if strings.HasPrefix(tag, lessonPrefix) {
			r.curves[series{behavior, tag}] = c.changes()
		} else {
			r.curves[series{behavior, tag}] = c.thinned()
		}
	}
}

// lessonSteps returns the steps at which a behaviour's curriculum moved on.
func (r *run) lessonSteps(behavior string) (steps []float64) {
	for key, c := range r.curves {
		if key.behavior != behavior || !strings.HasPrefix(key.tag, lessonPrefix) {
			continue
		}
		for i := 1; i < len(c); i++ {
			if c[i].Y != c[i-1].Y {
				steps = append(steps, c[i].X)
			}
		}
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}
