//go:build js

package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"syscall/js"

	"github.com/gymkhana/gymkhana/game/internal/training"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/scenes"
)

// trainInWorker is the page's training.Trainer. It answers each report, which lets the worker send the next.
func trainInWorker(ctx context.Context, job training.Job, report func(training.Report)) error {
	text, err := json.Marshal(job)
	if err != nil {
		return err
	}
	events := make(chan js.Value, 4) // a report, and then the ways in which a worker can end
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		events <- args[0]
		return nil
	})
	defer listener.Release()
	worker := js.Global().Get("Worker").New("worker.js")
	defer worker.Call("terminate")
	worker.Set("onmessage", listener)
	worker.Set("onerror", listener)
	worker.Call("postMessage", map[string]any{"program": host().Get("program"), "manifest": host().Get("manifest"), "job": string(text)})
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-events:
			r, err := readReport(event.Get("data"))
			if err != nil {
				return err
			}
			report(r)
			if r.Done {
				return nil
			}
			worker.Call("postMessage", nil)
		}
	}
}

func readReport(message js.Value) (r training.Report, err error) {
	switch {
	case !message.Truthy():
		return r, errors.New("the trainer could not start: worker.js did not load")
	case message.Get("error").Truthy():
		return r, errors.New(message.Get("error").String())
	case message.Get("model").Truthy():
		r.Model = fromJS(message.Get("model"))
	}
	err = json.Unmarshal([]byte(message.Get("report").String()), &r)
	return r, err
}

// work is the worker's side. It trains on while the page takes a report, so neither waits for the other.
func work(all []*scenes.Definition) error {
	var job training.Job
	if err := json.Unmarshal([]byte(host().Get("job").String()), &job); err != nil {
		return err
	}
	fmt.Printf("training %s with seed %d and the %s kernels\n", job.Scene, job.Seed, kernel.Family())
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	taken := js.Global().Get("Promise").Call("resolve")
	err := training.Here(all)(ctx, job, func(r training.Report) {
		_, err := await(taken)
		text, encodingErr := json.Marshal(r)
		if err := errors.Join(err, encodingErr); err != nil {
			stop(err)
			return
		}
		model := js.Null()
		if r.Model != nil {
			model = toJS(r.Model)
		}
		taken = host().Call("send", string(text), model)
	})
	return errors.Join(err, context.Cause(ctx))
}
