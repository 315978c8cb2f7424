package cluster

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/gymkhana/gymkhana/trainer/internal/studies"
)

// beatsPerSilence leaves two thirds of --silence for a gap in the network.
const beatsPerSilence = 3

// report is what a heartbeat carries. The server hands the last one to the
// task's next attempt, so it is also how a task remembers the attempts before.
type report struct {
	Progress *studies.Progress `json:",omitempty"`
	// Running is true until an attempt ends in good order. If the next finds it so, a worker died with the task.
	Running bool
	// Strikes counts the attempts since the last checkpoint that died or stalled in the trial.
	Strikes int
	// Stalls counts all that stalled, in the trial or the store.
	Stalls int
	// Refusals counts those in a row for which no worker had the memory.
	Refusals int
}

// lastReport returns what the attempts before this one came to.
func lastReport(ctx context.Context) (r report) {
	_ = activity.GetHeartbeatDetails(ctx, &r) // the first attempt has none
	if r.Running {
		r.Strikes++
	}
	r.Progress = nil
	return r
}

// heartbeat tells the server that an attempt is alive. It calls the server itself,
// as the SDK's heartbeats wait for four fifths of the timeout, and cancel the
// activity when one of them fails.
type heartbeat struct {
	server client.Client
	token  []byte
	every  time.Duration
	stop   func()

	mutex  sync.Mutex
	report report
}

// startHeartbeat returns a context that ends once the task is no longer this attempt's.
func startHeartbeat(ctx context.Context, server client.Client, silence time.Duration, r report) (context.Context, *heartbeat) {
	r.Running = true
	h := &heartbeat{server: server, token: activity.GetInfo(ctx).TaskToken, every: silence / beatsPerSilence, report: r}
	// The beats outlast a signal, while the trial stores its checkpoint.
	beating, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	h.stop = func() {
		stopBeating()
		<-ended
	}
	err := h.send(beating) // before any work, in case that kills the worker at once
	go func() {
		defer close(ended)
		defer cancel()
		h.beat(beating, err)
	}()
	return ctx, h
}

// beat goes on until ctx ends or the server disowns the attempt. last is the error of the beat before.
func (h *heartbeat) beat(ctx context.Context, last error) {
	for !errors.As(last, new(*serviceerror.NotFound)) && !temporal.IsCanceledError(last) {
		wait := h.every
		if last != nil {
			wait /= 10
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		last = h.send(ctx)
	}
}

func (h *heartbeat) send(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, h.every)
	defer cancel()
	return h.server.RecordActivityHeartbeat(ctx, h.token, h.update(func(*report) {}))
}

// update changes the report, and returns a copy.
func (h *heartbeat) update(change func(*report)) report {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	change(&h.report)
	return h.report
}

// end stops the beats. After a failure it leaves the report for the next attempt.
func (h *heartbeat) end(failed bool) {
	h.stop()
	if failed {
		h.update(func(r *report) { r.Running = false })
		_ = h.send(context.Background()) // if it is lost, the attempt counts as one that died
	}
}
