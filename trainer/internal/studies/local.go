package studies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/folder"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// The folders that a study on one machine has in its own.
const storeDir, scratchDir = "store", "running"

// Options says how to run a study in this process.
type Options struct {
	// ResultsDir is "results" if empty.
	ResultsDir string
	// Threads is one for each core if zero. It never changes the result.
	Threads int
	// Memory is the bytes for all trials together, and the machine's if zero.
	Memory uint64
	// OnNotice, unless nil, gets lines for the user, one at a time.
	OnNotice func(line string)
}

// Dir returns the study's folder in results: the first of NAME, NAME-2 and so on that is its own, or free.
func (s *Study) Dir(results string) (string, error) {
	results, id := cmp.Or(results, rundir.DefaultResults), s.ID()
	if err := os.MkdirAll(results, 0o777); err != nil {
		return "", err
	}
	// Its own comes first, since an earlier name may have been freed since.
	entries, err := os.ReadDir(results)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		dir := filepath.Join(results, entry.Name())
		owner, _ := os.ReadFile(filepath.Join(dir, rundir.StudyIDFile)) // most folders have none
		if string(owner) == id {
			return dir, nil
		}
	}
	dir, err := files.FirstFree(filepath.Join(results, s.Name), "", func(dir string) error { return os.Mkdir(dir, 0o777) })
	if err != nil {
		return "", err
	}
	if s.made != nil {
		if err := files.Write(filepath.Join(dir, searchFile), s.made); err != nil {
			return "", err
		}
	}
	return dir, files.Write(filepath.Join(dir, rundir.StudyIDFile), []byte(id))
}

// Run does what is left of the study, with its store in its folder. If ctx ends
// first, it saves the trials under way and returns the error of ctx.
func (s *Study) Run(ctx context.Context, finder matchup.Finder, options Options) (*Summary, error) {
	earlier := s.rejoin(cmp.Or(options.ResultsDir, rundir.DefaultResults))
	if earlier != "" && options.OnNotice != nil {
		options.OnNotice(fmt.Sprintf("a preset has changed since %s began, and it goes on with its own copy; to use the new one, remove that folder", earlier))
	}
	dir, err := s.Dir(options.ResultsDir)
	if err != nil {
		return nil, err
	}
	held, err := folder.Open(filepath.Split(dir))
	if err != nil {
		return nil, err
	}
	defer held.Close()
	if err := errors.Join(held.RemoveAll(scratchDir), held.Mkdir(scratchDir, 0o777), held.MkdirAll(storeDir, 0o777)); err != nil {
		return nil, err
	}
	defer func() { _ = held.RemoveAll(scratchDir) }() // or else the next run does
	kept := store.Folder{Within: held.Root, Path: storeDir}
	if err := s.Submit(ctx, kept); err != nil {
		return nil, err
	}
	l := &local{folder: held, threads: cmp.Or(options.Threads, runtime.GOMAXPROCS(0)), memory: NewMemory(options.Memory), onNotice: options.OnNotice}
	l.Runner, err = Open(ctx, kept, s.ID(), finder)
	if err != nil {
		return nil, err
	}
	round, err := l.Resume(ctx, l.notice)
	if err != nil {
		return nil, err
	}
	if len(round.Open) == 0 {
		l.notice(fmt.Sprintf("the study in %s is over; to run it afresh, remove that folder", dir))
	} else {
		l.notice(fmt.Sprintf("the study is in %s; the same command resumes it", dir))
	}
	for len(round.Open) > 0 {
		if err := l.play(ctx, round); err != nil {
			return nil, err
		}
		round, err = l.Next(ctx)
		if err != nil {
			return nil, err
		}
	}
	return l.Conclude(ctx, held.Path())
}

// local runs the rounds of one study, and tells how they go.
type local struct {
	*Runner
	folder   *folder.Folder
	threads  int
	memory   *Memory
	onNotice func(string)

	mutex   sync.Mutex
	round   Round
	running map[int]Progress
	done    int
	shown   time.Time
}

// quiet is the longest that a round goes without a line.
const quiet = 10 * time.Second

func (l *local) play(ctx context.Context, round Round) error {
	l.round, l.running = round, map[int]Progress{}
	l.done, l.shown = round.Tasks-len(round.Open), time.Now()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.threads)
	for place, task := range round.Open {
		// A round's last few tasks share the cores that would be left idle.
		threads, rest := 1, len(round.Open)%l.threads
		if place >= len(round.Open)-rest {
			threads = l.threads / rest
		}
		group.Go(func() error { return l.work(ctx, task, threads) })
	}
	return group.Wait()
}

func (l *local) work(ctx context.Context, task, threads int) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	line, err := l.Work(ctx, Job{
		Round: l.round.Number, Task: task, Threads: threads, Memory: l.memory, Scratch: filepath.Join(l.folder.Path(), scratchDir),
		OnProgress: func(p Progress) { l.progress(task, p) },
	})
	if tooLarge, ok := errors.AsType[*trainer.MemoryError](err); ok {
		line, err = l.SetAside(ctx, l.round.Number, task, tooLarge.Error())
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	delete(l.running, task)
	if err == nil {
		l.done++
		l.noticeInRound(line)
	}
	return err
}

func (l *local) progress(task int, p Progress) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.running[task] = p
	if time.Since(l.shown) < quiet {
		return
	}
	var parts []string
	for _, task := range slices.Sorted(maps.Keys(l.running)) {
		parts = append(parts, l.running[task].String())
	}
	l.noticeInRound("training " + strings.Join(parts, ", "))
}

func (l *local) noticeInRound(line string) {
	l.notice(fmt.Sprintf("round %d, %d of %d: %s", l.round.Number, l.done, l.round.Tasks, line))
}

func (l *local) notice(line string) {
	l.shown = time.Now()
	if l.onNotice != nil {
		l.onNotice(line)
	}
}
