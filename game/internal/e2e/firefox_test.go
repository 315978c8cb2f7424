//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// firefoxSettings send whatever Firefox would ask of other hosts to the test's own server, and allow WebGL with no GPU.
const firefoxSettings = `
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]s);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]s);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.dns.disablePrefetch", true);
user_pref("network.trr.mode", 5);
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("webgl.force-enabled", true);
`

func TestFirefox(t *testing.T) {
	visitWith(t, func(home string, page *url.URL) *exec.Cmd {
		check(t, os.WriteFile(filepath.Join(home, "user.js"), fmt.Appendf(nil, firefoxSettings, page.Port()), 0o666))
		return exec.Command("firefox-esr", "--no-remote", "--profile", home, "--width", "480", "--height", "400", page.String())
	})
}

// visitWith has a browser play a match, a replay and "Watch it learn", as testdata/visit.html directs.
func visitWith(t *testing.T, browser func(home string, page *url.URL) *exec.Cmd) {
	startDisplay(t)
	s := serve(t)
	replay, summary := recordMatch(t)
	var seen atomic.Value
	seen.Store("")
	s.mux.HandleFunc("/visit", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/visit.html") })
	s.mux.HandleFunc("/match.replay", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, replay) })
	s.mux.HandleFunc("POST /seen", func(_ http.ResponseWriter, r *http.Request) {
		if text, err := io.ReadAll(r.Body); err == nil {
			seen.Store(string(text))
		}
	})
	page, err := url.Parse(s.URL + "/visit")
	check(t, err)

	home, err := os.MkdirTemp(scratch, "home")
	check(t, err)
	command := browser(home, page)
	command.Env = append(os.Environ(), "HOME="+home)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, command.Start())
	defer command.Wait()                                      //nolint:errcheck // it is killed
	defer syscall.Kill(-command.Process.Pid, syscall.SIGKILL) //nolint:errcheck // it may have ended

	read := func() string { return seen.Load().(string) }
	for _, step := range []string{"menu", "finished", "mean score"} {
		await(t, step+"|the end", read)
	}
	all := await(t, "the end", read)
	if !strings.Contains(all, summary) || !strings.Contains(all, "models/cartpole/yours-1") {
		t.Errorf("want %q and a stored model, but the browser saw:\n%s", summary, all)
	}
}
