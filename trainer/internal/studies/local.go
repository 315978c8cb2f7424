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

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
)

// Options says how to run a study in this process.
type Options struct {
	// ResultsDir is "results" if empty.
	ResultsDir string
	// Threads is one for each core if zero. It never changes the result.
	Threads int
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
	for _, entry := range entries {
		dir := filepath.Join(results, entry.Name())
		if owner, _ := os.ReadFile(filepath.Join(dir, rundir.StudyIDFile)); string(owner) == id {
			return dir, nil
		}
	}
	if err != nil {
		return "", err
	}
	dir, err := files.FirstFree(filepath.Join(results, s.Name), "", func(dir string) error { return os.Mkdir(dir, 0o777) })
	if err != nil {
		return "", err
	}
	return dir, files.Write(filepath.Join(dir, rundir.StudyIDFile), []byte(id))
}

// Run does what is left of the study, with its store in its folder. If ctx ends
// first, it saves the trials under way and returns the error of ctx.
func (s *Study) Run(ctx context.Context, all []*scenes.Definition, options Options) (*Summary, error) {
	dir, err := s.Dir(options.ResultsDir)
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fault.Inputf("%s is in use: another process is running this study", dir)
	}
	defer lock.Close()
	folder, scratch := store.Folder(filepath.Join(dir, "store")), filepath.Join(dir, "running")
	defer os.RemoveAll(scratch)
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o777), os.MkdirAll(string(folder), 0o777)); err != nil {
		return nil, err
	}
	if err := s.Submit(ctx, folder); err != nil {
		return nil, err
	}
	runner, err := Open(ctx, folder, s.ID(), all)
	if err != nil {
		return nil, err
	}
	l := &local{Runner: runner, scratch: scratch, threads: cmp.Or(options.Threads, runtime.GOMAXPROCS(0)), onNotice: options.OnNotice}
	for first := true; ; first = false {
		round, err := runner.Next(ctx)
		switch {
		case err != nil:
			return nil, err
		case first && len(round.Open) == 0:
			l.notice("the study in %s is over; to run it afresh, remove that folder", dir)
		case first:
			l.notice("the study is in %s; the same command resumes it", dir)
		}
		if len(round.Open) == 0 {
			return runner.Conclude(ctx, dir)
		}
		if err := l.play(ctx, round); err != nil {
			return nil, err
		}
	}
}

// local runs the rounds of one study, and tells how they go.
type local struct {
	*Runner
	scratch  string
	threads  int
	onNotice func(string)

	mutex   sync.Mutex
	running map[int]Progress
	done    int
	shown   time.Time
}

// quiet is the longest that a round goes without a line.
const quiet = 10 * time.Second

func (l *local) play(ctx context.Context, round Round) error {
	l.running, l.done, l.shown = map[int]Progress{}, round.Tasks-len(round.Open), time.Now()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.threads)
	for place, task := range round.Open {
		// A round's last few tasks share the cores that would be left idle.
		threads, rest := 1, len(round.Open)%l.threads
		if place >= len(round.Open)-rest {
			threads = l.threads / rest
		}
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			line, err := l.Work(ctx, Job{round.Number, task, threads, l.scratch, func(p Progress) { l.progress(round, task, p) }})
			l.mutex.Lock()
			defer l.mutex.Unlock()
			if delete(l.running, task); err == nil {
				l.done++
				l.notice("round %d, %d of %d: %s", round.Number, l.done, round.Tasks, line)
			}
			return err
		})
	}
	return group.Wait()
}

func (l *local) progress(round Round, task int, p Progress) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.running[task] = p; time.Since(l.shown) > quiet {
		var parts []string
		for _, task := range slices.Sorted(maps.Keys(l.running)) {
			parts = append(parts, l.running[task].String())
		}
		l.notice("round %d, %d of %d: training %s", round.Number, l.done, round.Tasks, strings.Join(parts, ", "))
	}
}

func (l *local) notice(format string, args ...any) {
	if l.shown = time.Now(); l.onNotice != nil {
		l.onNotice(fmt.Sprintf(format, args...))
	}
}
