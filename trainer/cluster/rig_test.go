//go:build e2e && unix

package cluster_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a Temporal server and an S3 store on loopback, with the programs that use them.
type rig struct {
	dir, server, s3 string
	program         string   // the cluster command
	env             []string // for the programs, beyond the test's own
	temporal        *process
	// storeAway makes the proxy in front of the store drop every connection.
	storeAway *atomic.Bool
}

// with returns a rig whose programs get more variables.
func (r *rig) with(env ...string) *rig {
	own := *r
	own.env = slices.Concat(r.env, env)
	return &own
}

// process is a program that writes to a log, and ends with its test.
type process struct {
	*exec.Cmd
	dir  string
	done chan struct{}
}

func (r *rig) start(t *testing.T, program string, args ...string) *process {
	t.Helper()
	p := &process{exec.Command(program, args...), must(os.MkdirTemp(r.dir, filepath.Base(program))), make(chan struct{})}
	log := must(os.Create(filepath.Join(p.dir, "log")))
	defer log.Close()
	p.Stdout, p.Stderr = log, log
	p.Env = slices.Concat(os.Environ(), []string{"TMPDIR=" + p.dir, "TEMPORAL_VERSION_CHECK_DISABLED=1"}, r.env)
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.done)
		_ = p.Wait() // wait tells the status
	}()
	t.Cleanup(func() {
		p.kill()
		if t.Failed() {
			log := p.log()
			t.Logf("%s ends:\n%s", p, log[max(len(log)-2000, 0):])
		}
	})
	return p
}

func (p *process) wait() (status int) {
	<-p.done
	return p.ProcessState.ExitCode()
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have ended
	p.wait()
}

func (p *process) log() string { return string(must(os.ReadFile(filepath.Join(p.dir, "log")))) }

// await returns the submatch of the nth line that the pattern matches, once there is one.
func (p *process) await(t *testing.T, n int, pattern string) string {
	t.Helper()
	var matches [][]string
	eventually(t, pattern, func() bool {
		matches = regexp.MustCompile(pattern).FindAllStringSubmatch(p.log(), n)
		return len(matches) == n
	})
	return matches[n-1][len(matches[n-1])-1]
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for:", what)
		}
	}
}

// freePorts returns ports that differ from each other.
func freePorts(count int) (ports []string) {
	for range count {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func newRig(t *testing.T) *rig {
	ports := freePorts(9)
	s3 := "127.0.0.1:" + ports[0]
	r := &rig{dir: t.TempDir(), server: "127.0.0.1:" + ports[8], s3: s3, storeAway: new(atomic.Bool)}
	r.program = filepath.Join(r.dir, "cluster")
	if out, err := exec.Command("go", "build", "-o", r.dir, "../../cmd/cluster", "../../cmd/train").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	store := front(t, s3, false, nil, func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if r.storeAway.Load() {
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, request)
	})
	isolate(t, store.URL) // SeaweedFS takes the same keys as its administrator's
	args := strings.Fields(`server -s3 -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3.port.iceberg=0
		-master.volumeSizeLimitMB=256 -volume.max=32 -volume.minFreeSpace=0 -filer.localSocket=filer.sock -s3.localSocket=s3.sock`)
	for i, service := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, "-"+service+".port="+ports[i], "-"+service+".port.grpc="+ports[4+i])
	}
	r.start(t, "weed", args...)
	r.startTemporal(t)
	client := must(minio.New(s3, &minio.Options{Creds: credentials.NewEnvAWS(), Region: "us-east-1", MaxRetries: 1}))
	eventually(t, "the store", func() bool {
		_ = client.MakeBucket(t.Context(), "studies", minio.MakeBucketOptions{}) // the write below tells
		_, err := client.PutObject(t.Context(), "studies", "ready", strings.NewReader("yes"), 3, minio.PutObjectOptions{})
		return err == nil
	})
	eventually(t, "the namespace", func() bool { // of which the server's parts hear some time after it starts
		return exec.Command("temporal", "workflow", "start", "--address", r.server, "--type", "Ready", "--task-queue", "ready").Run() == nil
	})
	return r
}

// startTemporal starts a server whose limits on a history are low enough for a short league to pass them.
func (r *rig) startTemporal(t *testing.T) {
	args := strings.Fields("server start-dev --headless --ip 127.0.0.1 --db-filename temporal.db --port " + strings.TrimPrefix(r.server, "127.0.0.1:"))
	for _, value := range []string{"frontend.enableServerVersionCheck=false", "limit.historyCount.suggestContinueAsNew=40", "limit.historyCount.error=100"} {
		args = append(args, "--dynamic-config-value", value)
	}
	r.temporal = r.start(t, "temporal", args...)
	r.temporal.await(t, 1, `Metrics: `)
}

// cluster starts the command on a queue of the test's own.
func (r *rig) cluster(t *testing.T, store string, args ...string) *process {
	return r.start(t, r.program, r.flags(t, store, args...)...)
}

func (r *rig) flags(t *testing.T, store string, args ...string) []string {
	return append(args, "--server", r.server, "--store", store, "--queue", t.Name())
}
