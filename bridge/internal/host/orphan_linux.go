package host

import "syscall"

// dieWithParent reaches even a host that hangs in C, where the script's own watch cannot run.
func dieWithParent(a *syscall.SysProcAttr) { a.Pdeathsig = syscall.SIGKILL }
