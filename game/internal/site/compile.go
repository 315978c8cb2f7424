package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// programFile is gzipped whatever the server does, and the page unpacks it. Its
// name does not end in .gz, since some servers would have the browser do that first.
const programFile = "game.wasm.bin"

// compile returns the running program as WebAssembly, and the toolchain's script that runs it.
func compile(ctx context.Context) (program, support []byte, err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, nil, errors.New("making the site needs the Go toolchain: install Go, so that the command go is on the PATH")
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Path == "command-line-arguments" {
		return nil, nil, errors.New("this program does not know its own package: run it by its folder, as in go run ./cmd/play web")
	}
	scratch, err := os.MkdirTemp("", "gymkhana-web")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)

	dir := "" // the current module, if it has the package
	if _, err := goTool(ctx, dir, "list", info.Path); err != nil {
		dir = scratch
		if err := require(ctx, dir, info); err != nil {
			return nil, nil, fmt.Errorf("making the site needs the source of %s: run play web in its module, or go install a published version (%w)", info.Path, err)
		}
	}
	output := filepath.Join(scratch, "game.wasm")
	if _, err := goTool(ctx, dir, "build", "-trimpath", "-ldflags=-s -w", "-o", output, info.Path); err != nil {
		return nil, nil, err
	}
	root, err := goTool(ctx, dir, "env", "GOROOT")
	if err != nil {
		return nil, nil, err
	}
	support, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, nil, err
	}
	program, err = os.ReadFile(output)
	return program, support, err
}

// require makes a module in dir that has the program's package, at the version it was built from.
func require(ctx context.Context, dir string, info *debug.BuildInfo) error {
	if info.Main.Sum == "" {
		return errors.New("it was built from a checkout")
	}
	_, err := goTool(ctx, dir, "mod", "init", "site")
	if err == nil {
		_, err = goTool(ctx, dir, "get", info.Path+"@"+info.Main.Version)
	}
	return err
}

func goTool(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), "GOOS=js", "GOARCH=wasm"), &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(output)), nil
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Write(data) //nolint:errcheck // a buffer takes everything
	w.Close()
	return packed.Bytes()
}
