//go:build e2e && unix

package cluster_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"sync"
	"syscall"
	"testing"

	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/cluster"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/metrics"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
)

func TestOnRealServers(t *testing.T) {
	r := newRig(t)
	t.Run("SameAsLocal", r.sameAsLocal)
	t.Run("AnotherBuildRefuses", r.anotherBuildRefuses)
	t.Run("AModuleMustBeAllowed", r.aModuleMustBeAllowed)
	// These spend their time waiting, so they all run at once, however few the cores.
	var waiting sync.WaitGroup
	for name, test := range map[string]func(*testing.T){
		"StalledDownload": r.stalledDownload, "SlowStore": r.slowStore, "FileTooLarge": r.fileTooLarge, "UnevenMemory": r.unevenMemory,
		"DeadlyTrials": r.deadlyTrials, "Heartbeats": r.heartbeats, "AnotherQueue": r.anotherQueue, "TLS": r.overTLS,
	} {
		waiting.Go(func() { t.Run(name, test) })
	}
	waiting.Wait()
	t.Run("Faults", func(sub *testing.T) { r.faults(sub, t) })

	r.temporal.kill()
	for _, pattern := range []string{"temporal.db*", filepath.Join(r.dir, "cluster*", "log")} {
		for _, path := range must(filepath.Glob(pattern)) {
			data := must(os.ReadFile(path))
			if bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s holds a key", path)
			}
			if bytes.Contains(data, []byte("__metadata__")) { // as every model file does
				t.Errorf("%s holds a model", path)
			}
		}
	}
}

func summaryOf(t *testing.T, p *process) (s studies.Summary) {
	t.Helper()
	line := p.await(t, 1, `(?m)^(\{.*\}|(?:cluster|train): .*)\n`)
	if err := json.Unmarshal([]byte(line), &s); err != nil || p.wait() != 0 {
		t.Fatal(line)
	}
	return s
}

// compare checks a submit's table and models against those of train sweep.
func (r *rig) compare(t *testing.T, file string, submit *process) {
	t.Helper()
	got := summaryOf(t, submit)
	want := summaryOf(t, r.start(t, filepath.Join(r.dir, "train"), "sweep", file, "--results-dir", "local", "--json"))
	if got.Failed > 0 || got.BestScore != want.BestScore || !reflect.DeepEqual(got.Rows, want.Rows) {
		t.Errorf("on the cluster: %+v\nlocally: %+v", got, want)
	}
	models := []string{rundir.BestModel}
	for _, row := range want.Rows {
		models = append(models, filepath.Join("runs", row.Trials[0].Name, rundir.LastModel))
	}
	for _, model := range models {
		if !bytes.Equal(must(os.ReadFile(filepath.Join(got.Dir, model))), must(os.ReadFile(filepath.Join(want.Dir, model)))) {
			t.Errorf("%s of %s differs", model, file)
		}
	}
}

func (r *rig) sameAsLocal(t *testing.T) {
	const small = "score: {episodes: 4}\nset: {max_steps: 8000, hyperparameters: {batch_size: 256, buffer_size: 1024}, network_settings.hidden_units: 16, run.copies: 16, run.evaluation.episodes: 2}\n"
	write(t, "league.yaml", small+"scene: flag\nleague: {members: 2, rounds: 7, games: 2, window: 3}")
	write(t, "search.yaml", small+"scene: cartpole\nsearch: {settings: 10, checks: 2, vary: {hyperparameters.learning_rate: {min: 1e-4, max: 0.01, log: true}}}")
	r.cluster(t, "shared", "worker", "--threads", "1")
	r.cluster(t, "shared", "worker", "--threads", "2")
	for _, file := range []string{"league.yaml", "search.yaml"} {
		r.compare(t, file, r.cluster(t, "shared", "submit", file, "--wait", "--json"))
	}
	id := string(must(os.ReadFile("results/league/study.id")))
	r.cluster(t, "shared", "status").await(t, 1, id+": completed")
	r.cluster(t, "shared", "status", id).await(t, 1, `member-2 +[\d.]+`)
	if runs := must(exec.Command("temporal", "workflow", "list", "--address", r.server).Output()); !bytes.Contains(runs, []byte("ContinuedAsNew")) {
		t.Errorf("no history was started afresh:\n%s", runs)
	}
}

func (r *rig) anotherBuildRefuses(t *testing.T) {
	write(t, "short.yaml", "scene: cartpole\nset: {max_steps: 4000}")
	changed := *must(scenes.Find(builtin.All, "cartpole"))
	changed.MaxTicks = 400
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan int)
	go func() { ended <- cluster.Run(ctx, r.flags(t, "shared", "worker"), io.Discard, io.Discard, &changed) }()
	submit := r.cluster(t, "shared", "submit", "short.yaml", "--wait", "--json")
	submit.await(t, 1, "different build")
	stop()
	if <-ended != 0 || len(must(filepath.Glob("shared/short-*/results"))) > 0 {
		t.Error("the worker did not stop cleanly, or did a task")
	}
	r.cluster(t, "shared", "worker")
	r.compare(t, "short.yaml", submit)
}

func (r *rig) aModuleMustBeAllowed(t *testing.T) {
	write(t, "mine.py", "import gymnasium, os\nopen(os.environ['TMPDIR'] + '/imported', 'w')\ndef make(): return gymnasium.make('CartPole-v1')")
	write(t, "python.yaml", "scene: gym:mine:make\nset: {max_steps: 2000}\nscore: {episodes: 4}")
	withModule := r.with("PYTHONPATH=" + must(os.Getwd()))
	wary := withModule.cluster(t, "shared", "worker")
	submit := withModule.cluster(t, "shared", "submit", "python.yaml", "--wait", "--json")
	submit.await(t, 1, "--allow mine")
	wary.kill()
	if _, err := os.Stat(filepath.Join(wary.dir, "imported")); err == nil {
		t.Error("the worker imported the module")
	}
	withModule.cluster(t, "shared", "worker", "--allow", "mine")
	r.compare(t, "python.yaml", submit)
}

const (
	interval = 20_000
	starts   = `starts from step (\d+)`
	stopped  = `stopped at step (\d+)`
)

// reached returns the last step in the metrics of the trial that a worker has in hand.
func (p *process) reached() (step int64) {
	for _, dir := range must(filepath.Glob(filepath.Join(p.dir, "trial-*", "*", "CartPole"))) {
		if series, _ := metrics.Read(dir); len(series[trainer.RewardTag]) > 0 { // it may be between attempts
			step = series[trainer.RewardTag][len(series[trainer.RewardTag])-1].Step
		}
	}
	return step
}

// faults does to one trial, in turn, all that can go wrong. The server belongs to the outer test.
func (r *rig) faults(t, outer *testing.T) {
	const store = "s3://studies/faults"
	write(t, "long.yaml", "scene: cartpole\nset: {max_steps: 600000, checkpoint_interval: 20000, summary_freq: 1, run.evaluation.interval: 300000}")
	worker := func() *process { return r.cluster(t, store, "worker", "--threads", "1") }
	number := func(text string) int64 { return must(strconv.ParseInt(text, 10, 64)) }
	// goesOn checks the work that a fault has cost, and lets the trial pass another checkpoint.
	goesOn := func(fault string, reached int64, next *process, attempt int) {
		t.Helper()
		from := number(next.await(t, attempt, starts))
		if t.Logf("%s at step %d: went on from step %d", fault, reached, from); reached-from > interval {
			t.Errorf("%s cost more than %d steps", fault, interval)
		}
		eventually(t, "more training", func() bool { return next.reached() > from+3*interval/2 })
	}
	submit, killed := r.cluster(t, store, "submit", "long.yaml", "--wait", "--json", "--silence", "6s"), worker()
	goesOn("the start", 0, killed, 1)

	killed.kill()
	asked := worker()
	goesOn("a kill", killed.reached(), asked, 1)

	if err := asked.Process.Signal(syscall.SIGTERM); err != nil || asked.wait() != 0 {
		t.Fatal("the worker did not stop cleanly", err)
	}
	stalled := worker()
	if left, from := asked.await(t, 1, stopped), stalled.await(t, 1, starts); left != from {
		t.Errorf("a worker that was asked to stop left at step %s, and the next began at %s", left, from)
	}

	r.storeAway.Store(true)
	reached := number(stalled.await(t, 1, stopped))
	stalled.await(t, 2, "Activity error")
	r.storeAway.Store(false)
	goesOn("the store away", reached, stalled, 2)

	// The worker is held while the server restarts, so that the trial is surely under way, and another takes it over.
	if err := stalled.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	r.temporal.kill()
	r.startTemporal(outer)
	last := worker()
	goesOn("a stall and a restart of the server", stalled.reached(), last, 1)

	// Now two train the same trial, until the one that woke up hears that it is no longer its own.
	if err := stalled.Process.Signal(syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	stalled.await(t, 2, `stopped at step|scored`)

	// The local study that it is compared with survives a kill too.
	local := r.start(t, filepath.Join(r.dir, "train"), "sweep", "long.yaml", "--results-dir", "local")
	eventually(t, "a checkpoint", func() bool { return len(must(filepath.Glob("local/long/store/*/saved/*/*.zip"))) > 0 })
	local.kill()
	r.compare(t, "long.yaml", submit)
}
