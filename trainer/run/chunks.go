package run

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// A replay memory can take gigabytes, and most of it is the same from one
// checkpoint to the next. So each full chunk of it is a file of its own: deflated,
// written once, named by its SHA-256, and removed when no checkpoint names it.
const (
	chunkDir       = checkpointDir + "/replay"
	chunkExtension = ".chunk"
)

// chunkID is a chunk's behaviour, by its index, and its number in that behaviour's memory.
type chunkID struct {
	behavior int
	number   int64
}

func chunkName(packed []byte) string {
	return fmt.Sprintf("%x%s", sha256.Sum256(packed), chunkExtension)
}

// storeChunks moves the chunks out of a checkpoint, leaving their names, and writes those that are new.
func (f *folder) storeChunks(c *checkpoint) error {
	stored := map[chunkID]string{}
	c.Chunks = make([][]string, len(c.State.Behaviors))
	for i, b := range c.State.Behaviors {
		memory := b.Learner.Replay
		if memory == nil {
			continue
		}
		for j, chunk := range memory.Chunks {
			id := chunkID{i, memory.FirstChunk + int64(j)}
			name, err := f.stored[id], error(nil)
			if name == "" {
				if name, err = f.writeChunk(chunk); err != nil {
					return err
				}
			}
			stored[id], c.Chunks[i] = name, append(c.Chunks[i], name)
		}
		memory.Chunks = nil
	}
	f.stored = stored
	return nil
}

func (f *folder) writeChunk(chunk []byte) (name string, err error) {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed) // the level is valid
	_, err = w.Write(chunk)
	if err := errors.Join(err, w.Close(), os.MkdirAll(filepath.Join(f.path, chunkDir), 0o777)); err != nil {
		return "", err
	}
	name = chunkName(packed.Bytes())
	return name, f.write(filepath.Join(chunkDir, name), packed.Bytes())
}

// fetchChunks undoes storeChunks.
func (f *folder) fetchChunks(c *checkpoint) error {
	stored := map[chunkID]string{}
	var unpacked bytes.Buffer
	for i, names := range c.Chunks {
		for j, name := range names {
			path := filepath.Join(f.path, chunkDir, filepath.Base(name))
			packed, err := os.ReadFile(path)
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
			memory.Chunks, stored[chunkID{i, memory.FirstChunk + int64(j)}] = append(memory.Chunks, bytes.Clone(unpacked.Bytes())), name
		}
	}
	f.stored = stored
	return nil
}

// sweepChunks removes the chunks that none of the kept checkpoints names.
func (f *folder) sweepChunks(kept []string) error {
	files, _ := os.ReadDir(filepath.Join(f.path, chunkDir)) // most runs have none
	if len(files) == 0 {
		return nil
	}
	// Left alone, the garbage of saving would grow as large as the memory before it is collected.
	defer debug.FreeOSMemory()
	needed, named := map[string]bool{}, map[string][][]string{}
	for _, path := range kept {
		chunks, known := f.named[filepath.Base(path)]
		if !known { // an earlier process wrote it
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			if c, err := decodeCheckpoint(data); err == nil {
				chunks = c.Chunks
			}
		}
		named[filepath.Base(path)] = chunks
		for _, names := range chunks {
			for _, name := range names {
				needed[name] = true
			}
		}
	}
	f.named = named
	var err error
	for _, file := range files {
		if !needed[file.Name()] && strings.HasSuffix(file.Name(), chunkExtension) {
			err = errors.Join(err, os.Remove(filepath.Join(f.path, chunkDir, file.Name())))
		}
	}
	return err
}
