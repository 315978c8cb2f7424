//go:build unix

package command_test

import (
	"bufio"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

const childVariable = "COMMAND_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		os.Exit(run("wait", os.Stdout, os.Stderr))
	}
	m.Run()
}

// Each child writes to a pipe whose reader has gone, as after Ctrl-C on "train 2>&1 | tee log".
func TestSignalsLetACommandSave(t *testing.T) {
	for name, c := range map[string]struct {
		first, second syscall.Signal
		pause         time.Duration
	}{
		"an echo of Ctrl-C": {syscall.SIGINT, syscall.SIGINT, 0},
		"two hang-ups":      {syscall.SIGHUP, syscall.SIGHUP, 500 * time.Millisecond},
		"two SIGTERMs":      {syscall.SIGTERM, syscall.SIGTERM, 500 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reader, writer, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			child := exec.Command(os.Args[0])
			child.Env = append(os.Environ(), childVariable+"=1")
			child.Stdout, child.Stderr = writer, writer
			if err := child.Start(); err != nil {
				t.Fatal(err)
			}
			writer.Close()
			if _, err := bufio.NewReader(reader).ReadString('\n'); err != nil {
				t.Fatal(err)
			}
			reader.Close()
			_ = child.Process.Signal(c.first)
			time.Sleep(c.pause)
			_ = child.Process.Signal(c.second)
			if err := child.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}
