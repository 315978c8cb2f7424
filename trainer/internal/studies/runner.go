package studies

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// readers is how many files are fetched at once.
const readers = 16

// Runner advances a study in a store. Its methods may be called from many goroutines and processes at once.
type Runner struct {
	spec
	storedFiles
	scenes []*scenes.Definition // of each recipe

	cached atomic.Pointer[state] // a round's state never changes, so its tasks share one reading
}

// Round is the present round of a study.
type Round struct {
	// Number counts from 1.
	Number, Tasks int
	// Open lists the tasks that are not done. It is empty once the study is over.
	Open []int
}

// Submit puts the study in a store. If it is there already, its work so far is kept.
func (s *Study) Submit(ctx context.Context, in store.Store) error {
	into := storedFiles{in, s.ID()}
	for name, data := range s.files {
		if err := into.put(ctx, name, data); err != nil {
			return err
		}
	}
	if err := into.put(ctx, specFile, encode(s.spec)); err != nil {
		return err
	}
	err := into.create(ctx, specFile, encode(s.spec))
	if err == nil {
		return errors.New("the store lets a file be written twice, so it cannot keep results safe; an S3 store must honour If-None-Match")
	}
	return except(fs.ErrExist, err)
}

// Open finds a submitted study. It refuses one whose scenes are unknown to the finder, or differ from those it was submitted with.
func Open(ctx context.Context, in store.Store, id string, finder matchup.Finder) (*Runner, error) {
	if !plainID.MatchString(id) {
		return nil, fault.Inputf("%.90q is not the id of a study", id)
	}
	r := &Runner{storedFiles: storedFiles{in, id}}
	err := r.decode(ctx, specFile, &r.spec)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Inputf("the store has no study %s; give every command the same --store", id)
	}
	if err != nil {
		return nil, err
	}
	if r.Version != version {
		return nil, fmt.Errorf("%s has format %d, and this program reads format %d", id, r.Version, version)
	}
	if (&Study{spec: r.spec}).ID() != id {
		return nil, fmt.Errorf("%s/%s was changed, or was written by a different build", id, specFile)
	}
	for i := range r.Recipes {
		scene, err := r.Recipes[i].scene(finder)
		if err != nil {
			return nil, err
		}
		build, err := fingerprint(scene)
		if err != nil {
			return nil, err
		}
		if build != r.Builds[i] {
			return nil, fmt.Errorf("this program has a different build of %s (%s) from the one that submitted %s (%s)", scene.Name, build, id, r.Builds[i])
		}
		r.scenes = append(r.scenes, scene)
	}
	return r, nil
}

// Scenes returns the scene of each recipe.
func (r *Runner) Scenes() []*scenes.Definition { return r.scenes }

// Next returns the present round. If all of its tasks are done, it plans the next one and returns that.
func (r *Runner) Next(ctx context.Context) (Round, error) {
	for {
		st, err := r.latest(ctx)
		if err != nil {
			return Round{}, err
		}
		round := Round{Number: st.Round, Tasks: len(st.Tasks)}
		results, err := r.results(ctx, st)
		for i, result := range results {
			if result == nil {
				round.Open = append(round.Open, i)
			}
		}
		if err != nil || round.Open != nil || st.Phase == over {
			return round, err
		}
		before := st.stored()
		r.advance(st, results)
		if err := r.putRound(ctx, st, before); err != nil {
			return Round{}, err
		}
	}
}

// putRound stores a new round's state, and discards what only the state before referred to.
func (r *Runner) putRound(ctx context.Context, st *state, before map[string]bool) error {
	if err := r.put(ctx, roundFile(st.Round), encode(st)); err != nil {
		return err
	}
	r.discard(ctx, roundFile(max(st.Round-2, 0))) // the round before is kept for whoever has just seen its name
	kept := st.stored()
	for name := range before {
		switch {
		case kept[name]:
		case strings.HasPrefix(name, chunkDir("")):
			r.discardDir(ctx, name)
		default:
			r.discard(ctx, name)
		}
	}
	return nil
}

// latest returns the state of the present round, and an empty one before the first.
func (r *Runner) latest(ctx context.Context) (*state, error) {
	st := new(state)
	rounds, err := r.list(ctx, "rounds")
	if err != nil {
		return st, err
	}
	if len(rounds) == 0 { // as also in the empty folder that an unmounted share leaves
		_, err := r.get(ctx, specFile)
		return st, err
	}
	return st, r.decode(ctx, rounds[len(rounds)-1], st)
}

// results returns what each task of a round came to, or nil where it is open.
func (r *Runner) results(ctx context.Context, st *state) ([]*result, error) {
	results := make([]*result, len(st.Tasks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for i := range results {
		group.Go(func() error {
			return except(fs.ErrNotExist, r.decode(ctx, resultFile(taskName(st.Round, i)), &results[i]))
		})
	}
	return results, group.Wait()
}

// roundWith returns the state of a round, which must have a task of that index.
func (r *Runner) roundWith(ctx context.Context, round, index int) (*state, error) {
	st := r.cached.Load()
	if st == nil || st.Round != round {
		st = new(state)
		if err := r.decode(ctx, roundFile(round), st); err != nil {
			return nil, err
		}
		r.cached.Store(st)
	}
	if index < 0 || index >= len(st.Tasks) {
		return nil, fmt.Errorf("round %d of %s has no task %d", round, r.id, index)
	}
	return st, nil
}
