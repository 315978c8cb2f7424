package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
)

// series names one figure of one behaviour.
type series struct{ behavior, tag string }

// run is what the page shows of a run's folder.
type run struct {
	Scene string `json:"scene"`
	Seed  uint64 `json:"seed"`

	name       string
	config     []byte
	curves     map[series]curve
	steps      float64
	lastReward string
}

// group holds the runs that differ only in their seeds.
type group struct {
	runs  []*run
	style style
}

func readGroups(dirs []string) ([]*group, error) {
	if len(dirs) == 0 {
		return nil, errors.New("name at least one run's folder")
	}
	var paths []string
	bases := map[string]int{}
	for _, dir := range dirs {
		if dir = filepath.Clean(dir); !slices.Contains(paths, dir) {
			paths = append(paths, dir)
			bases[filepath.Base(dir)]++
		}
	}
	var groups []*group
	shared := sharedFolder(paths)
	for _, dir := range paths {
		r, err := readRun(dir)
		if err != nil {
			return nil, err
		}
		if bases[r.name] > 1 {
			r.name = strings.TrimPrefix(dir, shared)
		}
		i := slices.IndexFunc(groups, func(g *group) bool { return g.runs[0].Scene == r.Scene && bytes.Equal(g.runs[0].config, r.config) })
		if i < 0 {
			i, groups = len(groups), append(groups, &group{style: styleOf(len(groups))})
		}
		groups[i].runs = append(groups[i].runs, r)
	}
	return groups, nil
}

// sharedFolder returns the start that all the paths have, up to its last separator.
func sharedFolder(paths []string) string {
	folder, _ := filepath.Split(paths[0])
	for folder != "" && slices.ContainsFunc(paths, func(path string) bool { return !strings.HasPrefix(path, folder) }) {
		folder, _ = filepath.Split(folder[:len(folder)-1])
	}
	return folder
}

func readRun(dir string) (*run, error) {
	r := &run{name: filepath.Base(dir), curves: map[series]curve{}}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	about, err := os.ReadFile(filepath.Join(dir, "run.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no run.json, so it is not a run; name the folders of runs, as in results/*", dir)
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(about, r); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, "run.json"), err)
	}
	if r.config, err = os.ReadFile(filepath.Join(dir, "configuration.yaml")); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() {
			table, err := metrics.Read(filepath.Join(dir, entry.Name()))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			r.add(entry.Name(), table)
		}
	}
	return r, nil
}

// add keeps only as much of a behaviour's table as a chart can show.
func (r *run) add(behavior string, table map[string][]metrics.Point) {
	for tag, points := range table {
		var c curve
		for _, p := range points {
			if math.Abs(p.Value) <= math.MaxFloat32 && (len(c) == 0 || float64(p.Step) > c.last().X) {
				c = append(c, point{X: float64(p.Step), Y: p.Value})
			}
		}
		if len(c) == 0 {
			continue
		}
		if r.steps = max(r.steps, c.last().X); tag == trainer.RewardTag && r.lastReward == "" {
			r.lastReward = fmt.Sprintf("%.4g", c.last().Y)
		}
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
