//go:build !darwin

package folder

import (
	"fmt"
	"os"
)

// pathOf asks the system where an open folder is, and returns "" if it does not say.
// Windows need not, as it lets nobody move a folder that is open.
func pathOf(dir *os.File) string {
	path, _ := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", dir.Fd()))
	return path
}
