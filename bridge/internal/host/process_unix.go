//go:build unix

package host

import (
	"os"
	"syscall"
)

// attributes give a host a process group of its own, which Ctrl-C does not reach and kill ends whole.
func attributes() *syscall.SysProcAttr {
	a := &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(a)
	return a
}

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

func askForTrace(p *os.Process) { _ = p.Signal(syscall.SIGUSR1) }
