//go:build e2e

package bridge_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/bridge"
	"github.com/gymkhana/gymkhana/env"
)

func TestMain(m *testing.M) {
	var path []string
	for _, folder := range []string{"testdata", "python"} {
		folder, _ = filepath.Abs(folder)
		path = append(path, folder)
	}
	os.Setenv("PYTHONPATH", strings.Join(append(path, os.Getenv("PETTINGZOO")), string(os.PathListSeparator)))
	os.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, what string, got any, wanted string) {
	t.Helper()
	if fmt.Sprint(got) != wanted {
		t.Errorf("%s: got %v, want %s", what, got, wanted)
	}
}

// start resets one copy, and gives rows for each behaviour.
func start(t *testing.T, name string, arguments map[string]string) (*env.Env, env.Batch, []*env.Rows, env.Router) {
	python := &bridge.Python{Hosts: 1}
	t.Cleanup(python.Close)
	scene, _ := python.Scene(name)
	scene.Arguments = arguments
	game, err := scene.Env()
	must(t, err)
	batch, err := game.Open(1)
	must(t, err)
	must(t, batch.Reset(0, 1, nil))
	var rows []*env.Rows
	for _, b := range game.Behaviors {
		rows = append(rows, env.NewRows(b.Layout))
	}
	return game, batch, rows, func(_, _, behavior int) *env.Rows { return rows[behavior] }
}

func TestEverySpaceCrossesBothWays(t *testing.T) {
	for word, ending := range map[string]agents.Ending{`"terminated"`: agents.Terminated, `"truncated"`: agents.TimedOut} {
		game, batch, all, route := start(t, "gym:envs:Mirror", map[string]string{"env.ending": word})
		layout, rows := game.Behaviors[0].Layout, all[0]
		want(t, "sensors", layout.Sensors, "[action [10] cell [3] (one-hot) more.0 [5] (one-hots) more.1 [2] picture [3 20 24] as image]")
		want(t, "actions", fmt.Sprint(layout.Branches, layout.Axes), "[[-1 0 1] [5 6] [0 1 2] [0 1] [0 1]] [-2.0 to 4.0 10.0 to 20.0 0.0 to inf -inf to inf 1 to 3]")

		must(t, batch.Observe(route))
		want(t, "mask", rows.Forbidden, "[false true false false false true true false false false true false]")
		copy(rows.Actions, []float32{0, 1, 2, 0, 1, -1, 0.5, 0, 0, 1})
		batch.Act(rows)
		rows.Clear()
		_, err := batch.Step(route)
		must(t, err)
		must(t, batch.Observe(route))
		want(t, "observation", rows.Observations[:20], "[-2 17.5 1 0 -1 6 2 0 1 3 0 1 0 0 1 0 0 1 0 1]")
		want(t, "the lit pixel", slices.Index(rows.Observations[20:], 1), fmt.Sprint(2*20*24+1*24+2))

		copy(rows.Actions, []float32{2, 0, 0, 1, 0, 1, -1, -1, 0, -0.4})
		batch.Act(rows)
		rows.Clear()
		ended, err := batch.Step(route)
		must(t, err)
		want(t, "final observation", slices.Delete(rows.Observations[:13], 2, 3), "[4 10 0 1 5 0 1 0 1 0 0 1]")
		row := rows.Agents[0]
		want(t, "ending", fmt.Sprint(ended, row.Ending, batch.Episode(0).Ending, row.Reward, row.Return), fmt.Sprint([]int{0}, ending, ending, 2, 3))
	}
}

func TestAgentsComeAndGo(t *testing.T) {
	_, batch, all, route := start(t, "pettingzoo:envs:Relay", nil)
	var story []string
	note := func() {
		for _, rows := range all {
			for i, row := range rows.Agents {
				story = append(story, fmt.Sprint(row.Seat, rows.Observation(i), row.Return, int(row.Ending)))
			}
			rows.Clear()
		}
	}
	for batch.Episode(0).Ending == agents.NotEnded {
		must(t, batch.Observe(route))
		batch.Act(all[0])
		batch.Act(all[1])
		note()
		_, err := batch.Step(route)
		must(t, err)
		note()
	}
	want(t, "seat, observation, return and ending", strings.Join(story, "; "),
		"0 [0] 0 0; 1 [0 0] 0 0; 0 [1] 1 1; 2 [1] 0 0; 1 [1 1] 1 0; 2 [2] 1 0; 1 [2 2] 2 0; 2 [3] 2 2; 1 [3 3] 3 2")
	want(t, "the team's return", batch.Episode(0).Teams[0].Return, "6")
}
