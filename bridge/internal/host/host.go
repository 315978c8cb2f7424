// Package host runs the Python processes that step Gymnasium's and PettingZoo's
// environments. Their program is in bridge/python/gymkhana/host.
package host

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	greeting = "gymkhana host\n"
	// defaultPatience is how long one call of an environment may take.
	defaultPatience = 60 * time.Second
	// heartbeat is how often a host's silence is counted. Unlike a clock, the count stands still while a laptop sleeps.
	heartbeat = 250 * time.Millisecond
	// grace is how long a host gets to close its environments, or to say where it hangs.
	grace = time.Second
	// mostTrace is how much of Python's report of a crash is kept.
	mostTrace = 8 << 10
)

// Host is one process. Any goroutine may send it calls, which it answers in order.
type Host struct {
	process  *os.Process
	patience time.Duration
	ended    chan struct{}

	sending  sync.Mutex
	requests io.WriteCloser

	mutex   sync.Mutex
	waiting []*Call
	silence time.Duration
	hung    bool
	err     error // why it answers no more
}

// Start starts a host, which is ready for calls at once. program is the folder of its Python files.
func Start(program fs.FS) (*Host, error) {
	source := func(name string) string {
		text, _ := fs.ReadFile(program, name+".py") // it is embedded
		return string(text)
	}
	patience, err := patience()
	if err != nil {
		return nil, err
	}
	python := cmp.Or(os.Getenv("GYMKHANA_PYTHON"), "python3")
	command := exec.Command(python, "-c", source("boot"))
	command.SysProcAttr = attributes()
	// There is a host for each core already. The user's own settings come later, and so count.
	command.Env = append([]string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "PYGAME_HIDE_SUPPORT_PROMPT=1"}, os.Environ()...)
	h := &Host{patience: patience, ended: make(chan struct{})}
	started := make(chan error)
	go h.run(command, started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("cannot start Python: %w\nInstall Python 3.9 or later and run pip install gymnasium, or set GYMKHANA_PYTHON to a Python that has it", err)
	}
	go h.watch()
	var files [][2]string
	for _, name := range []string{"spaces", "games", "loop"} {
		files = append(files, [2]string{name, source(name)})
	}
	// If this fails the process has ended, and the first call says why.
	_ = json.NewEncoder(h.requests).Encode(map[string]any{"trainer": os.Getpid(), "files": files})
	return h, nil
}

func patience() (time.Duration, error) {
	text := os.Getenv("GYMKHANA_TIMEOUT")
	if text == "" {
		return defaultPatience, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds >= 1 && seconds <= 1e9) {
		return 0, fmt.Errorf("GYMKHANA_TIMEOUT must be a number of seconds, at least 1, not %q", text)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

// run sees the process from its start to its end.
func (h *Host) run(command *exec.Cmd, started chan<- error) {
	// Linux kills the process when the thread that started it ends, so that thread must be ours.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	requests, requestsErr := command.StdinPipe()
	replies, repliesErr := command.StdoutPipe()
	var printed output
	command.Stderr = &printed
	command.WaitDelay = grace
	if err := cmp.Or(requestsErr, repliesErr, command.Start()); err != nil {
		started <- err
		return
	}
	h.process, h.requests = command.Process, requests
	started <- nil
	listened := make(chan struct{})
	go func() {
		h.listen(bufio.NewReaderSize(replies, 64<<10))
		close(listened)
	}()
	exit := command.Wait()
	kill(h.process) // whatever it started
	<-listened

	h.mutex.Lock()
	defer h.mutex.Unlock()
	why := fmt.Sprintf("%s ended unexpectedly (%v)", command.Path, cmp.Or(exit, errors.New("exit status 0")))
	if h.hung {
		why = fmt.Sprintf("the environment has not answered for %v; if it is only slow, set GYMKHANA_TIMEOUT to more seconds", h.patience)
	}
	h.err = cmp.Or(h.err, errors.New(strings.TrimSpace(why+"\n"+printed.trace.String())))
	for _, c := range h.waiting {
		c.done <- h.err
	}
	h.waiting = nil
	close(h.ended)
}

// listen hands each reply to its call, until the process ends.
func (h *Host) listen(replies *bufio.Reader) {
	// Python's own start-up files may print before the script runs.
	for line := ""; line != greeting; {
		var err error
		line, err = replies.ReadString('\n')
		if err != nil {
			return
		}
	}
	var header [8]byte
	for {
		if _, err := io.ReadFull(replies, header[:]); err != nil {
			return
		}
		status, size := binary.LittleEndian.Uint32(header[:]), binary.LittleEndian.Uint32(header[4:])
		c := h.next()
		if status == working {
			continue
		}
		if c == nil {
			c = NewCall() // a failure to start may come before any call
		}
		if err := c.read(replies, int(size)); err != nil {
			return
		}
		h.answer(c, status)
	}
}

// next notes a sign of life, and returns the call that the host is working on.
func (h *Host) next() *Call {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.silence = 0
	if len(h.waiting) == 0 {
		return nil
	}
	return h.waiting[0]
}

func (h *Host) answer(c *Call, status uint32) {
	var err error
	if status != done {
		err = errors.New(string(c.reply))
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if status == unable || len(h.waiting) == 0 {
		h.err = err
		kill(h.process)
		return
	}
	h.waiting = h.waiting[:copy(h.waiting, h.waiting[1:])]
	c.done <- err
}

// watch ends a host that keeps a call waiting for too long.
func (h *Host) watch() {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for !h.countSilence() {
		select {
		case <-h.ended:
			return
		case <-ticker.C:
		}
	}
	askForTrace(h.process)
	h.killAfter(grace)
}

func (h *Host) countSilence() (hung bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if len(h.waiting) > 0 {
		h.silence += heartbeat
	}
	h.hung = h.silence > h.patience
	return h.hung
}

func (h *Host) killAfter(delay time.Duration) {
	select {
	case <-h.ended:
	case <-time.After(delay):
		kill(h.process)
		<-h.ended
	}
}

// Send queues a call, which must be waited for before it is used again.
func (h *Host) Send(c *Call) {
	h.sending.Lock()
	defer h.sending.Unlock()
	h.mutex.Lock()
	err := h.err
	if err == nil {
		h.waiting = append(h.waiting, c)
	}
	h.mutex.Unlock()
	if err != nil {
		c.done <- err
		return
	}
	_, _ = h.requests.Write(c.message()) // if the process has ended, run tells the call why
}

// Alive reports whether the host may still answer.
func (h *Host) Alive() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.err == nil
}

// Stop ends the process, and waits for that.
func (h *Host) Stop() {
	h.requests.Close()
	h.killAfter(grace)
}

// output passes on what a host prints, but keeps Python's report of a crash or a hang for the error.
type output struct{ trace strings.Builder }

func (o *output) Write(text []byte) (int, error) {
	start := string(text[:min(len(text), 32)])
	switch {
	case o.trace.Len() == 0 && !strings.HasPrefix(start, "Fatal Python error") && !strings.HasPrefix(start, "Stack (most recent"):
		_, _ = os.Stderr.Write(text) // the host must go on, even if nobody listens
	case o.trace.Len() < mostTrace:
		o.trace.Write(text)
	}
	return len(text), nil
}
