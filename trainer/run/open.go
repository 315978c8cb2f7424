package run

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/files"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/folder"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/machine"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/origin"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// open readies the trainer and its folder, new or resumed.
func (r *run) open() (err error) {
	if err := kernel.Check(); err != nil {
		return fault.Input(err)
	}
	if r.Resume && r.Force {
		return fault.Inputf("--resume goes on with a run and --force starts it again; choose one")
	}
	var given *config.Config
	var inFile config.Checkpoint
	if r.Sources.Config.Name != "" || !r.Resume {
		given, err = r.loadConfig()
		if err != nil {
			return fault.Input(err)
		}
		inFile = r.takeRequestFrom(given)
	}
	r.ResultsDir = cmp.Or(r.ResultsDir, rundir.DefaultResults)
	if err := r.resumeOrBegin(given, inFile); err != nil {
		return withWhatTheFileAsks(err, r.Sources.Config.Name, inFile)
	}
	return r.openMetrics()
}

func (r *run) useLevelOfConfig(path string) error {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.Sources.Config.Name), path)
	}
	scene, err := matchup.WithLevels(r.Scene, path)
	if err != nil {
		return fmt.Errorf("%s: env_settings.level: %w", r.Sources.Config.Name, err)
	}
	r.Scene = scene
	return nil
}

func (r *run) loadConfig() (c *config.Config, err error) {
	if r.Sources.Config.Name == "" {
		r.Sources.Config, err = trainer.Preset(r.Scene, trainer.DefaultPreset)
		if err != nil {
			return nil, err
		}
	}
	// The level comes first, as it may decide which behaviours the scene has. Mistakes are left for the second load.
	if alone, err := config.Load(config.Sources{Config: r.Sources.Config}); err == nil && alone.Level != "" && r.Scene.Level == "" {
		if err := r.useLevelOfConfig(alone.Level); err != nil {
			return nil, err
		}
	}
	c, err = trainer.LoadConfig(r.Scene, r.Sources)
	if err != nil {
		return nil, err
	}
	for _, line := range c.Notices {
		r.notice("%s", line)
	}
	return c, nil
}

// takeRequestFrom moves into the request what it leaves open and the config settles: the seed and
// checkpoint_settings. It returns those of the latter that count.
func (r *run) takeRequestFrom(c *config.Config) (taken config.Checkpoint) {
	from := c.Checkpoint
	if !r.Resume && !r.Force {
		taken.Resume = from.Resume && r.InitializeFrom == ""
		taken.Force = from.Force && !taken.Resume
		r.Resume, r.Force = taken.Resume, taken.Force
	}
	if r.RunID == "" {
		taken.RunID = from.RunID
		r.RunID = from.RunID
	}
	if r.InitializeFrom == "" {
		taken.InitializeFrom = from.InitializeFrom
		r.InitializeFrom = from.InitializeFrom
	}
	r.ResultsDir = cmp.Or(r.ResultsDir, from.ResultsDir)
	if r.Seed == nil && c.Seed >= 0 {
		r.Seed = new(uint64(c.Seed))
	}
	c.Checkpoint, c.Seed, c.Level = config.Checkpoint{}, -1, ""
	return taken
}

// withWhatTheFileAsks adds to an error what a config asked for, which the command line does not show.
func withWhatTheFileAsks(err error, file string, inFile config.Checkpoint) error {
	var asked []string
	if inFile.RunID != "" {
		asked = append(asked, "run_id: "+inFile.RunID)
	}
	if inFile.InitializeFrom != "" {
		asked = append(asked, "initialize_from: "+inFile.InitializeFrom)
	}
	if inFile.Resume {
		asked = append(asked, "resume: true")
	}
	if asked == nil || !fault.IsInput(err) {
		return err
	}
	return fmt.Errorf("%w\n%s has checkpoint_settings: {%s}", err, file, strings.Join(asked, ", "))
}

func (r *run) resumeOrBegin(given *config.Config, inFile config.Checkpoint) error {
	if !r.Resume {
		return r.begin(given, inFile)
	}
	id, err := r.chooseRun(given)
	// ML-Agents writes its flags into a run's configuration.yaml, so a file may well ask for a run that was never here.
	if inFile.Resume && errors.As(err, new(noRunError)) {
		r.notice("%s has checkpoint_settings.resume, but there is no such run to go on with, so a new one starts", r.Sources.Config.Name)
		return r.begin(given, inFile)
	}
	if err != nil {
		return err
	}
	if inFile.Resume {
		r.notice("%s has checkpoint_settings.resume; for a new run, give a new --run-id", r.Sources.Config.Name)
	}
	return r.resume(id, given)
}

func (r *run) seed() uint64 {
	if r.Seed == nil {
		return 1
	}
	return *r.Seed
}

// begin starts a new run. Nothing is written until all that was asked for is known to be sound.
func (r *run) begin(c *config.Config, inFile config.Checkpoint) (err error) {
	options := trainer.Options{Config: c, Seed: r.seed(), Initial: map[string]*agents.Model{}}
	var weights []byte
	for _, name := range slices.Sorted(maps.Keys(c.Behaviors)) {
		from := cmp.Or(r.InitializeFrom, c.Behaviors[name].InitPath)
		if from == "" {
			continue
		}
		options.Initial[name], err = r.findModel(from)
		if err != nil {
			return err
		}
		weights = append(weights, options.Initial[name].Encode()...)
	}
	if err := r.newTrainer(options, nil); err != nil {
		return err
	}
	if weights != nil {
		r.info.Inputs[origin.Weights] = origin.Of(cmp.Or(r.InitializeFrom, initPaths(c)), weights)
	}
	r.startSaving(nil)
	if err := r.createFolder(inFile.RunID != ""); err != nil {
		return err
	}
	r.saver.checkpoints.Folder = r.folder
	return nil
}

// initPaths joins those of a config's behaviours.
func initPaths(c *config.Config) string {
	var paths []string
	for _, b := range c.Behaviors {
		if b.InitPath != "" {
			paths = append(paths, b.InitPath)
		}
	}
	slices.Sort(paths)
	return strings.Join(slices.Compact(paths), ", ")
}

func (r *run) createFolder(idFromFile bool) (err error) {
	fill := func(draft *folder.Folder) error { return r.saveWithDescription(checkpointsIn(draft)) }
	id := cmp.Or(r.RunID, defaultID(r.Scene.Name))
	path := filepath.Join(r.ResultsDir, id)
	// Such as the folder of the ML-Agents run that the file comes from.
	foreign := files.Exists(path) && !rundir.IsRun(path)
	if r.RunID == "" && !r.Force || idFromFile && foreign {
		r.folder, err = folder.CreateNew(r.ResultsDir, id, fill)
		return err
	}
	var aside string
	r.folder, aside, err = folder.Create(r.ResultsDir, id, r.Force, fill)
	if aside != "" {
		r.notice("the run that was in %s is now in %s", path, aside)
	}
	switch {
	case !errors.Is(err, fs.ErrExist):
		return err
	case foreign:
		return fault.Inputf("%s exists and is not a run of train; move it aside with --force, or choose another --run-id", path)
	}
	return fault.Inputf("%s exists; go on with it with --resume, move it aside with --force, or choose another --run-id", path)
}

// defaultID is a scene's name or, of a name like gym:ALE/Pong-v5 or pettingzoo:games.tag, the last part.
func defaultID(scene string) string {
	if !strings.Contains(scene, ":") {
		return scene
	}
	return scene[strings.LastIndexAny(scene, ":/.")+1:]
}

func (r *run) finder() matchup.Finder {
	return matchup.Finder{Scenes: r.Scenes, ResultsDir: r.ResultsDir, Given: r.Players}
}

func (r *run) findModel(name string) (*agents.Model, error) {
	p, err := r.finder().Player(r.Scene, name)
	if err != nil {
		return nil, fault.Input(err)
	}
	if p.Model == nil {
		return nil, fault.Inputf("a run cannot start from %s, which is not a model", name)
	}
	return p.Model, nil
}

// newTrainer completes the options from the request.
func (r *run) newTrainer(options trainer.Options, keptDemos map[string][]byte) error {
	library, demoFiles, err := r.loadDemos(options.Config, keptDemos)
	if err != nil {
		return err
	}
	options.Demos = demoFiles
	options.Finder = r.finder()
	options.Scene = r.Scene
	options.Threads = r.Threads
	options.MemoryLimit = cmp.Or(r.MemoryLimit, machine.Memory())
	options.EvaluationLevel = cmp.Or(options.EvaluationLevel, r.EvaluationLevel)
	options.OnBusy = r.OnBusy
	options.Opponents = r.Opponents
	options.OnNotice = r.OnNotice
	options.OnSummary = r.writeMetrics
	options.OnHistogram = r.writeHistogram
	r.trainer, err = trainer.New(options)
	if err != nil {
		return fault.Input(err)
	}
	opponent, opponentErr := players.Store(r.trainer.Opponent())
	rival, rivalErr := players.Store(new(r.trainer.Rival()))
	if err := cmp.Or(opponentErr, rivalErr); err != nil {
		return fault.Input(err)
	}
	r.saver.fixed = checkpoint{
		Scene:       r.Scene.Name,
		Level:       r.Scene.Level,
		Config:      r.trainer.Config().YAML(),
		Seed:        options.Seed,
		Kernel:      kernel.Family(),
		StatesGrids: true,
		Opponent:    opponent,
		Rival:       rival,
		Demos:       demoFiles,

		EvaluationLevel: r.trainer.EvaluationLevel(),
	}
	r.updateInfo(&r.saver.fixed, library)
	return nil
}
