package bucket_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gymkhana/gymkhana/trainer/cluster/internal/bucket"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
)

// serve starts a store on the loopback address, and puts its settings in place of the user's.
func serve(t *testing.T, handler http.HandlerFunc) (profiles string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	profiles = filepath.Join(t.TempDir(), "credentials")
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_REGION", "us-east-1")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", profiles)
	t.Setenv("AWS_CONFIG_FILE", profiles+".none")
	return profiles
}

func open(t *testing.T) *bucket.Bucket {
	t.Helper()
	b, err := bucket.Open(t.Context(), "s3://studies/prefix")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%[1]s</Message></Error>", code)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestNoSettingFailsInSilence(t *testing.T) {
	for setting, want := range map[string]string{
		"AWS_PROFILE=typo":                          `cannot use the AWS profile "typo"`,
		"AWS_PROFILE=role":                          `the AWS profile "role" has no keys`,
		"AWS_PROFILE=half":                          "must both be set",
		"AWS_ACCESS_KEY_ID=alone":                   "must both be set",
		"AWS_ENDPOINT_URL=http://127.0.0.1:1/s3":    "AWS_ENDPOINT_URL must have no path",
		"AWS_ENDPOINT_URL_S3=127.0.0.1:1":           "AWS_ENDPOINT_URL_S3 must be https://",
		"AWS_ENDPOINT_URL=http://a:b@127.0.0.1:1/":  "AWS_ENDPOINT_URL must be https://",
		"AWS_ENDPOINT_URL_S3=http://127.0.0.1:1/s3": "AWS_ENDPOINT_URL_S3 must have no path",
	} {
		t.Run(setting, func(t *testing.T) {
			profiles := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
			write(t, profiles, "[role]\nrole_arn = x\n[half]\naws_access_key_id = x\n")
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			if _, err := bucket.Open(t.Context(), "s3://studies"); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestARefusalSaysThatThereWereNoKeys(t *testing.T) {
	serve(t, func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusForbidden, "AccessDenied") })
	if _, err := open(t).List(t.Context(), "a"); !strings.Contains(fmt.Sprint(err), "no keys were found") {
		t.Error(err)
	}
}

func TestACredentialProcessRunsOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the process is a shell script")
	}
	profiles := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Authorization"), "Credential=made/") {
			t.Error("a request was not signed with the process's key")
		}
	})
	write(t, profiles+".sh", `echo >> "$0.runs"; echo '{"Version": 1, "AccessKeyId": "made", "SecretAccessKey": "up"}'`)
	write(t, profiles, "[default]\ncredential_process = sh "+profiles+".sh\n")
	b := open(t)
	for range 3 {
		if err := b.Create(t.Context(), "a", []byte("x")); err != nil {
			t.Fatal(err)
		}
	}
	if runs, _ := os.ReadFile(profiles + ".sh.runs"); len(runs) != 1 {
		t.Errorf("it ran %d times", len(runs))
	}
}

func TestEachAnswerToAWriteHasItsMeaning(t *testing.T) {
	for _, c := range []struct {
		status int
		code   string
		want   error
	}{
		{http.StatusConflict, "ConditionalRequestConflict", nil},
		{http.StatusServiceUnavailable, "SlowDown", nil},
		{http.StatusPreconditionFailed, "PreconditionFailed", fs.ErrExist},
		{http.StatusBadRequest, "EntityTooLarge", store.ErrTooLarge},
		{http.StatusRequestEntityTooLarge, "", store.ErrTooLarge},
	} {
		var requests atomic.Int64
		serve(t, func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), "the text") || r.Header.Get("If-None-Match") != "*" {
				t.Errorf("%s: the request has %q and %v", c.code, body, r.Header)
			}
			if requests.Add(1) <= 2 {
				refuse(w, c.status, c.code)
			}
		})
		if err := open(t).Create(t.Context(), "a", []byte("the text")); !errors.Is(err, c.want) {
			t.Errorf("%d %s: got %v, want %v", c.status, c.code, err, c.want)
		}
	}
}

func TestADownloadThatStallsIsGivenUp(t *testing.T) {
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "100000")
		w.Header().Set("Last-Modified", time.Now().UTC().Format(http.TimeFormat))
		_, _ = w.Write(make([]byte, 50_000))
		<-r.Context().Done() // so the test ends only if the client hangs up
	})
	guarded := store.Guarded{Inner: open(t)}
	_, err := stall.Guard(t.Context(), time.Second, func(ctx context.Context) ([]byte, error) { return guarded.Read(ctx, "a") })
	if !errors.Is(err, store.ErrStalled) {
		t.Error(err)
	}
}
