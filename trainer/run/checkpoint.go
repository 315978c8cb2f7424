package run

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/textfile"
	"github.com/gymkhana/gymkhana/trainer"
)

// A checkpoint file is a line with its format version, a gob of checkpoint, and the SHA-256 of both.
const (
	checkpointMagic     = "gymkhana checkpoint "
	checkpointHeader    = checkpointMagic + "1\n"
	checkpointExtension = ".checkpoint"
)

// checkpoint is a whole run: it needs no other file to go on, but for the chunks of a replay memory.
type checkpoint struct {
	Scene, Level    string
	Config          []byte
	Seed            uint64
	Kernel          string
	Opponent, Rival *savedPlayer
	Demos           map[string][]byte // demonstration files, by demo_path
	State           trainer.State
	// Chunks names, by behaviour, the files that hold the chunks left out of State.
	Chunks [][]string
}

type savedPlayer struct {
	Name, Script string
	Model        []byte
}

func savePlayer(p *agents.Player) *savedPlayer {
	if p == nil {
		return nil
	}
	saved := &savedPlayer{Name: p.Name, Script: p.Script}
	if p.Model != nil {
		saved.Model = p.Model.Encode()
	}
	return saved
}

func (s *savedPlayer) player() (p *agents.Player, err error) {
	if s == nil {
		return nil, nil
	}
	p = &agents.Player{Name: s.Name, Script: s.Script}
	if s.Model != nil {
		p.Model, err = agents.DecodeModel(s.Model)
	}
	return p, err
}

func (c *checkpoint) encode() ([]byte, error) {
	buffer := bytes.NewBufferString(checkpointHeader)
	if err := gob.NewEncoder(buffer).Encode(c); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(buffer.Bytes())
	return append(buffer.Bytes(), sum[:]...), nil
}

var errNewer = errors.New("it has a later format than this program reads: upgrade Gymkhana")

func decodeCheckpoint(data []byte) (*checkpoint, error) {
	end := len(data) - sha256.Size
	if end < 0 || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil, errors.New("its checksum does not match")
	}
	body, ok := bytes.CutPrefix(data[:end], []byte(checkpointHeader))
	if !ok {
		return nil, errNewer
	}
	c := new(checkpoint)
	err := gob.NewDecoder(bytes.NewReader(body)).Decode(c)
	c.Level = textfile.Stored(c.Level)
	return c, err
}

// checkpoints returns the paths of the folder's checkpoints, the latest first.
func (f *folder) checkpoints() (paths []string, err error) {
	dir := filepath.Join(f.path, checkpointDir)
	entries, err := os.ReadDir(dir)
	for _, entry := range slices.Backward(entries) {
		if number, ok := strings.CutSuffix(entry.Name(), checkpointExtension); ok && strings.Trim(number, "0123456789") == "" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// saveCheckpoint adds a checkpoint, then removes all but the latest keep.
func (f *folder) saveCheckpoint(c *checkpoint, steps int64, keep int) error {
	if err := f.storeChunks(c); err != nil {
		return err
	}
	data, err := c.encode()
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%015d%s", steps, checkpointExtension)
	if err := f.write(filepath.Join(checkpointDir, name), data); err != nil {
		return err
	}
	f.named[name] = c.Chunks
	paths, err := f.checkpoints()
	for _, old := range paths[min(keep, len(paths)):] {
		err = errors.Join(err, os.Remove(old))
	}
	if err != nil {
		return err
	}
	return f.sweepChunks(paths[:min(keep, len(paths))])
}

// loadCheckpoint returns the latest checkpoint that is whole. Later ones are
// named and, once there is one to go on from, set aside.
func (f *folder) loadCheckpoint(notice func(format string, args ...any)) (*checkpoint, error) {
	paths, err := f.checkpoints()
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		c, err := decodeCheckpoint(data)
		if err == nil {
			err = f.fetchChunks(c)
		}
		if errors.Is(err, errNewer) {
			return nil, fault.Inputf("%s: %w", path, err)
		} else if err != nil {
			notice("%s is damaged (%v); trying the checkpoint before it", path, err)
			continue
		}
		for _, damaged := range paths[:i] {
			err = errors.Join(err, os.Rename(damaged, damaged+".damaged"))
		}
		return c, err
	}
	return nil, fault.Inputf("%s has no checkpoint that can be read; to go on from its model, start a new run with --initialize-from %[1]s", f.path)
}
