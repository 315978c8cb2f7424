package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gymkhana/gymkhana/trainer/study"
)

type clusterCommand struct {
	Trial time.Duration `default:"20s" help:"About how long each of the two trials takes. The whole takes five times as long. 0 leaves them out."`
	Tiny  int           `default:"0" help:"Also run this many tiny trials, to find the cost of one."`
}

// testbed runs studies on a Temporal server on loopback, with a folder as the store.
type testbed struct{ *lab }

func (c *clusterCommand) Run(l *lab) error {
	b := &testbed{lab: l}
	if _, err := output(exec.Command("go", "build", "-o", b.program(), "./cmd/cluster")); err != nil {
		return err
	}
	if c.Trial > 0 {
		if err := b.scale(c.Trial); err != nil {
			return err
		}
	}
	if c.Tiny > 0 {
		return b.tiny(c.Tiny)
	}
	return nil
}

// scale times one study of two trials: in one process, on one worker and on two, each with one thread.
func (b *testbed) scale(length time.Duration) error {
	sample, err := b.train("sample", "flag", "--max-steps", "2e5", "--threads", "1")
	if err != nil {
		return err
	}
	steps := int(2e5 * length.Seconds() / sample.cpu.Seconds())
	header("Two trials of "+thousands(float64(steps))+" steps", "Seconds", "Speed against one worker", "Time over train sweep", "Seconds over it for each trial")
	var times [3]float64
	for workers := range times {
		cost, err := b.run(fmt.Sprintf("scene: flag\nseeds: 2\nset: {max_steps: %d}\n", steps), workers)
		if err != nil {
			return err
		}
		times[workers] = cost.wall.Seconds()
	}
	row("train sweep --threads 1", fmt.Sprintf("%.1f", times[0]), "", "", "")
	row("one worker", fmt.Sprintf("%.1f", times[1]), "1.00", fmt.Sprintf("%.1f%%", 100*(times[1]/times[0]-1)), fmt.Sprintf("%.2f", (times[1]-times[0])/2))
	row("two workers", fmt.Sprintf("%.1f", times[2]), fmt.Sprintf("%.2f", times[1]/times[2]), "", "")
	return nil
}

// tiny runs trials that hardly train, so that nearly all of their cost is that of being a trial.
func (b *testbed) tiny(trials int) error {
	text := fmt.Sprintf(`scene: cartpole
seeds: %d
score: {episodes: 2}
set: {max_steps: 256, hyperparameters: {batch_size: 256, buffer_size: 256, num_epoch: 1}, run.evaluation.episodes: 2}
`, trials)
	header(thousands(float64(trials))+" tiny trials", "Seconds", "Trials a second", "CPU ms a trial: command", "Workers", "Server")
	for _, workers := range []int{0, 2} {
		cost, err := b.run(text, workers)
		if err != nil {
			return err
		}
		each := func(d time.Duration) string { return fmt.Sprintf("%.1f", 1000*d.Seconds()/float64(trials)) }
		name := "two workers"
		if workers == 0 {
			name = "train sweep --threads 1"
		}
		row(name, fmt.Sprintf("%.1f", cost.wall.Seconds()),
			fmt.Sprintf("%.1f", float64(trials)/cost.wall.Seconds()), each(cost.command), each(cost.workers), each(cost.server))
	}
	return nil
}

// studyCost is the wall time from submitting a study to having its results, and the CPU time of each process's whole life.
type studyCost struct{ wall, command, workers, server time.Duration }

// run runs a study afresh on a new server with so many workers or, with none, by train sweep.
func (b *testbed) run(text string, workers int) (cost studyCost, err error) {
	dir, err := os.MkdirTemp(b.dir, "study-")
	if err != nil {
		return cost, err
	}
	file := filepath.Join(dir, "study.yaml")
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		return cost, err
	}
	cmd := b.command("sweep", file, "--results-dir", dir, "--threads", "1")
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	// background keeps a process until the study is over, and then adds its CPU time to sum.
	var endings []func()
	background := func(sum *time.Duration, program string, args ...string) error {
		p := exec.CommandContext(ctx, program, args...)
		p.Env = append(os.Environ(), "TEMPORAL_VERSION_CHECK_DISABLED=1")
		if err := p.Start(); err != nil {
			return err
		}
		endings = append(endings, func() {
			_ = p.Wait() // it was killed
			*sum += cpuTime(p)
		})
		return nil
	}
	defer func() {
		stop()
		for _, end := range endings {
			end()
		}
	}()
	if workers > 0 {
		port, err := freePort()
		if err != nil {
			return cost, err
		}
		if err := background(&cost.server, "temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port,
			"--db-filename", filepath.Join(dir, "temporal.db"), "--dynamic-config-value", "frontend.enableServerVersionCheck=false"); err != nil {
			return cost, err
		}
		shared := []string{"--server", "127.0.0.1:" + port, "--store", filepath.Join(dir, "store"), "--json"}
		if err := b.awaitWorkers(0, shared); err != nil {
			return cost, err
		}
		for range workers {
			if err := background(&cost.workers, b.program(), append([]string{"worker", "--threads", "1"}, shared...)...); err != nil {
				return cost, err
			}
		}
		if err := b.awaitWorkers(workers, shared); err != nil {
			return cost, err
		}
		cmd = exec.Command(b.program(), append([]string{"submit", file, "--wait", "--results-dir", dir}, shared...)...)
	}
	var summary study.Summary
	start := time.Now()
	if err := decode(cmd, &summary); err != nil {
		return cost, err
	}
	if summary.Failed > 0 {
		return cost, fmt.Errorf("%d trials failed; see %s", summary.Failed, summary.Report)
	}
	cost.wall = time.Since(start)
	cost.command = cpuTime(cmd)
	return cost, nil
}

func (b *testbed) program() string { return filepath.Join(b.dir, "cluster.exe") }

func (b *testbed) awaitWorkers(count int, flags []string) (err error) {
	for range 120 {
		var status struct{ Workers []string }
		err = decode(exec.Command(b.program(), append([]string{"status"}, flags...)...), &status)
		if err == nil && len(status.Workers) == count {
			return nil
		}
		time.Sleep(500 * time.Millisecond)
	}
	return cmp.Or(err, fmt.Errorf("the server has not heard from %d workers", count))
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}
