package cli

import (
	"embed"
	"fmt"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
)

// starter is the module that train new writes. Its scene is a package of ours,
// so that it is compiled and tested; files that must not be have the suffix .txt.
//
//go:embed all:internal/starter
var starter embed.FS

const (
	starterDir   = "internal/starter"
	engineModule = "github.com/gymkhana/gymkhana"
	// goVersion is that of the engine's go.mod.
	goVersion = "1.26.0"
)

var sceneName = regexp.MustCompile(`^[a-z]([a-z0-9_-]{0,38}[a-z0-9])?$`)

var playCommands = []string{"scene", "replay", "web"}

type newCommand struct {
	Name string `arg:"" help:"The folder to make. Its name becomes the scene's."`
}

func (c *newCommand) Run(a *app, line *kong.Context) error {
	dir, err := filepath.Abs(c.Name)
	if err != nil {
		return err
	}
	name := strings.ToLower(filepath.Base(dir))
	entries, err := os.ReadDir(dir)
	switch {
	case c.Name == "" || !sceneName.MatchString(name):
		return fault.Inputf("%q cannot name a game: use up to 40 of a-z, 0-9, - and _, starting with a letter and ending in a letter or digit, as in my-game", c.Name)
	case slices.Contains(playCommands, name), slices.ContainsFunc(line.Model.Children, func(command *kong.Node) bool { return command.Name == name }):
		return fault.Inputf("%s is a command of train or play, so it cannot name a game", name)
	case err != nil && !os.IsNotExist(err):
		return fault.Input(err)
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != ".git" }):
		return fault.Inputf("%s is not empty, so it is left alone; choose another name", c.Name)
	}
	if err := writeModule(dir, name); err != nil {
		return err
	}
	return a.print(map[string]string{"dir": dir, "scene": name}, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote the game %s; its rules are in scene.go. Next:\n  cd %s\n  go mod tidy\n", name, quote(c.Name))
		fmt.Fprintf(w, "  go run ./cmd/train %s\n  go run ./cmd/play %[1]s results/%[1]s\n", name)
	})
}

func writeModule(dir, name string) error {
	rename := strings.NewReplacer(
		"ackage starter", "ackage "+packageName(name), "starter.Definition", packageName(name)+".Definition", "starter", name)
	write := func(file, text string) error {
		path := filepath.Join(dir, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return files.Write(path, []byte(text))
	}
	if err := write("go.mod", fmt.Sprintf("module example.com/%s\n\ngo %s\n%s", name, goVersion, requirement())); err != nil {
		return err
	}
	return fs.WalkDir(starter, starterDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := starter.ReadFile(path)
		if err != nil {
			return err
		}
		return write(strings.TrimSuffix(strings.TrimPrefix(path, starterDir), ".txt"), rename.Replace(string(text)))
	})
}

// packageName returns a name that Go allows, and that the module's commands do not use for something else.
func packageName(scene string) string {
	name := strings.NewReplacer("-", "", "_", "").Replace(scene)
	if token.IsKeyword(name) || slices.Contains([]string{"main", "init", "documentation", "cli", "game"}, name) {
		return name + "scene"
	}
	return name
}

// requirement pins the engine to this program's version, if that was downloaded.
// Otherwise go mod tidy takes the latest.
func requirement() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == engineModule && m.Sum != "" {
				return fmt.Sprintf("\nrequire %s %s\n", m.Path, m.Version)
			}
		}
	}
	return ""
}
