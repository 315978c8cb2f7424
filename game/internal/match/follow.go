package match

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/rundir"
)

// Follower keeps the players that are runs up to date, while train writes newer models.
type Follower struct {
	written map[string]time.Time // by run
}

// runOf returns the folder of the run that a player is named for, by its path or its id, or "".
func runOf(p agents.Player) string {
	name := p.Name
	if p.Handicap > 0 {
		name = name[:max(strings.LastIndex(name, "@"), 0)]
	}
	for _, dir := range []string{name, filepath.Join(rundir.DefaultResults, name)} {
		if rundir.IsRun(dir) {
			return dir
		}
	}
	return ""
}

// Poll gives each run's seats its model, if that has changed since the last call.
func (f *Follower) Poll(m *Match) error {
	if f.written == nil {
		f.written = map[string]time.Time{}
	}
	for _, p := range m.Players {
		run := runOf(p)
		if m.Recording != nil || run == "" || slices.Contains(Choices(m.Scene), p.Name) {
			continue
		}
		path := rundir.ModelPath(run)
		info, err := os.Stat(path)
		if err != nil || info.IsDir() || info.ModTime().Equal(f.written[p.Name]) {
			continue
		}
		f.written[p.Name] = info.ModTime()
		p.Model, err = agents.LoadModel(path)
		if err != nil {
			return err
		}
		if err := m.Update(p); err != nil {
			return err
		}
	}
	return nil
}

// Update puts a newer version of a player in the seats that have its name.
func (m *Match) Update(p agents.Player) error {
	for i := range m.Players {
		if m.Players[i].Name == p.Name {
			if err := m.Replace(i, p); err != nil {
				return err
			}
		}
	}
	return nil
}
