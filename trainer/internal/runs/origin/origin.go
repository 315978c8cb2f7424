// Package origin tells runs apart by what they were given besides their settings.
package origin

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// The kinds of input, named as their flags or settings are.
const (
	Level           = "level"
	Weights         = "initialize-from"
	Opponent        = "run.opponent"
	Rival           = "run.evaluation.opponent"
	EvaluationLevel = "run.evaluation.level"
	Demos           = "demo_path"
	// Earlier stands for the settings that a resume has changed, as they were before.
	Earlier = "before a resume"
)

// IsModel reports whether a kind of input is a model.
func IsModel(kind string) bool { return kind == Weights || kind == Opponent || kind == Rival }

// Of identifies an input by its content.
func Of(name string, content []byte) rundir.Input {
	return rundir.Input{Name: name, Hash: fmt.Sprintf("%.6x", sha256.Sum256(content))}
}

// IsDescription reports whether an input's name only describes it, as [Read] gives it for the first release's runs.
func IsDescription(input rundir.Input) bool { return input == Of(input.Name, []byte(input.Name)) }

// Read reads a run's info. The first release wrote no inputs there, so its runs get those that their last model tells of.
func Read(dir string) (rundir.Info, error) {
	info, err := rundir.ReadInfo(dir)
	if err != nil || info.Inputs != nil {
		return info, err
	}
	info.Inputs = map[string]rundir.Input{}
	if model, err := agents.LoadModel(filepath.Join(dir, rundir.LastModel)); err == nil {
		addInputs(info.Inputs, model.Provenance)
	}
	return info, nil
}

func addInputs(inputs map[string]rundir.Input, from agents.Provenance) {
	if from.Level != "" {
		inputs[Level] = Of("", []byte(from.Level))
	}
	c, err := config.Load(config.Sources{Config: config.File{Name: "its config", Data: []byte(from.Config)}})
	if err != nil {
		return
	}
	for _, b := range c.Behaviors {
		if b.InitPath != "" { // in a model it is a description
			inputs[Weights] = Of(b.InitPath, []byte(b.InitPath))
		}
	}
}
