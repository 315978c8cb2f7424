package files_test

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gymkhana/gymkhana/internal/files"
)

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := files.Write("good", []byte("old")); err != nil {
		t.Fatal(err)
	}
	// A limit on the size of files stands in for a full disk.
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	replaced := files.Write("good", make([]byte, 2<<20))
	_, added := files.WriteNew("good", make([]byte, 2<<20))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if replaced == nil || added == nil || !strings.HasPrefix(replaced.Error(), "cannot write good: ") {
		t.Errorf("the errors are %v and %v", replaced, added)
	}
	holds(t, "good", "old")
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("the folder has %v", entries)
	}
}

func TestLinksAndPermissionsLast(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("private", nil, 0o600), os.Symlink("private", "link"), files.Write("link", []byte("new"))); err != nil {
		t.Fatal(err)
	}
	holds(t, "private", "new")
	if info, _ := os.Stat("private"); info.Mode().Perm() != 0o600 {
		t.Error("the mode is now", info.Mode())
	}
}
