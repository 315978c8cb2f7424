package report

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const rewards = "step,Environment/Cumulative Reward\n"

// newRun makes a run's folder with one behaviour's table.
func newRun(t *testing.T, name, scene, config, table string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), name)
	if err := os.MkdirAll(filepath.Join(dir, "Duck"), 0o777); err != nil {
		t.Fatal(err)
	}
	for file, text := range map[string]string{"run.json": fmt.Sprintf(`{"scene": %q, "seed": 7}`, scene), "configuration.yaml": config, "Duck/metrics.csv": table} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func render(t *testing.T, dirs ...string) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, dirs); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestSeedsOfOneConfigShareABand(t *testing.T) {
	const table = rewards + "10,1\n20,2\n"
	a := newRun(t, "a", "pond", "x", table)
	page := render(t, a, newRun(t, "b", "pond", "y", table), newRun(t, "c", "pond", "x", table), newRun(t, "d", "lake", "x", table), a+"/")
	for _, cell := range []string{"<td>a, c</td>", "<td>b</td>", "<td>d</td>"} {
		if !strings.Contains(page, cell) {
			t.Errorf("the legend lacks %s", cell)
		}
	}
	if bands := strings.Count(page, "fill-opacity:0.196"); bands != 1 {
		t.Errorf("there are %d bands", bands)
	}
}

func TestABandInterpolatesAndInventsNothingPastARunsEnds(t *testing.T) {
	mean, low, high := band([]curve{{{X: 5, Y: 2}, {X: 20, Y: 8}}, {{X: 1, Y: 7}, {X: 10, Y: 2}, {X: 20, Y: 10}, {X: 30, Y: 5}}})
	for i, want := range [][3]float64{{7, 7, 7}, {3, 2, 4}, {9, 8, 10}, {5, 5, 5}} {
		if got := [3]float64{mean[i].Y, low[i].Y, high[i].Y}; got != want {
			t.Errorf("at step %v the mean, low and high are %v, want %v", mean[i].X, got, want)
		}
	}
}

func TestLongRunsAreThinnedButKeepTheirLessonChanges(t *testing.T) {
	var table strings.Builder
	table.WriteString("step,Environment/Cumulative Reward,Environment/Lesson Number/depth\n")
	for step := range 30_000 {
		fmt.Fprintf(&table, "%d,%d,%d\n", step, step%2, step/12_345)
	}
	r, err := readRun(newRun(t, "long", "pond", "", table.String()))
	if err != nil {
		t.Fatal(err)
	}
	if c := r.curves[series{"Duck", "Environment/Cumulative Reward"}]; len(c) != maxPoints || c[7] != (point{X: 749.5, Y: 0.5}) {
		t.Errorf("the reward has %d points, and among them %v", len(c), c[7])
	}
	if steps := r.lessonSteps("Duck"); !slices.Equal(steps, []float64{12_345, 24_690}) {
		t.Errorf("the lessons change at %v", steps)
	}
}

func TestThePageHasItsChartsInOrderAndUsersTextStaysText(t *testing.T) {
	page := render(t, newRun(t, "R&D", "<b>pond", "",
		"step,Scene/<script>,Losses/Value Loss,Policy/Entropy,Environment/Lesson Number/<i>,Self-play/ELO,Evaluation/Score,Environment/Cumulative Reward\n"+
			"1,0,1e-30,1,0,1200,,NaN\n2,0,3e38,1,1,1200.00001,0.5,-Inf\n3,0,1e300,1,1,1200,,2\n"))
	rest := page
	for _, text := range []string{"R&amp;D", "&lt;b&gt;pond", ">Reward", ">Evaluation", ">Elo", ">Lesson: &lt;i&gt;", ">Entropy", ">Value Loss", "Scene/&lt;script&gt;"} {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%s is missing or out of order", text)
		}
	}
	for _, text := range []string{"<script", "<b>", "<i>", "NaN", "Inf", "src=", "url(", "ZgotmplZ"} {
		if strings.Contains(page, text) {
			t.Errorf("the page holds %s", text)
		}
	}
}

func TestWhatIsNoRunIsNamed(t *testing.T) {
	for cause, dirs := range map[string][]string{
		"at least one":   nil,
		"nowhere":        {"nowhere"},
		"no run.json":    {t.TempDir()},
		"no figures yet": {newRun(t, "new", "pond", "", "step\n")},
		"metrics.csv:2":  {newRun(t, "bad", "pond", "", rewards+"1,x\n")},
	} {
		if err := Write(io.Discard, dirs); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestTheHeatMapShowsRowAgainstColumn(t *testing.T) {
	var file bytes.Buffer
	if err := HeatMap(&file, []string{"$winner_{", strings.Repeat("loser\n", 500)}, [][]float64{{math.NaN(), 1}, {0, math.NaN()}}); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	corner := func(share float64) (x, y int) { // the first pixel of that shade
		r, g, b, _ := shade(share).RGBA()
		for y := range picture.Bounds().Dy() {
			for x := range picture.Bounds().Dx() {
				if r2, g2, b2, _ := picture.At(x, y).RGBA(); r == r2 && g == g2 && b == b2 {
					return x, y
				}
			}
		}
		t.Fatalf("no cell shows %v", share)
		return 0, 0
	}
	wonX, wonY := corner(1)
	if lostX, lostY := corner(0); wonX <= lostX || wonY >= lostY {
		t.Errorf("the win is at %d,%d and the loss at %d,%d", wonX, wonY, lostX, lostY)
	}
	if HeatMap(io.Discard, []string{"a", "b"}, [][]float64{{0, 1}, {0}}) == nil {
		t.Error("a ragged table was drawn")
	}
}

func TestRunsOfOneFolderAreNamedByIt(t *testing.T) {
	in := filepath.Join
	if got := sharedFolder([]string{in("all", "dqn", "1"), in("all", "dqn2", "1")}); got != "all"+string(filepath.Separator) {
		t.Errorf("the shared folder is %q", got)
	}
	g := group{runs: []*run{{name: in("dqn", "1")}, {name: in("dqn", "2")}}}
	if got := g.row(nil).Runs; got != "2 in dqn"+string(filepath.Separator) {
		t.Errorf("the legend says %q", got)
	}
}

func TestAHeatMapShowsWhatTellsItsNamesApart(t *testing.T) {
	in := filepath.Join
	got := distinctParts([]string{in("all", "dqn", "1", "last"), in("all", "ppo", "1", "last")})
	if got[0] != "dqn" || got[1] != "ppo" {
		t.Errorf("the labels are %q", got)
	}
	if got := distinctParts([]string{in("flag", "best"), "best"}); got[0] != in("flag", "best") || got[1] != "best" {
		t.Errorf("the labels are %q", got)
	}
}
