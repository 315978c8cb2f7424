package run

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/rundir"
)

// A replay memory can take gigabytes, and most of it is the same from one
// checkpoint to the next. So each full chunk of it is a file of its own: deflated,
// written once, named by its SHA-256, and removed when no checkpoint names it.
const chunkExtension = ".chunk"

// chunkID is a chunk's behaviour, by its index, and its number in that behaviour's memory.
type chunkID struct {
	behavior int
	number   int64
}

func chunkName(packed []byte) string {
	return fmt.Sprintf("%x%s", sha256.Sum256(packed), chunkExtension)
}

// storeChunks moves the chunks out of a checkpoint, leaving their names, and writes those that are new.
func (f *checkpoints) storeChunks(c *checkpoint) (err error) {
	stored := map[chunkID]string{}
	c.Chunks = make([][]string, len(c.State.Behaviors))
	for i, b := range c.State.Behaviors {
		memory := b.Learner.Replay
		if memory == nil {
			continue
		}
		for j, chunk := range memory.Chunks {
			id := chunkID{i, memory.FirstChunk + int64(j)}
			name, written := f.stored[id]
			if !written {
				name, err = f.writeChunk(chunk)
				if err != nil {
					return err
				}
			}
			stored[id] = name
			c.Chunks[i] = append(c.Chunks[i], name)
		}
		memory.Chunks = nil
	}
	f.stored = stored
	return nil
}

func (f *checkpoints) writeChunk(chunk []byte) (name string, err error) {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed) // the level is valid
	_, err = w.Write(chunk)
	if err := errors.Join(err, w.Close()); err != nil {
		return "", err
	}
	name = chunkName(packed.Bytes())
	return name, f.Write(filepath.Join(rundir.ChunkDir, name), packed.Bytes())
}

// fetchChunks undoes storeChunks.
func (f *checkpoints) fetchChunks(c *checkpoint) error {
	stored := map[chunkID]string{}
	var unpacked bytes.Buffer
	for i, names := range c.Chunks {
		for j, name := range names {
			path := filepath.Join(rundir.ChunkDir, filepath.Base(name))
			packed, err := f.ReadFile(path)
			if err != nil {
				return err
			}
			if chunkName(packed) != name {
				return fmt.Errorf("the checksum of %s does not match", path)
			}
			unpacked.Reset()
			if _, err := io.Copy(&unpacked, flate.NewReader(bytes.NewReader(packed))); err != nil {
				return err
			}
			memory := c.State.Behaviors[i].Learner.Replay
			memory.Chunks = append(memory.Chunks, bytes.Clone(unpacked.Bytes()))
			stored[chunkID{i, memory.FirstChunk + int64(j)}] = name
		}
	}
	f.stored = stored
	return nil
}

// sweepChunks removes the chunks that no checkpoint names.
func (f *checkpoints) sweepChunks() {
	entries, _ := fs.ReadDir(f.FS(), rundir.ChunkDir) // most runs have none
	if len(entries) == 0 {
		return
	}
	needed := map[string]bool{}
	named := map[string][][]string{}
	for _, saved := range rundir.Checkpoints(f.FS()) {
		chunks, known := f.named[saved.Name]
		if !known { // an earlier process wrote it
			data, err := f.ReadFile(saved.Name)
			if err != nil {
				return // it may need any of them
			}
			if c, err := decodeCheckpoint(data); err == nil {
				chunks = c.Chunks
			}
		}
		named[saved.Name] = chunks
		for _, name := range slices.Concat(chunks...) {
			needed[name] = true
		}
	}
	f.named = named
	for _, entry := range entries {
		if !needed[entry.Name()] && strings.HasSuffix(entry.Name(), chunkExtension) {
			f.Discard(filepath.Join(rundir.ChunkDir, entry.Name()))
		}
	}
}
