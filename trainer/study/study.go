// Package study runs many trials as one: grids, chains, searches, populations
// and leagues. docs/reference/studies.md describes the file.
//
//	s, err := study.Load("rates.yaml", builtin.All, study.Overrides{})
//	if err != nil {
//		log.Fatal(err)
//	}
//	summary, err := s.Run(ctx, builtin.All, study.Options{})
//	if err != nil {
//		log.Fatal(err)
//	}
//	fmt.Println(summary.Rows[0].Settings, summary.Model)
package study

import (
	"context"
	"encoding/json"

	"github.com/gymkhana/gymkhana/bridge"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/internal/studies"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// Study is a study file that was read and checked, with every file that it names.
type Study struct {
	loaded *studies.Study
}

// Overrides change a study's file. The zero value changes nothing.
type Overrides struct {
	// Seeds replace the file's.
	Seeds []uint64
	// Sets, of the form KEY=VALUE, follow the file's for every trial.
	Sets []string
	// Target, unless nil, replaces score.target.
	Target *float64
}

// Load reads a study of the given scenes or of a Python environment, and checks all that can be
// checked without training. In place of a path, the name of a scene gives a search of its settings.
func Load(path string, all []*scenes.Definition, overrides Overrides) (*Study, error) {
	var python bridge.Python
	defer python.Close()
	loaded, err := studies.Load(path, matchup.Finder{Scenes: all, Elsewhere: python.Scene}, studies.Overrides(overrides))
	if err != nil {
		return nil, err
	}
	return &Study{loaded}, nil
}

// Options says how to run a study.
type Options struct {
	// ResultsDir is "results" if empty.
	ResultsDir string
	// Threads is one for each core if zero. It never changes the result.
	Threads int
	// Memory is the bytes for all trials together, and the machine's if zero.
	Memory uint64
	// OnNotice, unless nil, gets lines for the user, one at a time.
	OnNotice func(line string)
}

// Summary is what a study has come to, as in its results.json.
type Summary struct {
	Trials int `json:"trials"`
	Failed int `json:"failed"`
	// Rows has the best first, but a chain's stages in their order.
	Rows []Row `json:"rows"`

	// Winner is the best trial of the best row. BestScore is its model's, on fresh episodes.
	Winner    string  `json:"winner"`
	BestScore float64 `json:"best_score"`

	Dir    string `json:"dir"`    // the study's folder
	Model  string `json:"model"`  // the winner's model file
	Config string `json:"config"` // the winner's config file
	Report string `json:"report"` // the page of plots
}

// Row is one setting, stage or member.
type Row struct {
	Name     string   `json:"name"`
	Settings []string `json:"settings"`
	// Score is nil if no trial has one. Its 95% interval is over the seeds or, given one, over the episodes.
	Score *struct {
		Mean     float64    `json:"mean"`
		Interval [2]float64 `json:"interval"`
	} `json:"score"`
	Trials []Trial `json:"trials"`
}

// Trial is one run. Its folder is runs/NAME in the study's.
type Trial struct {
	Name    string  `json:"name"`
	Seed    uint64  `json:"seed"`
	Steps   int64   `json:"steps"`
	Score   float64 `json:"score"`
	Failure string  `json:"failure"` // empty unless it failed
}

// Run does what is left of the study. If ctx ends first, it saves the trials
// under way and returns the error of ctx.
func (s *Study) Run(ctx context.Context, all []*scenes.Definition, options Options) (*Summary, error) {
	python := bridge.Python{Hosts: options.Threads}
	defer python.Close()
	whole, err := s.loaded.Run(ctx, matchup.Finder{Scenes: all, Elsewhere: python.Scene}, studies.Options(options))
	if err != nil {
		return nil, err
	}
	summary := new(Summary)
	return summary, json.Unmarshal(whole.JSON(), summary)
}
