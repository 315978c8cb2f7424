package studies

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gymkhana/gymkhana/internal/rundir"
)

// pack zips a run's folder: with its latest checkpoint if it is to be resumed, and otherwise with none.
func pack(dir string, resumable bool) ([]byte, error) {
	folder := os.DirFS(dir)
	unwanted := map[string]bool{rundir.LockFile: true}
	checkpoints := rundir.Checkpoints(folder)
	for _, older := range checkpoints[:max(len(checkpoints)-1, 0)] {
		unwanted[older.Name] = true
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || unwanted[name] || !resumable && strings.HasPrefix(name, rundir.CheckpointDir+"/") {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store}) // weights hardly shrink
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	})
	err = cmp.Or(err, archive.Close())
	return packed.Bytes(), err
}

// unpack writes a stored run's folder at dir, which must not exist.
func (s shelf) unpack(ctx context.Context, name, dir string, resumable bool) error {
	data, err := s.get(ctx, name)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		err = os.CopyFS(dir, archive) // which writes nothing outside dir
	}
	if err != nil {
		return fmt.Errorf("cannot unpack %s/%s: %w", s.id, name, err)
	}
	if resumable {
		return nil
	}
	return os.RemoveAll(filepath.Join(dir, rundir.CheckpointDir))
}
