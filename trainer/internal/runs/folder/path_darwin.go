package folder

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pathOf asks the system where an open folder is, and returns "" if it does not say.
func pathOf(dir *os.File) string {
	var path [unix.PathMax]byte
	_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, dir.Fd(), syscall.F_GETPATH, uintptr(unsafe.Pointer(&path)))
	return unix.ByteSliceToString(path[:])
}
