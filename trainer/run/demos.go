package run

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
)

// ReadDemonstration joins replays of the given scenes and demonstration files.
// A folder stands for its .replay and .demo files, in the order of their names.
func ReadDemonstration(all []*scenes.Definition, paths ...string) (joined imitate.Demonstration, err error) {
	size := 0
	for _, path := range paths {
		files, err := demoFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			d, err := readDemoFile(all, file)
			if size += d.Bytes(); size > imitate.MaxBytes {
				err = imitate.ErrTooLarge
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			joined = append(joined, d...)
		}
	}
	return joined, nil
}

func demoFiles(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, e := range entries {
		if kind := strings.ToLower(filepath.Ext(e.Name())); (kind == ".replay" || kind == ".demo") && e.Name()[0] != '.' {
			files = append(files, filepath.Join(path, e.Name()))
		}
	}
	if err == nil && files == nil {
		err = fmt.Errorf("%s has no .replay or .demo file", path)
	}
	return files, err
}

func readDemoFile(all []*scenes.Definition, path string) (imitate.Demonstration, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, imitate.MaxBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > imitate.MaxBytes {
		return nil, imitate.ErrTooLarge
	}
	return imitate.Decode(all, data)
}

// loadDemos returns the demonstrations that a config names, and their files for the
// checkpoint. Those that the run has kept are not read again, so a resume needs no other file.
func (r *run) loadDemos(c *config.Config) (demos imitate.Library, files map[string][]byte, err error) {
	demos, files = imitate.Library{}, map[string][]byte{}
	all := r.Scenes
	if all == nil {
		all = []*scenes.Definition{r.Scene}
	}
	for _, b := range c.Behaviors {
		for _, path := range b.DemoPaths() {
			if files[path] != nil {
				continue
			}
			if given := r.Demos[path]; given != nil {
				demos[path], err = imitate.Decode(nil, given)
			} else if kept := r.saved.Demos[path]; kept != nil {
				demos[path], err = imitate.Decode(nil, kept)
			} else {
				demos[path], err = ReadDemonstration(all, path)
			}
			if err != nil {
				return nil, nil, fault.Inputf("demo_path: %w", err)
			}
			files[path] = demos[path].Encode()
			r.notice("learning from %d decisions in %s", demos[path].Decisions(), path)
		}
	}
	return demos, files, nil
}
