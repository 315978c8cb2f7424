package studies

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"sync"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
	"github.com/gymkhana/gymkhana/trainer/run"
)

// lastSave is how long a task that was told to stop may take to store its checkpoint.
const lastSave = 45 * time.Second

// training is the part of an attempt that takes a run to the end of the task's part.
type training struct {
	*attempt
	folder   fs.FS // the run's
	progress Progress
	// saved lists the task's checkpoints in the store. After tooLarge, there are no more.
	saved    []string
	tooLarge bool
}

// train stores the run at the end of the task's part, with its model.
func (a *attempt) train(ctx context.Context, outcome *result) error {
	request, err := a.request(ctx)
	if err != nil {
		return err
	}
	if a.Memory == nil {
		a.Memory = NewMemory(0)
	}
	release, err := a.Memory.reserve(ctx, a.probe(a.scene, a.config, request.Demos))
	if err != nil {
		return err
	}
	dir, err := newScratch(a.Scratch)
	if err != nil {
		release()
		return transient(err)
	}
	cleanUp := sync.OnceFunc(func() {
		dir.remove()
		release()
	})
	defer cleanUp()
	// A trial that has stalled may never return.
	defer context.AfterFunc(ctx, func() {
		if errors.Is(context.Cause(ctx), stall.ErrStalled) {
			cleanUp()
		}
	})()

	t := &training{attempt: a, progress: Progress{Trial: a.Trial.Name, From: -1}}
	request.ResultsDir = dir.Name()
	t.folder, err = fs.Sub(dir.FS(), request.RunID)
	if err != nil {
		return err
	}
	request.Resume, err = t.fetchRun(ctx, filepath.Join(dir.Name(), request.RunID))
	if err != nil {
		return transient(err)
	}
	request.Force = !request.Resume
	untilPause, pause := context.WithCancel(ctx)
	defer pause()
	request.OnProgress = func(status trainer.Status) { t.onProgress(status, pause) }
	request.OnCheckpoint = func(steps int64) error { return transient(t.storeCheckpoint(ctx, steps)) }
	ended, err := run.Train(untilPause, request)
	if err := cmp.Or(transient(ctx.Err()), err); err != nil {
		return err
	}
	return transient(t.storeRun(ctx, ended, outcome))
}

// request describes the run. Every player, level and demonstration is given, and the folder chosen, so that nothing in a config can name a path.
func (a *attempt) request(ctx context.Context) (request run.Request, err error) {
	recipe := &a.Recipes[a.Recipe]
	request = run.Request{
		Scene: a.scene, Sources: recipe.sources(a.Sets), Seed: &a.Trial.Seed, Threads: a.Threads, Target: recipe.Score.Target,
		RunID: a.Trial.Name, Players: map[string]agents.Player{}, Demos: map[string][]byte{},
		EvaluationLevel: a.Levels[a.config.Run.Evaluation.Level],
		MemoryLimit:     math.MaxUint64, // the job's Memory sees to that
		OnBusy:          stall.From(ctx).Progress,
	}
	if _, err := a.evaluationScene(a.scene, a.config); err != nil {
		return request, err
	}
	for _, name := range playersOf(a.config) {
		p, err := a.find(name)
		if err == nil {
			request.Players[name], err = a.fetch(ctx, p)
		}
		if err != nil {
			return request, err
		}
	}
	for _, path := range demosOf(a.config) {
		if a.Demos[path] == "" {
			return request, fmt.Errorf("it needs %s, of which the study has no copy", path)
		}
		request.Demos[path], err = a.get(ctx, a.Demos[path])
		if err != nil {
			return request, transient(err)
		}
	}
	request.Opponents, err = a.drawOpponents(ctx)
	return request, err
}

// fetchRun writes at dir the run as far as it has come, and reports whether it has begun.
func (t *training) fetchRun(ctx context.Context, dir string) (begun bool, err error) {
	t.saved, err = t.list(ctx, savedDir(t.archiver.task))
	from := t.Trial.Run
	if len(t.saved) > 0 {
		from = t.saved[len(t.saved)-1]
	}
	if err != nil || from == "" {
		return false, err
	}
	t.archiver.chunks, err = t.unpack(ctx, from, dir, true)
	if errors.Is(err, fs.ErrNotExist) && from != t.Trial.Run {
		t.discard(ctx, from) // another attempt has taken its chunks away, so the next starts from what is left
	}
	return true, err
}

func (t *training) onProgress(status trainer.Status, pause func()) {
	p, lastPart := &t.progress, t.Part == t.Parts
	if p.From < 0 {
		p.From = status.Steps
		p.Until = status.MaxSteps / int64(t.Parts) * int64(t.Part)
	}
	p.Steps = status.Steps
	if lastPart {
		p.Until = status.MaxSteps // which may move in a run of open length
	}
	if !lastPart && p.Steps >= p.Until {
		pause()
	}
	if t.OnProgress != nil {
		t.OnProgress(*p)
	}
}

// storeCheckpoint stores the run's folder, even if ctx has just ended, and then drops the older copies.
func (t *training) storeCheckpoint(ctx context.Context, steps int64) error {
	if steps >= t.progress.Until || t.tooLarge { // storeRun sees to the task's end
		return nil
	}
	saving, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastSave, cancel) })()
	name := fmt.Sprintf("%s/%015d.zip", savedDir(t.archiver.task), steps)
	data, chunks, err := t.archiver.pack(saving, t.folder, true)
	if err == nil {
		err = t.put(saving, name, data)
	}
	if errors.Is(err, store.ErrTooLarge) { // the end of a run needs no checkpoint, and may well fit
		t.tooLarge = true
		if t.OnNotice != nil {
			t.OnNotice(fmt.Sprintf("%s goes on without checkpoints: %v", t.Trial.Name, err))
		}
		return nil
	}
	if err != nil {
		return err
	}
	t.discard(saving, t.saved...)
	t.saved = []string{name}
	t.archiver.replaceChunks(saving, chunks)
	if t.OnCheckpoint != nil {
		t.OnCheckpoint()
	}
	return nil
}

func (t *training) storeRun(ctx context.Context, ended *run.Outcome, outcome *result) error {
	reached := ended.Stopped == run.OnTarget
	goesOn := t.Part < t.Parts && !reached
	path := ended.Model
	if goesOn {
		path = ended.LastModel
	}
	model, err := fs.ReadFile(t.folder, filepath.Base(path))
	if err != nil {
		return err
	}
	folder, chunks, err := t.archiver.pack(ctx, t.folder, goesOn)
	if err != nil {
		return err
	}
	t.archiver.chunks = chunks
	*outcome = result{
		Run:   fmt.Sprintf("runs/%s-%.6x.zip", t.archiver.task, sha256.Sum256(folder)),
		Model: modelName(model), Chunks: chunks.dirs(), Steps: ended.Steps,
	}
	if reached { // the few steps by which an update overshoots must not decide a rank
		interval := max(t.config.Run.Evaluation.Interval, 1)
		outcome.ReachedAt = max(ended.Steps/interval*interval, 1)
	}
	if err := t.put(ctx, outcome.Model, model); err != nil {
		return err
	}
	return t.put(ctx, outcome.Run, folder)
}
