//go:build e2e && webkit

package e2e

import (
	"net/url"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestWebKit needs Debian's webkit2gtk-driver, which brings this small browser. CI does not run it.
func TestWebKit(t *testing.T) {
	found, _ := filepath.Glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")
	if found == nil {
		t.Fatal("install webkit2gtk-driver")
	}
	visitWith(t, func(_ string, page *url.URL) *exec.Cmd { return exec.Command(found[0], page.String()) })
}
