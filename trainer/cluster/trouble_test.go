//go:build e2e && unix

package cluster_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/cluster"
	"github.com/gymkhana/gymkhana/trainer/internal/tasks"
)

// troubled is a scene that goes wrong as its parameter says, for as long as the file that this variable names exists.
const troubleVariable = "GYMKHANA_TEST_TROUBLE"

var troubled = &scenes.Definition{
	Name:   "troubled",
	Params: []scenes.Param{{Name: "trouble", Choices: []string{"none", "hang", "kill", "crawl"}}},
	New: func(w *scenes.World) scenes.Scene {
		echo := tasks.Echo.New(w)
		return tasks.Funcs{OnReset: func() { echo.Reset(w) }, OnTick: func() {
			trouble := w.Param("trouble")
			if trouble > 0 && files.Exists(os.Getenv(troubleVariable)) {
				switch trouble {
				case 1:
					time.Sleep(time.Hour)
				case 2:
					_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
				case 3:
					time.Sleep(time.Second)
				}
			}
			echo.Tick(w)
		}}
	},
}

// TestMain makes the test's own program a cluster command for that scene, when the variable is set.
func TestMain(m *testing.M) {
	if os.Getenv(troubleVariable) != "" {
		cluster.Main(troubled)
	}
	m.Run()
}

// withTrouble returns a rig whose commands have the troubled scene, and a function that ends the trouble.
func (r *rig) withTrouble(t *testing.T) (*rig, func()) {
	path := filepath.Join(t.TempDir(), "trouble")
	write(t, path, "")
	own := r.with(troubleVariable + "=" + path)
	own.program = must(os.Executable())
	return own, func() { os.Remove(path) }
}

const tiny = "score: {episodes: 4}\nfresh_seeds: 0\nset: {max_steps: 512, hyperparameters: {batch_size: 32, buffer_size: 128}, " +
	"network_settings.hidden_units: 8, run.copies: 8, run.evaluation.episodes: 2}\n"

func (r *rig) stalledDownload(t *testing.T) {
	write(t, "stalled.yaml", tiny+"scene: cartpole")
	var stalled atomic.Bool
	store := front(t, r.s3, false, nil, func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		isModel := request.Method == http.MethodGet && strings.Contains(request.URL.Path, "/models/")
		if !isModel || stalled.Swap(true) {
			next.ServeHTTP(w, request)
			return
		}
		whole := httptest.NewRecorder()
		next.ServeHTTP(whole, request)
		for name, values := range whole.Header() {
			w.Header()[name] = values
		}
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
		w.(http.Flusher).Flush()
		<-request.Context().Done()
	})
	r = r.with("AWS_ENDPOINT_URL=" + store.URL)
	const bucket = "s3://studies/stalled"
	workers := []*process{r.cluster(t, bucket, "worker", "--threads", "1"), r.cluster(t, bucket, "worker", "--threads", "1")}
	r.compare(t, "stalled.yaml", r.cluster(t, bucket, "submit", "stalled.yaml", "--wait", "--json", "--silence", "6s"))
	if !strings.Contains(workers[0].log()+workers[1].log(), "the store stopped answering") {
		t.Error("no worker gave the download up")
	}
}

// slowStore has a store that takes longer than --silence over a checkpoint, and first answers each write with a conflict.
func (r *rig) slowStore(t *testing.T) {
	write(t, "slow.yaml", "scene: cartpole\nscore: {episodes: 4}\nset: {max_steps: 60000, checkpoint_interval: 2000, run.evaluation.episodes: 2}")
	var checkpoints atomic.Int64
	var seen sync.Map
	store := front(t, r.s3, false, nil, func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if request.Method == http.MethodPut {
			request.Body = io.NopCloser(bytes.NewReader(readAll(request.Body)))
			if _, again := seen.LoadOrStore(request.URL.Path, true); !again {
				w.WriteHeader(http.StatusConflict)
				fmt.Fprint(w, "<Error><Code>ConditionalRequestConflict</Code></Error>")
				return
			}
			if strings.Contains(request.URL.Path, "/saved/") {
				checkpoints.Add(1)
				time.Sleep(8 * time.Second)
			}
		}
		next.ServeHTTP(w, request)
	})
	r = r.with("AWS_ENDPOINT_URL=" + store.URL)
	const bucket = "s3://studies/slow"
	r.cluster(t, bucket, "worker", "--threads", "1")
	r.compare(t, "slow.yaml", r.cluster(t, bucket, "submit", "slow.yaml", "--wait", "--json", "--silence", "6s"))
	if checkpoints.Load() > 4 {
		t.Errorf("the trial waited for %d checkpoints", checkpoints.Load())
	}
}

func readAll(body io.Reader) []byte {
	data, _ := io.ReadAll(body) // a client that hangs up tries again
	return data
}

func (r *rig) fileTooLarge(t *testing.T) {
	write(t, "large.yaml", tiny+"scene: cartpole\ngrid: {network_settings.hidden_units: [8, 256]}")
	store := front(t, r.s3, false, nil, func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if request.ContentLength > 300_000 {
			readAll(request.Body)
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, "<Error><Code>EntityTooLarge</Code></Error>")
			return
		}
		next.ServeHTTP(w, request)
	})
	r = r.with("AWS_ENDPOINT_URL=" + store.URL)
	const bucket = "s3://studies/large"
	r.cluster(t, bucket, "worker", "--threads", "1")
	s := summaryOf(t, r.cluster(t, bucket, "submit", "large.yaml", "--wait", "--json"))
	if s.SetAside != 1 || !strings.Contains(s.Rows[1].Trials[0].Failure, "no file so large") {
		t.Errorf("%+v", s)
	}
}

func (r *rig) unevenMemory(t *testing.T) {
	write(t, "uneven.yaml", tiny+"scene: cartpole\ngrid: {hyperparameters.buffer_size: [128, 400000, 400001]}")
	submit := func() *process {
		return r.cluster(t, "shared", "submit", "uneven.yaml", "--wait", "--json", "--silence", "6s")
	}
	small := r.cluster(t, "shared", "worker", "--threads", "2", "--memory", "20MB")
	s := summaryOf(t, submit())
	if s.SetAside != 2 || !strings.Contains(s.Rows[2].Trials[0].Failure, "the largest worker has 20 MB") {
		t.Fatalf("with one small worker: %+v", s)
	}
	r.cluster(t, "shared", "worker", "--threads", "1").await(t, 1, "working on")
	r.compare(t, "uneven.yaml", submit())
	if strings.Contains(small.log(), "002-seed-1 starts") {
		t.Error("the small worker took a large trial")
	}
}

// deadlyTrials has a trial that hangs and one that kills its worker, beside one that does no harm.
func (r *rig) deadlyTrials(t *testing.T) {
	write(t, "deadly.yaml", tiny+"scene: troubled\ngrid: {trouble: [kill, none, hang]}")
	r, endTrouble := r.withTrouble(t)
	temp := t.TempDir()
	r = r.with("TMPDIR=" + temp)
	submit := func() *process {
		return r.cluster(t, "shared", "submit", "deadly.yaml", "--wait", "--json", "--silence", "6s")
	}
	first := submit()
	var worker *process
	deaths := -1
	eventually(t, "the end of the study", func() bool {
		if worker == nil || worker.ended() {
			deaths++
			worker = r.cluster(t, "shared", "worker", "--threads", "3")
		}
		return first.ended()
	})
	s := summaryOf(t, first)
	if deaths > 3 || s.SetAside != 2 || s.Winner != "002-seed-1" {
		t.Errorf("after %d deaths: %+v", deaths, s)
	}
	eventually(t, "the temporary folders to go", func() bool { return len(must(filepath.Glob(filepath.Join(temp, "trial-*")))) == 0 })
	endTrouble()
	if s := summaryOf(t, submit()); s.Failed > 0 {
		t.Errorf("without the trouble: %+v", s)
	}
}

// heartbeats has a trial that makes slow progress while the network is away for a third of --silence.
func (r *rig) heartbeats(t *testing.T) {
	const silence, gap = 21 * time.Second, 7 * time.Second
	write(t, "crawl.yaml", tiny+"scene: troubled\ngrid: {trouble: [crawl]}")
	var beats atomic.Int64
	server := front(t, r.server, true, nil, func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		// The first two start the activities Next and Work.
		if strings.HasSuffix(request.URL.Path, "/RecordActivityTaskHeartbeat") && beats.Add(1) == 3 {
			readAll(request.Body)
			time.Sleep(gap)
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, request)
	})
	r, endTrouble := r.withTrouble(t)
	r.server = server.Listener.Addr().String()
	worker := r.cluster(t, "shared", "worker", "--threads", "1")
	submit := r.cluster(t, "shared", "submit", "crawl.yaml", "--wait", "--json", "--silence", silence.String())
	worker.await(t, 1, starts)
	start := time.Now()
	eventually(t, "heartbeats after the gap", func() bool { return beats.Load() >= 5 })
	if took := time.Since(start); took < 2*gap {
		t.Errorf("three more heartbeats took only %v", took)
	}
	endTrouble()
	if s := summaryOf(t, submit); s.Failed > 0 || strings.Count(worker.log(), "starts from") != 1 {
		t.Errorf("the trial did not go on undisturbed: %+v", s)
	}
}

func (r *rig) anotherQueue(t *testing.T) {
	write(t, "queued.yaml", tiny+"scene: cartpole")
	id := r.cluster(t, "shared", "submit", "queued.yaml").await(t, 1, `(\S+) is on the cluster`)
	elsewhere := []string{"--server", r.server, "--store", "shared", "--queue", "elsewhere"}
	again := r.start(t, r.program, append([]string{"submit", "queued.yaml", "--wait"}, elsewhere...)...)
	again.await(t, 1, "Add --queue "+t.Name())
	if status := again.wait(); status != 2 {
		t.Errorf("the status is %d", status)
	}
	r.start(t, r.program, append([]string{"status", id}, elsewhere...)...).await(t, 1, "running on the queue "+t.Name())
}

func (r *rig) overTLS(t *testing.T) {
	write(t, "tls.yaml", tiny+"scene: cartpole")
	id, stranger := newIdentity(t), newIdentity(t)
	store, server := front(t, r.s3, false, id, nil), front(t, r.server, true, id, nil)
	r = r.with("AWS_ENDPOINT_URL="+store.URL, "AWS_CA_BUNDLE="+id.certificate, "TEMPORAL_TLS=true",
		"TEMPORAL_TLS_SERVER_CA_CERT_PATH="+id.certificate, "TEMPORAL_TLS_CLIENT_CERT_PATH="+id.certificate, "TEMPORAL_TLS_CLIENT_KEY_PATH="+id.key)
	r.server = server.Listener.Addr().String()
	const bucket = "s3://studies/tls"
	for variable, want := range map[string]string{
		"AWS_CA_BUNDLE":                    "cannot reach the store.*certificate",
		"TEMPORAL_TLS_SERVER_CA_CERT_PATH": "cannot reach the Temporal server.*certificate",
	} {
		r.with(variable+"="+stranger.certificate).cluster(t, bucket, "submit", "tls.yaml").await(t, 1, want)
	}
	r.cluster(t, bucket, "worker", "--threads", "1")
	r.compare(t, "tls.yaml", r.cluster(t, bucket, "submit", "tls.yaml", "--wait", "--json"))
}
