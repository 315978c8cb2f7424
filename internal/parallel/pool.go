// Package parallel runs short tasks on a fixed set of threads.
//
// A training update hands out work every few hundred microseconds, which is too
// often to start goroutines or wake threads. So an idle worker spins briefly
// before it sleeps. Each worker starts on its own range of the tasks, which keeps
// a network in one core's cache, then helps the others, so that a worker which
// has lost its core delays nobody for more than one task.
package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// spinTime is how long a thread spins for news before it sleeps.
const spinTime = 200 * time.Microsecond

// Trace is told how long each task of each Run took, unless it is nil. It is for bench, which runs one pool at a time.
var Trace func(task func(index, worker int), times []time.Duration)

// Pool is a set of threads. One goroutine calls its methods, and takes part as worker 0.
type Pool struct {
	// AfterRun, if set, is called at the end of each Run, when no task is under way.
	AfterRun func()

	workers []worker
	task    func(index, worker int)
	pending atomic.Int64 // tasks not yet finished
	round   atomic.Int64 // counts the calls of Run; negative once closed
}

type worker struct {
	left     atomic.Int64 // unclaimed tasks of its range
	end      int
	sleeping atomic.Bool
	wake     chan struct{}
	_        [96]byte // a cache line to itself
}

// New starts a pool with the given number of threads, or one for each core if
// that is 0 or more than there are. Close it when done.
func New(threads int) *Pool {
	cores := runtime.GOMAXPROCS(0)
	if threads <= 0 || threads > cores {
		threads = cores
	}
	p := &Pool{workers: make([]worker, threads)}
	for i := range p.workers {
		p.workers[i].wake = make(chan struct{}, 1)
		if i > 0 {
			go p.serve(i)
		}
	}
	return p
}

// Workers returns the number of threads.
func (p *Pool) Workers() int { return len(p.workers) }

// Run calls task once for each index below count, and returns when all have
// finished. Calls with the same worker never overlap.
func (p *Pool) Run(count int, task func(index, worker int)) {
	p.task = task
	if Trace != nil {
		defer p.trace(count, task)()
	}
	p.pending.Store(int64(count))
	for i := range p.workers {
		w := &p.workers[i]
		start := (count*i + len(p.workers) - 1) / len(p.workers)
		w.end = (count*(i+1) + len(p.workers) - 1) / len(p.workers)
		w.left.Store(int64(w.end - start))
	}
	if count > 1 {
		p.round.Add(1)
		p.wakeHelpers()
	}
	p.work(0)
	p.workers[0].await(func() bool { return p.pending.Load() == 0 })
	if p.AfterRun != nil {
		p.AfterRun()
	}
}

// trace has the Run time its tasks, and returns the function that reports them.
func (p *Pool) trace(count int, task func(index, worker int)) (report func()) {
	times := make([]time.Duration, count)
	p.task = func(index, worker int) {
		start := time.Now()
		task(index, worker)
		times[index] = time.Since(start)
	}
	return func() { Trace(task, times) }
}

// Close stops the threads.
func (p *Pool) Close() {
	p.round.Store(-1)
	p.wakeHelpers()
}

func (p *Pool) wakeHelpers() {
	for i := 1; i < len(p.workers); i++ {
		p.workers[i].notify()
	}
}

func (p *Pool) serve(self int) {
	var seen int64
	for {
		p.workers[self].await(func() bool { return p.round.Load() != seen })
		seen = p.round.Load()
		if seen < 0 {
			return
		}
		p.work(self)
	}
}

func (p *Pool) work(self int) {
	for offset := range p.workers {
		from := &p.workers[(self+offset)%len(p.workers)]
		for left := from.left.Add(-1); left >= 0; left = from.left.Add(-1) {
			p.task(from.end-1-int(left), self)
			if p.pending.Add(-1) == 0 {
				p.workers[0].notify()
			}
		}
	}
}

func (w *worker) await(ready func() bool) {
	if ready() {
		return
	}
	for start := time.Now(); time.Since(start) < spinTime; {
		if ready() {
			return
		}
	}
	w.sleeping.Store(true)
	for !ready() {
		<-w.wake
	}
	w.sleeping.Store(false)
}

func (w *worker) notify() {
	if w.sleeping.Load() {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}
