package studies

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// Job is a task of a round, and the means to do it.
type Job struct {
	Round, Task int
	// Threads is one for each core if zero. It never changes the result.
	Threads int
	// Memory is shared with the tasks beside this one. If nil, it has the machine's to itself.
	Memory *Memory
	// Scratch holds the run's folder while it trains. If empty, the system's temporary folder does.
	Scratch string

	// These may be nil. OnProgress is called when training starts or resumes, and after
	// each update; OnCheckpoint, after each that is stored. OnNotice gets lines for the user.
	OnProgress   func(Progress)
	OnCheckpoint func()
	OnNotice     func(line string)
}

// Progress is where a task stands: it began this attempt at step From, and ends at about Until.
type Progress struct {
	Trial              string
	From, Steps, Until int64
}

func (p Progress) String() string {
	return fmt.Sprintf("%s at step %d of %d", p.Trial, p.Steps, p.Until)
}

// attempt is one try at a task.
type attempt struct {
	*Runner
	Job
	task
	archiver *archiver
	scene    *scenes.Definition
	config   *config.Config
}

// transientError is one of the machine or the store, which another attempt may not meet.
type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

func transient(err error) error {
	if err == nil {
		return nil
	}
	return transientError{err}
}

// isTransient tells those errors from a trial's own failure.
func isTransient(err error) bool {
	return errors.As(err, new(transientError)) || errors.As(err, new(syscall.Errno)) || errors.As(err, new(*trainer.MemoryError))
}

// Work does a task, from its last checkpoint if it has one, and returns a line on how it went.
// A trial that fails is a result like any other. After an error, the task is still open:
// a *trainer.MemoryError says that it is too large for the job's Memory.
func (r *Runner) Work(ctx context.Context, job Job) (line string, err error) {
	name := taskName(job.Round, job.Task)
	_, err = r.get(ctx, resultFile(name))
	if !errors.Is(err, fs.ErrNotExist) {
		return "another attempt has done it", err
	}
	st, err := r.roundWith(ctx, job.Round, job.Task)
	if err != nil {
		return "", err
	}
	a := &attempt{Runner: r, Job: job, task: st.Tasks[job.Task], archiver: &archiver{storedFiles: r.storedFiles, task: name}}
	outcome := a.Trial.result
	err = a.trainAndScore(ctx, &outcome)
	switch {
	case errors.Is(err, store.ErrTooLarge):
		return r.SetAside(ctx, job.Round, job.Task, firstLine(err))
	case isTransient(err):
		return "", err
	case err != nil:
		outcome.Failure = firstLine(err)
		line = fmt.Sprintf("%s failed: %s", a.Trial.Name, outcome.Failure)
	default:
		line = fmt.Sprintf("%s scored %.4g at step %d", a.Trial.Name, outcome.Score.Mean, outcome.Steps)
	}
	return line, r.record(ctx, name, outcome, a.archiver.chunks)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// record stores a task's result, unless another attempt has, and discards what was
// saved on the way. chunks is the index of the attempt's last archive.
func (r *Runner) record(ctx context.Context, task string, outcome result, chunks chunkIndex) error {
	if err := r.create(ctx, resultFile(task), encode(outcome)); err != nil {
		return except(fs.ErrExist, err)
	}
	r.discardDir(ctx, savedDir(task))
	needed := map[string]bool{}
	for _, name := range chunks {
		needed[name] = slices.Contains(outcome.Chunks, chunkDir(task))
	}
	stored, _ := r.list(ctx, chunkDir(task)) // as in discard
	r.discard(ctx, slices.DeleteFunc(stored, func(name string) bool { return needed[name] })...)
	return nil
}

func (a *attempt) trainAndScore(ctx context.Context, outcome *result) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fault.Panicked(r)
		}
	}()
	a.scene = a.scenes[a.Recipe]
	a.config, err = a.Recipes[a.Recipe].load(a.scene, a.Sets)
	if err != nil {
		return err
	}
	if a.Part > 0 {
		if err := a.train(ctx, outcome); err != nil {
			return err
		}
	}
	return a.score(ctx, outcome)
}

func (a *attempt) score(ctx context.Context, outcome *result) error {
	scoring, rivals := a.Recipes[a.Recipe].Score, a.Rivals
	if rivals == nil {
		rival, err := a.find(scoring.Opponent)
		if err != nil {
			return err
		}
		rivals = []player{rival}
	}
	players, err := a.fetchAll(ctx, rivals)
	if err != nil {
		return err
	}
	// All trials of a part play the same episodes, which makes their differences less noisy.
	seed := geom.Mix(a.Seeds[0], scoreStream, uint64(a.Part))
	if a.Fresh {
		seed = geom.Mix(a.Seeds[0], freshStream)
	}
	results, err := a.play(ctx, outcome.Model, players, max(scoring.Episodes/len(players), 2), seed)
	if err != nil {
		return err
	}
	outcome.Score, outcome.Played = scoreOf(scoring.Measure, results), playedIn(results)
	return nil
}

// find returns the earlier stage or the study's player of that name.
func (a *attempt) find(name string) (player, error) {
	for _, stage := range a.Stages {
		if stage.Name == name {
			return stage, nil
		}
	}
	p, known := a.Players[playerKey(a.scene.Name, name)]
	if !known && name != "" {
		return p, fmt.Errorf("it needs %s, of which the study has no model", name)
	}
	return p, nil
}

func (r *Runner) fetch(ctx context.Context, p player) (agents.Player, error) {
	found := agents.Player{Name: p.Name, Script: p.Script, Handicap: p.Handicap}
	if p.Model == "" {
		return found, nil
	}
	data, err := r.get(ctx, p.Model)
	if err == nil {
		found.Model, err = agents.DecodeModel(data)
	}
	return found, transient(err)
}

func (r *Runner) fetchAll(ctx context.Context, players []player) (found []agents.Player, err error) {
	found = make([]agents.Player, len(players))
	for i, p := range players {
		found[i], err = r.fetch(ctx, p)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// play evaluates a stored model against each of the rivals, on the task that its run is evaluated on.
func (a *attempt) play(ctx context.Context, model string, rivals []agents.Player, episodes int, seed uint64) ([]*evaluate.Result, error) {
	self, err := a.fetch(ctx, player{Name: a.Trial.Name, Model: model})
	if err != nil {
		return nil, err
	}
	scene, err := a.evaluationScene(a.scene, a.config)
	if err == nil {
		scene, err = matchup.Arrange(scene, []agents.Player{self}, nil)
	}
	if err != nil {
		return nil, err
	}
	job := evaluate.Job{
		Scene: scene, Params: trainer.EvaluationParams(a.scene, a.config), Player: self, AllRoles: true,
		Episodes: episodes, Threads: a.Threads, OnBusy: stall.From(ctx).Progress,
	}
	results := make([]*evaluate.Result, len(rivals))
	for i, rival := range rivals {
		job.Rival, job.Seed = rival, geom.Mix(seed, uint64(i))
		results[i], err = job.PlayContext(ctx)
		if ctx.Err() != nil {
			return nil, transient(ctx.Err())
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
