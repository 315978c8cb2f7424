//go:build e2e && unix

package cluster_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	dir, server string
	temporal    *process
	// storeAway makes the proxy in front of the store drop every connection.
	storeAway atomic.Bool
}

// process is a program that writes to a log, and ends with its test.
type process struct {
	*exec.Cmd
	dir string
}

func (r *rig) start(t *testing.T, program string, args ...string) *process {
	t.Helper()
	p := &process{exec.Command(program, args...), must(os.MkdirTemp(r.dir, filepath.Base(program)))}
	log := must(os.Create(filepath.Join(p.dir, "log")))
	defer log.Close()
	p.Stdout, p.Stderr, p.Env = log, log, append(os.Environ(), "TMPDIR="+p.dir, "TEMPORAL_VERSION_CHECK_DISABLED=1")
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			log := p.log()
			t.Logf("%s ends:\n%s", p, log[max(len(log)-2000, 0):])
		}
	})
	return p
}

func (p *process) kill() { _, _ = p.Process.Kill(), p.Wait() } // it may have ended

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
	r, s3 := &rig{dir: t.TempDir(), server: "127.0.0.1:" + ports[8]}, "127.0.0.1:"+ports[0]
	if out, err := exec.Command("go", "build", "-o", r.dir, "../../cmd/cluster", "../../cmd/train").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s3})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.storeAway.Load() {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, request)
	}))
	t.Cleanup(front.Close)
	isolate(t, front.URL) // SeaweedFS takes the same keys as its administrator's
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
	return r.start(t, filepath.Join(r.dir, "cluster"), r.flags(t, store, args...)...)
}

func (r *rig) flags(t *testing.T, store string, args ...string) []string {
	return append(args, "--server", r.server, "--store", store, "--queue", t.Name())
}
