package files

import (
	"io"
	"os"
)

// ReadUpTo reads a file, but stops one byte past the limit, so that its reader can refuse one that is too large.
func ReadUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit+1))
}
