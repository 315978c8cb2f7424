package studies

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gymkhana/gymkhana/internal/rundir"
)

// A run's folder is stored as a zip archive. Most of one that can be resumed is
// the same from one checkpoint to the next: the replay memory's chunks, and the
// models that the run keeps. Those are stored beside the archive, once each.
const (
	chunkIndexFile = "chunks.json"
	leastChunk     = 256 << 10 // a smaller model is not worth a request of its own
)

// chunkIndex leads from files of a run's folder to their names in the store.
type chunkIndex map[string]string

// dirs returns the folders in the store that the chunks are in.
func (c chunkIndex) dirs() (dirs []string) {
	for _, name := range c {
		dirs = append(dirs, path.Dir(name))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// isChunk reports whether a file is stored on its own. None of them changes under its name.
func isChunk(name string, entry fs.DirEntry) bool {
	if path.Dir(name) != rundir.ModelDir {
		return path.Dir(name) == rundir.ChunkDir
	}
	info, err := entry.Info()
	return err == nil && info.Size() >= leastChunk
}

// An archiver stores the folder of one task's run, again and again.
type archiver struct {
	storedFiles
	task   string
	chunks chunkIndex // of the last archive
}

// pack returns an archive of a folder, and the index of its chunks, of which it stores the new ones.
// A resumable archive has the latest checkpoint, and any other none.
func (a *archiver) pack(ctx context.Context, folder fs.FS, resumable bool) ([]byte, chunkIndex, error) {
	unwanted := map[string]bool{rundir.LockFile: true, rundir.CheckpointDir: !resumable}
	checkpoints := rundir.Checkpoints(folder)
	for _, older := range checkpoints[:max(len(checkpoints)-1, 0)] {
		unwanted[older.Name] = true
	}
	var packed bytes.Buffer
	var chunks []string
	archive := zip.NewWriter(&packed)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && unwanted[name]:
			return fs.SkipDir
		case entry.IsDir() || unwanted[name]:
			return nil
		case resumable && isChunk(name, entry):
			chunks = append(chunks, name)
			return nil
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		return addFile(archive, name, data)
	})
	if err != nil {
		return nil, nil, err
	}
	index, err := a.storeChunks(ctx, folder, chunks)
	if err == nil && len(index) > 0 {
		err = addFile(archive, chunkIndexFile, encode(index))
	}
	if err == nil {
		err = archive.Close()
	}
	return packed.Bytes(), index, err
}

func addFile(archive *zip.Writer, name string, data []byte) error {
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store}) // weights hardly shrink
	if err == nil {
		_, err = file.Write(data)
	}
	return err
}

func (a *archiver) storeChunks(ctx context.Context, folder fs.FS, names []string) (chunkIndex, error) {
	if len(names) == 0 {
		return nil, nil
	}
	// The store is asked, since another attempt at the task may have added or discarded some.
	dir := chunkDir(a.task)
	present, err := a.list(ctx, dir)
	if err != nil {
		return nil, err
	}
	isPresent := func(stored string) bool {
		_, found := slices.BinarySearch(present, stored)
		return found
	}
	index := chunkIndex{}
	for _, name := range names {
		stored := a.chunks[name]
		if stored != "" && (path.Dir(stored) != dir || isPresent(stored)) {
			index[name] = stored
			continue
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		index[name] = fmt.Sprintf("%s/%x", dir, sha256.Sum256(data))
		if isPresent(index[name]) {
			continue
		}
		if err := a.put(ctx, index[name], data); err != nil {
			return nil, err
		}
	}
	return index, nil
}

// replaceChunks notes that an archive with the given index has taken the last
// one's place, and discards this task's chunks that only the last one had.
func (a *archiver) replaceChunks(ctx context.Context, index chunkIndex) {
	var unused []string
	for name, stored := range a.chunks {
		if index[name] != stored && path.Dir(stored) == chunkDir(a.task) {
			unused = append(unused, stored)
		}
	}
	a.discard(ctx, unused...)
	a.chunks = index
}

// unpack writes a stored run's folder at dir, which must not exist, and returns the index of its chunks.
func (s storedFiles) unpack(ctx context.Context, name, dir string, resumable bool) (index chunkIndex, err error) {
	data, err := s.get(ctx, name)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		err = os.CopyFS(dir, archive) // which writes nothing outside dir
	}
	if err != nil {
		return nil, fmt.Errorf("cannot unpack %s/%s: %w", s.id, name, err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	text, err := root.ReadFile(chunkIndexFile)
	if err == nil {
		if err := json.Unmarshal(text, &index); err != nil {
			return nil, fmt.Errorf("%s/%s in the store is damaged: %w", s.id, name, err)
		}
	}
	if !resumable {
		maps.DeleteFunc(index, func(name, _ string) bool { return path.Dir(name) == rundir.ChunkDir })
		if err := root.RemoveAll(rundir.CheckpointDir); err != nil {
			return nil, err
		}
	}
	for name, stored := range index {
		if err := s.fetchChunk(ctx, stored, root, name); err != nil {
			return nil, err
		}
	}
	return index, root.RemoveAll(chunkIndexFile)
}

func (s storedFiles) fetchChunk(ctx context.Context, stored string, root *os.Root, name string) error {
	data, err := s.get(ctx, stored)
	if err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return root.WriteFile(name, data, 0o666)
}
