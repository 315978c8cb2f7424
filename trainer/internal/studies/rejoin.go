package studies

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/gymkhana/gymkhana/internal/rundir"
)

// rejoin makes s the unfinished study in results that differs from it only in what its presets said, if there is one.
// So a new release with better presets does not throw away work in progress.
func (s *Study) rejoin(results string) (dir string) {
	entries, _ := os.ReadDir(results) // with none, there is nothing to go on with
	own := s.ID()
	var found *spec
	for _, entry := range entries {
		folder := filepath.Join(results, entry.Name())
		id, _ := os.ReadFile(filepath.Join(folder, rundir.StudyIDFile))
		if string(id) == own {
			return ""
		}
		stored := unfinishedIn(folder, string(id))
		if stored != nil && s.differsOnlyInPresets(*stored) {
			found, dir = stored, folder
		}
	}
	if found != nil {
		s.spec = *found
	}
	return dir
}

// unfinishedIn returns the study in a folder, unless there is none or it is over.
func unfinishedIn(folder, id string) (stored *spec) {
	_, err := os.Stat(filepath.Join(folder, rundir.StudyResultsFile))
	if err == nil || !plainID.MatchString(id) {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(folder, storeDir, id, specFile))
	if err != nil || json.Unmarshal(data, &stored) != nil {
		return nil
	}
	return stored
}

func (s *Study) differsOnlyInPresets(other spec) bool {
	other.Recipes = slices.Clone(other.Recipes)
	for i := range min(len(s.Recipes), len(other.Recipes)) {
		if s.Recipes[i].fromPreset && s.Recipes[i].tookSamePreset(other.Recipes[i]) {
			other.Recipes[i].Config = s.Recipes[i].Config
		}
	}
	return bytes.Equal(encode(other), encode(s.spec))
}

// tookSamePreset reports whether a stored recipe may have asked for r's preset. What the default is can change too.
func (r *recipe) tookSamePreset(stored recipe) bool {
	wasDefault := stored.Config.Data == nil || stored.Config.Name == r.Scene+"/presets/ppo.yaml"
	return stored.Config.Name == r.Config.Name || r.preset == "" && wasDefault
}
