//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

const (
	root    = "../../.."
	subPath = "/some/where/"
)

// buildSite runs the commands of the Pages workflow, with the folder that it publishes moved out of the checkout.
var buildSite = sync.OnceValues(func() (string, error) {
	workflow, err := os.ReadFile(filepath.Join(root, ".github/workflows/pages.yml"))
	if err != nil {
		return "", err
	}
	published := string(regexp.MustCompile(`path: (\S+)`).FindSubmatch(workflow)[1])
	dir := filepath.Join(scratch, published)
	for _, step := range regexp.MustCompile(`- run: (.+)`).FindAllStringSubmatch(string(workflow), -1) {
		words := strings.Fields(step[1])
		for i := range words {
			if words[i] == published {
				words[i] = dir
			}
		}
		command := exec.Command(words[0], words[1:]...)
		command.Dir = root
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", step[1], err, output)
		}
	}
	return dir, nil
})

func site(t *testing.T) string {
	dir, err := buildSite()
	check(t, err)
	return dir
}

// server is a static host with no special headers, which has the site under subPath.
type server struct {
	*httptest.Server
	mux *http.ServeMux
	// After stall, the first hears of a request that gets no answer, and the second that the browser has given up on it.
	stalled, abandoned chan struct{}
}

func serve(t *testing.T) *server {
	s := &server{mux: http.NewServeMux(), stalled: make(chan struct{}, 1), abandoned: make(chan struct{}, 1)}
	s.mux.Handle(subPath, http.StripPrefix(subPath, http.FileServer(http.Dir(site(t)))))
	s.mux.HandleFunc("/blog", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><link rel=icon href="data:,"><body style="margin:0">
			<iframe src="%s#frozenlake?slippery=0&seed=1" style="border:0; display:block; width:100vw; height:100vh"></iframe>`, subPath)
	})
	s.Server = httptest.NewServer(s.mux)
	t.Cleanup(s.Close)
	return s
}

// stall leaves the request for one of the site's files unanswered.
func (s *server) stall(file string) {
	s.mux.HandleFunc(subPath+file, func(_ http.ResponseWriter, r *http.Request) {
		s.stalled <- struct{}{}
		<-r.Context().Done()
		s.abandoned <- struct{}{}
	})
}

func TestWebServesTheSiteUntilInterrupted(t *testing.T) {
	command := exec.CommandContext(t.Context(), play, "web", "-o", t.TempDir(), "--serve", "--port", "0")
	output, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	address, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	for _, file := range []string{"", "game.wasm.bin", "worker.js", "icon.png", "scenes/flag/models/best.safetensors"} {
		response, err := http.Get(strings.TrimSpace(address) + file)
		check(t, err)
		size, err := io.Copy(io.Discard, response.Body)
		response.Body.Close()
		if response.StatusCode != http.StatusOK || size == 0 {
			t.Errorf("/%s: %s, %d bytes (%v)", file, response.Status, size, err)
		}
	}
	check(t, command.Process.Signal(os.Interrupt))
	check(t, command.Wait())
}
