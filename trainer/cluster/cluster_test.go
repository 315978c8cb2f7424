package cluster_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/cluster"
)

const secret = "hush-9f3a71c2"

// isolate moves to an empty folder, and replaces the user's Temporal and AWS settings by the test's.
func isolate(t *testing.T, s3 string) {
	t.Chdir(t.TempDir())
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TEMPORAL_") || strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "") // so that it is put back
			os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"TEMPORAL_CONFIG_FILE": "none.toml", "TEMPORAL_API_KEY": secret, "TEMPORAL_TLS": "false",
		"AWS_CONFIG_FILE": "none", "AWS_SHARED_CREDENTIALS_FILE": "none",
		"AWS_ENDPOINT_URL": s3, "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": secret,
	} {
		t.Setenv(name, value)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestSubmitSaysWhatIsWrong(t *testing.T) {
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	isolate(t, broken.URL)
	write(t, "good.yaml", "scene: cartpole")
	write(t, "bad.yaml", "scene: cartpole\nseed: 3")
	server := broken.Listener.Addr().String()
	for _, c := range []struct {
		study, store, want string
		status             int
	}{
		{"bad.yaml", "store", `bad.yaml:2: unknown key "seed"`, 2},
		{"good.yaml", "store", "cannot reach the Temporal server at " + server, 1},
		{"good.yaml", filepath.Join("unmounted", "store"), "cannot reach the store", 1},
		{"good.yaml", "s3://bucket/prefix", "cannot reach the store s3://bucket/prefix", 1},
		{"good.yaml", "s3://tester:" + secret + "@bucket", "keys go in AWS_ACCESS_KEY_ID", 2},
	} {
		var out strings.Builder
		status := cluster.Run(t.Context(), []string{"submit", c.study, "--store", c.store, "--server", server}, &out, &out, builtin.All...)
		if status != c.status || !strings.Contains(out.String(), c.want) || strings.Contains(out.String(), secret) {
			t.Errorf("%+v: status %d, %s", c, status, out.String())
		}
	}
}
