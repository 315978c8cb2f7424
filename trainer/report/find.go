package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/rundir"
)

// finder turns the paths that a user gave into the folders of runs.
type finder struct {
	runs []string
	// notes say what became of the paths that are not runs.
	notes []string
}

// findRuns takes runs, studies and folders of those. So that results/* works, whatever else lies there is left out.
func findRuns(paths []string) (runs, notes []string, err error) {
	if len(paths) == 0 {
		return nil, nil, errors.New("name at least one run's folder")
	}
	var f finder
	for _, path := range paths {
		matches := []string{path}
		if _, err := os.Stat(path); err != nil {
			matches, _ = filepath.Glob(path) // which Windows' shells leave to the program
			if len(matches) == 0 {
				return nil, nil, err
			}
		}
		for _, match := range matches {
			f.add(filepath.Clean(match))
		}
	}
	if len(f.runs) == 0 {
		return nil, nil, fmt.Errorf("%s\nName the folders of runs, as in results/*", strings.Join(f.notes, "\n"))
	}
	return f.runs, f.notes, nil
}

func (f *finder) add(path string) {
	if f.addRunOrStudy(path) {
		return
	}
	found := false
	entries, _ := os.ReadDir(path) // a file has none
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && f.addRunOrStudy(filepath.Join(path, entry.Name())) {
			found = true
		}
	}
	if !found {
		f.note("%s has no %s, so it is not a run and is left out.", path, rundir.InfoFile)
	}
}

func (f *finder) addRunOrStudy(path string) bool {
	switch {
	case rundir.IsStudy(path):
		f.addStudy(path)
	case !rundir.IsRun(path):
		return false
	case !slices.Contains(f.runs, path):
		f.runs = append(f.runs, path)
	}
	return true
}

// addStudy adds the seeds of the winning settings, since a study's other trials would crowd out every other run.
func (f *finder) addStudy(dir string) {
	type trial struct{ Name string }
	var results struct {
		Winner string
		Rows   []struct{ Trials []trial }
	}
	text, _ := os.ReadFile(filepath.Join(dir, rundir.StudyResultsFile))
	trials := filepath.Join(dir, rundir.TrialDir)
	if json.Unmarshal(text, &results) != nil || !files.Exists(trials) {
		f.note("%s is a study that has no results yet, and is left out.", dir)
		return
	}
	for _, row := range results.Rows {
		if !slices.Contains(row.Trials, trial{results.Winner}) {
			continue
		}
		for _, t := range row.Trials {
			f.addRunOrStudy(filepath.Join(trials, filepath.Base(t.Name)))
		}
	}
	f.note("%s is a study, and stands for its winning settings; for all of its trials, name %s.", dir, trials)
}

func (f *finder) note(format string, args ...any) {
	f.notes = append(f.notes, fmt.Sprintf(format, args...))
}
