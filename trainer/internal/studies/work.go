package studies

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/matchup"
	"github.com/gymkhana/gymkhana/trainer/run"
)

// lastSave is how long a task that was told to stop may take to store its checkpoint.
const lastSave = 20 * time.Second

// Job is a task of a round, and the means to do it.
type Job struct {
	Round, Task int
	// Threads is one for each core if zero. It never changes the result.
	Threads int
	// Scratch holds the run's folder while it trains. If empty, the system's temporary folder does.
	Scratch string
	// OnProgress, unless nil, is called when training starts or resumes, and after each update.
	OnProgress func(Progress)
}

// Progress is where a task stands: it began this attempt at step From, and ends at about Until.
type Progress struct {
	Trial              string
	From, Steps, Until int64
}

func (p Progress) String() string {
	return fmt.Sprintf("%s at step %d of %d", p.Trial, p.Steps, p.Until)
}

// work is one attempt at a task.
type work struct {
	*Runner
	Job
	task
	name  string
	scene *scenes.Definition
}

// mishap is an error of the machine or the store, which another attempt may not meet. Any other is the trial's own failure.
type mishap struct{ error }

func (m mishap) Unwrap() error { return m.error }

func mishapIf(err error) error {
	if err == nil {
		return nil
	}
	return mishap{err}
}

// Work does a task, from its last checkpoint if it has one, and returns a line on how it went.
// A trial that fails is a result like any other. After an error, the task is still open.
func (r *Runner) Work(ctx context.Context, job Job) (line string, err error) {
	w := &work{Runner: r, Job: job, name: taskName(job.Round, job.Task)}
	if _, err := r.get(ctx, resultFile(w.name)); !errors.Is(err, fs.ErrNotExist) {
		return "another attempt has done it", err
	}
	if w.task, err = r.readTask(ctx, job.Round, job.Task); err != nil {
		return "", err
	}
	outcome, err := w.finish(ctx)
	if outcome.Failure != "" {
		return fmt.Sprintf("%s failed: %s", w.Trial.Name, outcome.Failure), err
	}
	return fmt.Sprintf("%s scored %.4g at step %d", w.Trial.Name, outcome.Score.Mean, outcome.Steps), err
}

func (w *work) finish(ctx context.Context) (result, error) {
	outcome := w.Trial.result
	if err := w.attempt(ctx, &outcome); errors.As(err, new(mishap)) || errors.As(err, new(syscall.Errno)) {
		return outcome, err
	} else if err != nil {
		outcome.Failure, _, _ = strings.Cut(err.Error(), "\n")
	}
	if err := w.put(ctx, resultFile(w.name), encode(outcome)); err != nil {
		return outcome, err
	}
	saved, _ := w.list(ctx, "saved/"+w.name) // as in discard
	w.discard(ctx, saved...)
	return outcome, nil
}

func (w *work) attempt(ctx context.Context, outcome *result) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fault.Panicked(r)
		}
	}()
	w.scene = w.scenes[w.Recipe]
	if w.Part > 0 {
		if err := w.train(ctx, outcome); err != nil {
			return err
		}
	}
	scoring, rivals := w.Recipes[w.Recipe].Score, w.Rivals
	if rivals == nil {
		rival, err := w.find(scoring.Opponent)
		if err != nil {
			return err
		}
		rivals = []player{rival}
	}
	players, err := w.fetchAll(ctx, rivals)
	if err != nil {
		return err
	}
	// All trials of a part play the same episodes, which makes their differences less noisy.
	seed := geom.Mix(w.Seeds[0], scoreStream, uint64(w.Part))
	if w.Fresh {
		seed = geom.Mix(w.Seeds[0], freshStream)
	}
	results, err := w.play(ctx, outcome.Model, players, max(scoring.Episodes/len(players), 2), seed)
	if err == nil {
		outcome.Score = scoreOf(scoring.Measure, results)
	}
	return err
}

// train takes the trial's run to the end of the task's part, and stores it with its model.
func (w *work) train(ctx context.Context, outcome *result) error {
	request, err := w.request(ctx)
	if err != nil {
		return err
	}
	if request.ResultsDir, err = os.MkdirTemp(w.Scratch, "trial-"); err != nil {
		return mishap{err}
	}
	defer os.RemoveAll(request.ResultsDir)
	dir := filepath.Join(request.ResultsDir, request.RunID)
	saved, err := w.list(ctx, "saved/"+w.name)
	if err != nil {
		return mishap{err}
	}
	if from := slices.Max(append(slices.Clip(saved), w.Trial.Run)); from != "" { // saved/ sorts after runs/
		if err := w.unpack(ctx, from, dir, true); err != nil {
			return mishap{err}
		}
		request.Resume, request.Force = true, false
	}

	training, pause := context.WithCancel(ctx)
	defer pause()
	progress := Progress{Trial: w.Trial.Name, From: -1}
	request.OnProgress = func(status trainer.Status) {
		if progress.From < 0 {
			progress.From, progress.Until = status.Steps, status.MaxSteps
			if w.Part < w.Parts {
				progress.Until = status.MaxSteps / int64(w.Parts) * int64(w.Part)
			}
		}
		if progress.Steps = status.Steps; w.Part < w.Parts && progress.Steps >= progress.Until {
			pause()
		}
		if w.OnProgress != nil {
			w.OnProgress(progress)
		}
	}
	request.OnCheckpoint = func(steps int64) error {
		if steps >= progress.Until {
			return nil // the task's end is stored below
		}
		name := fmt.Sprintf("saved/%s/%015d.zip", w.name, steps)
		err := w.saveCheckpoint(ctx, dir, name, saved)
		saved = []string{name}
		return mishapIf(err)
	}
	ended, err := run.Train(training, request)
	if err := cmp.Or(mishapIf(ctx.Err()), err); err != nil {
		return err
	}
	path := ended.LastModel
	if w.Part == w.Parts {
		path = ended.Model
	}
	outcome.Steps = ended.Steps
	return mishapIf(w.storeRun(ctx, dir, path, outcome))
}

// saveCheckpoint stores the run's folder, even if ctx has just ended, and then drops the older copies.
func (w *work) saveCheckpoint(ctx context.Context, dir, name string, older []string) error {
	saving, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastSave, cancel) })()
	data, err := pack(dir, true)
	if err == nil {
		err = w.put(saving, name, data)
	}
	if err == nil {
		w.discard(saving, older...)
	}
	return err
}

func (w *work) storeRun(ctx context.Context, dir, modelPath string, outcome *result) error {
	model, err := os.ReadFile(modelPath)
	if err != nil {
		return err
	}
	folder, err := pack(dir, w.Part < w.Parts)
	if err != nil {
		return err
	}
	outcome.Model, outcome.Run = modelName(model), fmt.Sprintf("runs/%s-%.6x.zip", w.name, sha256.Sum256(folder))
	return cmp.Or(w.put(ctx, outcome.Model, model), w.put(ctx, outcome.Run, folder))
}

// request describes the run. Every player and demonstration is given, and the folder chosen, so that nothing in a config can name a path.
func (w *work) request(ctx context.Context) (run.Request, error) {
	recipe := &w.Recipes[w.Recipe]
	request := run.Request{
		Scene: w.scene, Sources: recipe.sources(w.Sets), Seed: &w.Trial.Seed, Threads: w.Threads,
		RunID: w.Trial.Name, Force: true, Players: map[string]agents.Player{}, Demos: map[string][]byte{},
	}
	c, err := recipe.load(w.scene, w.Sets)
	if err != nil {
		return request, err
	}
	for _, name := range slices.Sorted(maps.Keys(playersOf(c))) {
		p, err := w.find(name)
		if err == nil {
			request.Players[name], err = w.fetch(ctx, p)
		}
		if err != nil {
			return request, err
		}
	}
	for _, path := range demosOf(c) {
		if w.Demos[path] == "" {
			return request, fmt.Errorf("it needs %s, of which the study has no copy", path)
		}
		if request.Demos[path], err = w.get(ctx, w.Demos[path]); err != nil {
			return request, mishap{err}
		}
	}
	request.Opponents, err = w.drawOpponents(ctx)
	return request, err
}

// find returns the earlier stage or the study's player of that name.
func (w *work) find(name string) (player, error) {
	if i := slices.IndexFunc(w.Stages, func(p player) bool { return p.Name == name }); i >= 0 {
		return w.Stages[i], nil
	}
	p, known := w.Players[playerKey(w.scene.Name, name)]
	if !known && name != "" {
		return p, fmt.Errorf("it needs %s, of which the study has no model", name)
	}
	return p, nil
}

func (r *Runner) fetch(ctx context.Context, p player) (agents.Player, error) {
	found := agents.Player{Name: p.Name, Script: p.Script}
	if p.Model == "" {
		return found, nil
	}
	data, err := r.get(ctx, p.Model)
	if err == nil {
		found.Model, err = agents.DecodeModel(data)
	}
	return found, mishapIf(err)
}

func (r *Runner) fetchAll(ctx context.Context, players []player) (found []agents.Player, err error) {
	found = make([]agents.Player, len(players))
	for i, p := range players {
		if found[i], err = r.fetch(ctx, p); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// play evaluates a stored model against each of the rivals.
func (w *work) play(ctx context.Context, model string, rivals []agents.Player, episodes int, seed uint64) ([]*evaluate.Result, error) {
	self, err := w.fetch(ctx, player{Name: w.Trial.Name, Model: model})
	if err != nil {
		return nil, err
	}
	scene, err := matchup.Arrange(w.scene, []agents.Player{self}, nil)
	if err != nil {
		return nil, err
	}
	results := make([]*evaluate.Result, len(rivals))
	for i, rival := range rivals {
		job := evaluate.Job{Scene: scene, Player: self, Rival: rival, Episodes: episodes, Seed: geom.Mix(seed, uint64(i)), Threads: w.Threads}
		if results[i], err = job.PlayContext(ctx); err != nil {
			return nil, err
		}
	}
	return results, nil
}
