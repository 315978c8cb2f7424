// Package rundir owns the layout of a run's folder:
//
//	run.json                     what it is a run of
//	configuration.yaml           every setting
//	level.yaml                   the level, if it is the user's own
//	best.safetensors             the model that scored best
//	last.safetensors             the model of the last checkpoint
//	models/STEP.safetensors      models from all along the run
//	checkpoints/STEP.checkpoint  what a resume goes on from
//	checkpoints/replay/          the replay memory that those share
//	BEHAVIOR/metrics.csv         each behaviour's figures, beside TensorBoard's files
//
// Package run writes such folders. A study's folder has a best.safetensors too, and its trials' folders in runs/.
package rundir

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/internal/files"
)

// DefaultResults is the folder that holds runs and studies, unless the user names another.
const DefaultResults = "results"

// The names within a run's folder.
const (
	InfoFile      = "run.json"
	ConfigFile    = "configuration.yaml"
	LevelFile     = "level.yaml"
	BestModel     = "best.safetensors"
	LastModel     = "last.safetensors"
	ModelDir      = "models"
	CheckpointDir = "checkpoints"
	ChunkDir      = CheckpointDir + "/replay"
	MetricsFile   = "metrics.csv"
	LockFile      = ".lock"

	modelExtension      = ".safetensors"
	checkpointExtension = ".checkpoint"
)

// The names within a study's folder.
const (
	StudyIDFile      = "study.id"
	StudyResultsFile = "results.json"
	TrialDir         = "runs"
)

// InfoVersion is the format of the InfoFile.
const InfoVersion = 1

// Info says what a folder is a run of.
type Info struct {
	Version int    `json:"version"`
	Scene   string `json:"scene"`
	Seed    uint64 `json:"seed"`
	// Config names the file or preset that the run was last given.
	Config string `json:"config,omitempty"`
	// Inputs holds what shapes the run besides its settings, such as its level, by kind.
	Inputs map[string]Input `json:"inputs"`
}

// Input is a file that a run was given. Its Hash is of its content, and its Name may be empty.
type Input struct {
	Name string `json:"name,omitempty"`
	Hash string `json:"hash"`
}

// ReadInfo reads a run's InfoFile.
func ReadInfo(dir string) (Info, error) {
	var info Info
	file := filepath.Join(dir, InfoFile)
	data, err := os.ReadFile(file)
	if err != nil {
		return info, err
	}
	if err := json.Unmarshal(data, &info); err != nil {
		return info, fmt.Errorf("%s: %w", file, err)
	}
	return info, nil
}

// Encode returns the text of an InfoFile.
func (i Info) Encode() []byte {
	data, _ := json.Marshal(i) // strings and integers always encode
	return append(data, '\n')
}

// IsRun reports whether dir is a run's folder.
func IsRun(dir string) bool { return files.Exists(filepath.Join(dir, InfoFile)) }

// IsStudy reports whether dir is a study's folder.
func IsStudy(dir string) bool { return files.Exists(filepath.Join(dir, StudyIDFile)) }

// ModelPath returns the model file that a path stands for: the path itself or, for the
// folder of a run or a study, its best model, and the last if none was evaluated yet.
func ModelPath(name string) string {
	for _, file := range []string{BestModel, LastModel} {
		inside := filepath.Join(name, file)
		if files.Exists(inside) {
			return inside
		}
	}
	return name
}

// Saved is a model or a checkpoint. Its Name is within the run's folder, with forward slashes.
type Saved struct {
	Steps int64
	Name  string
}

// ModelName returns the name of the model that a run keeps from a step.
func ModelName(steps int64) string { return fmt.Sprintf("%s/%d%s", ModelDir, steps, modelExtension) }

// CheckpointName returns the name of a step's checkpoint.
func CheckpointName(steps int64) string {
	return fmt.Sprintf("%s/%015d%s", CheckpointDir, steps, checkpointExtension)
}

// Models lists the models that a run has kept, the earliest first.
func Models(run fs.FS) []Saved { return list(run, ModelDir, modelExtension) }

// Checkpoints lists a run's checkpoints, the earliest first.
func Checkpoints(run fs.FS) []Saved { return list(run, CheckpointDir, checkpointExtension) }

func list(run fs.FS, dir, extension string) []Saved {
	var found []Saved
	entries, _ := fs.ReadDir(run, dir) // without the folder there are none
	for _, entry := range entries {
		number, ok := strings.CutSuffix(entry.Name(), extension)
		steps, err := strconv.ParseUint(number, 10, 63)
		if ok && err == nil {
			found = append(found, Saved{int64(steps), path.Join(dir, entry.Name())})
		}
	}
	slices.SortFunc(found, func(a, b Saved) int { return cmp.Compare(a.Steps, b.Steps) })
	return found
}
