// Package demos reads replays and demonstrations from files and folders.
package demos

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
)

// List returns the files that paths stand for: a folder for its .replay and .demo files, in the
// order of their names. The file except, which is about to be replaced, counts only if it is named.
func List(paths []string, except string) ([]string, error) {
	replaced, _ := os.Stat(except)
	var all []string
	for _, path := range paths {
		names, err := list(path, replaced)
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	return all, nil
}

// Read joins replays of the given scenes and demonstrations, from files and folders. A demonstration adds
// only the episodes that no other file has given, since it often lies beside the replays that it was made of.
func Read(all []*scenes.Definition, paths ...string) (imitate.Demonstration, error) {
	names, err := List(paths, "")
	if err != nil {
		return nil, err
	}
	var joined imitate.Demonstration
	known := map[[sha256.Size]byte]bool{}
	size := 0
	for _, demonstrations := range []bool{false, true} {
		for _, name := range names {
			if hasExtension(name, ".demo") != demonstrations {
				continue
			}
			d, err := readFile(all, name)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			fresh := withoutKnown(d, known)
			if demonstrations {
				d = fresh
			}
			size += d.Bytes()
			if size > imitate.MaxBytes {
				return nil, fmt.Errorf("%s: %w", name, imitate.ErrTooLarge)
			}
			joined = append(joined, d...)
		}
	}
	return joined, nil
}

func hasExtension(name, extension string) bool {
	return strings.EqualFold(filepath.Ext(name), extension)
}

// Sum identifies what a demonstration shows. The bytes of its file also depend on the process that wrote it.
func Sum(d imitate.Demonstration) [sha256.Size]byte {
	hash := sha256.New()
	for _, episode := range d {
		fmt.Fprintln(hash, episode.Behavior, len(episode.Actions))
		for _, rows := range []any{episode.Observations, episode.Forbidden, episode.Actions} {
			_ = binary.Write(hash, binary.LittleEndian, rows) // a hash takes any bytes
		}
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// withoutKnown drops the episodes that are known, and then makes all of them known.
func withoutKnown(d imitate.Demonstration, known map[[sha256.Size]byte]bool) imitate.Demonstration {
	var fresh imitate.Demonstration
	var sums [][sha256.Size]byte
	for _, episode := range d {
		sum := Sum(imitate.Demonstration{episode})
		sums = append(sums, sum)
		if !known[sum] {
			fresh = append(fresh, episode)
		}
	}
	for _, sum := range sums {
		known[sum] = true
	}
	return fresh
}

func list(path string, except fs.FileInfo) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		name := filepath.Join(path, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || !hasExtension(name, ".replay") && !hasExtension(name, ".demo") {
			continue
		}
		if info, err := os.Stat(name); err != nil || !os.SameFile(info, except) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, fmt.Errorf("%s has no .replay or .demo file", path)
	}
	return names, nil
}

func readFile(all []*scenes.Definition, path string) (imitate.Demonstration, error) {
	data, err := files.ReadUpTo(path, imitate.MaxBytes)
	if err != nil {
		return nil, err
	}
	if len(data) > imitate.MaxBytes {
		return nil, imitate.ErrTooLarge
	}
	return imitate.Decode(all, data)
}
