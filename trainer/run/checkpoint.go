package run

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/internal/textfile"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/folder"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/keep"
	"github.com/gymkhana/gymkhana/trainer/internal/saved"
)

// A checkpoint file is this line, a gob of checkpoint, and the SHA-256 of both.
const checkpointHeader = "gymkhana checkpoint 1\n"

// checkpoint is a whole run: it needs no other file to go on, but for the chunks of a replay memory.
type checkpoint struct {
	Scene, Level    string
	EvaluationLevel string
	Config          []byte
	Seed            uint64
	Kernel          string
	Opponent, Rival *players.Stored
	Demos           map[string][]byte // demonstration files, by demo_path
	State           saved.State
	// Chunks names, by behaviour, the files that hold the chunks left out of State.
	Chunks [][]string
	// Models are those that the folder keeps.
	Models []keep.Model
	// StatesGrids says that Config tells how small grids are read. Without it, they are flattened.
	StatesGrids bool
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

// checkpoints reads and writes those of one folder.
type checkpoints struct {
	*folder.Folder
	// The files of replay chunks: those of the latest checkpoint, and those that each checkpoint file names.
	stored map[chunkID]string
	named  map[string][][]string
}

func checkpointsIn(f *folder.Folder) *checkpoints {
	return &checkpoints{Folder: f, named: map[string][][]string{}}
}

// save adds a checkpoint, then removes all but the latest few.
func (f *checkpoints) save(c *checkpoint, steps int64, few int) error {
	if err := f.storeChunks(c); err != nil {
		return err
	}
	data, err := c.encode()
	if err != nil {
		return err
	}
	name := rundir.CheckpointName(steps)
	if err := f.Write(name, data); err != nil {
		return err
	}
	f.named[name] = c.Chunks
	all := rundir.Checkpoints(f.FS())
	for _, old := range all[:max(len(all)-few, 0)] {
		f.Discard(old.Name)
	}
	f.sweepChunks()
	return nil
}

// load returns the latest checkpoint that is whole. Later ones are
// named and, once there is one to go on from, set aside.
func (f *checkpoints) load(notice func(format string, args ...any)) (*checkpoint, error) {
	var damaged []string
	for _, file := range slices.Backward(rundir.Checkpoints(f.FS())) {
		path := filepath.Join(f.Path(), file.Name)
		data, err := f.ReadFile(file.Name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path(), err)
		}
		c, err := decodeCheckpoint(data)
		if err == nil {
			err = f.fetchChunks(c)
		}
		switch {
		case errors.Is(err, errNewer):
			return nil, fault.Inputf("%s: %w", path, err)
		case err != nil:
			notice("%s is damaged (%v); trying the checkpoint before it", path, err)
			damaged = append(damaged, file.Name)
		default:
			return c, f.setAside(damaged)
		}
	}
	return nil, fault.Inputf("%s has no checkpoint that can be read; to go on from its model, start a new run with --initialize-from %[1]s", f.Path())
}

func (f *checkpoints) setAside(damaged []string) error {
	for _, name := range damaged {
		if err := files.Retry(func() error { return f.Rename(name, name+".damaged") }); err != nil {
			return err
		}
	}
	return nil
}
