//go:build unix

package server

import (
	"io"
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// eagerTime is how long a request is watched for, before the thread sleeps.
const eagerTime = 100 * time.Microsecond

// eagerReader spares a client that steps in a tight loop the time that a sleeping thread takes
// to wake, which is more than a step of one copy. For a slower client it spends no CPU.
type eagerReader struct {
	*os.File
	watched []unix.PollFd
	prompt  bool // whether the last request came within eagerTime
}

// eagerly returns a reader for the requests of a server that keeps so many threads busy.
func eagerly(in io.Reader, threads int) io.Reader {
	file, ok := in.(*os.File)
	if !ok || threads >= runtime.GOMAXPROCS(0) {
		return in
	}
	return &eagerReader{File: file, watched: []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLIN}}}
}

func (r *eagerReader) Read(p []byte) (int, error) {
	start := time.Now()
	for r.prompt && time.Since(start) < eagerTime {
		ready, err := unix.Poll(r.watched, 0)
		if ready > 0 || err != nil {
			break
		}
	}
	n, err := r.File.Read(p)
	r.prompt = time.Since(start) < eagerTime
	return n, err
}
