package files_test

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/gymkhana/gymkhana/internal/files"
)

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, want %q (%v)", path, got, want, err)
	}
}

func TestANewFileTakesAFreeName(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"a.txt", "a-2.txt", "a-3.txt"}
	for _, want := range names {
		if got, err := files.WriteNew("a.txt", []byte(want)); err != nil || got != want {
			t.Errorf("got %s, want %s (%v)", got, want, err)
		}
	}
	for _, name := range names {
		holds(t, name, name)
	}
	if entries, _ := os.ReadDir("."); len(entries) != len(names) {
		t.Errorf("the folder has %v", entries)
	}
}

func TestACreatedFileNeverChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	root, err := os.OpenRoot(".")
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if err := files.CreateIn(root, "a", []byte("first")); err != nil {
		t.Fatal(err)
	}
	if err := files.CreateIn(root, "a", []byte("second")); !errors.Is(err, fs.ErrExist) {
		t.Error(err)
	}
	holds(t, "a", "first")
}

func TestOnlyAFileThatIsHeldIsTriedAgain(t *testing.T) {
	held := syscall.EBUSY
	if runtime.GOOS == "windows" {
		held = syscall.Errno(32)
	}
	tries := 0
	err := files.Retry(func() error {
		tries++
		if tries < 4 {
			return &os.LinkError{Err: held}
		}
		return fs.ErrNotExist
	})
	if tries != 4 || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%d tries: %v", tries, err)
	}
}
