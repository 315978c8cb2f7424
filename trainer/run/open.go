package run

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	"github.com/pbnjay/memory"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// open readies the trainer and its folder, new or resumed.
func (r *run) open() (err error) {
	if err := kernel.Check(); err != nil {
		return fault.Input(err)
	}
	var given *config.Config
	if r.Sources.Config.Name != "" || !r.Resume {
		if given, err = r.loadConfig(); err != nil {
			return fault.Input(err)
		}
	}
	r.ResultsDir = cmp.Or(r.ResultsDir, "results")
	switch {
	case r.Resume && r.Force:
		return fault.Inputf("--resume goes on with a run and --force starts it again; choose one")
	case r.Resume:
		err = r.resume(given)
	default:
		err = r.begin(given)
	}
	if err != nil {
		return err
	}
	return r.openMetrics()
}

// loadConfig reads the config that was asked for, and takes from it what the request leaves open.
func (r *run) loadConfig() (c *config.Config, err error) {
	if r.Sources.Config.Name == "" {
		if r.Sources.Config, err = trainer.Preset(r.Scene, trainer.DefaultPreset); err != nil {
			return nil, err
		}
	}
	if c, err = trainer.LoadConfig(r.Scene, r.Sources); err != nil {
		return nil, err
	}
	for _, line := range c.Notices {
		r.notice("%s", line)
	}
	from := c.Checkpoint
	if !r.Resume && !r.Force {
		r.Resume = from.Resume && r.InitializeFrom == ""
		r.Force = from.Force && !r.Resume
	}
	r.RunID, r.ResultsDir = cmp.Or(r.RunID, from.RunID), cmp.Or(r.ResultsDir, from.ResultsDir)
	r.InitializeFrom = cmp.Or(r.InitializeFrom, from.InitializeFrom)
	if seed := uint64(c.Seed); r.Seed == nil && c.Seed >= 0 {
		r.Seed = &seed
	}
	c.Checkpoint, c.Seed = config.Checkpoint{}, -1
	return c, nil
}

// begin starts a new run. Nothing is written until all that was asked for is known to be sound.
func (r *run) begin(c *config.Config) error {
	options := trainer.Options{Config: c, Seed: 1, Initial: map[string]*agents.Model{}}
	if r.Seed != nil {
		options.Seed = *r.Seed
	}
	var err error
	for name, b := range c.Behaviors {
		if from := cmp.Or(r.InitializeFrom, b.InitPath); from != "" {
			if options.Initial[name], err = r.findModel(from); err != nil {
				return err
			}
		}
	}
	if err := r.newTrainer(options); err != nil {
		return err
	}
	if r.RunID == "" && !r.Force {
		r.folder, err = lockNewFolder(r.ResultsDir, r.Scene.Name)
	} else {
		r.folder, err = lockFolder(r.ResultsDir, cmp.Or(r.RunID, r.Scene.Name))
	}
	if err != nil {
		return err
	}
	if exists(r.folder.path) && !r.Force {
		return fault.Inputf("%s exists; go on with it with --resume, move it aside with --force, or choose another --run-id", r.folder.path)
	}
	aside, err := r.folder.create(r.saveAll)
	if aside != "" {
		r.notice("the run that was in %s is now in %s", r.folder.path, aside)
	}
	return err
}

func (r *run) findPlayer(name string) (agents.Player, error) {
	if p, given := r.Players[name]; given {
		return p, nil
	}
	return scenes.FindPlayer(r.Scenes, r.Scene, name)
}

// findModel takes a player's name or, as ML-Agents does, a run id.
func (r *run) findModel(name string) (*agents.Model, error) {
	p, err := r.findPlayer(name)
	if dir := filepath.Join(r.ResultsDir, name); err != nil && exists(dir) {
		p, err = scenes.FindPlayer(nil, nil, dir)
	}
	if err != nil {
		return nil, fault.Input(err)
	}
	if p.Model == nil {
		return nil, fault.Inputf("a run cannot start from %s, which is not a model", name)
	}
	return p.Model, nil
}

// newTrainer completes the options from the request, and from their config where they lack players.
func (r *run) newTrainer(options trainer.Options) (err error) {
	names := options.Config.Run
	for player, name := range map[**agents.Player]string{&options.Opponent: names.Opponent, &options.Rival: names.Evaluation.Opponent} {
		if *player == nil && name != "" {
			found, err := r.findPlayer(name)
			if err != nil {
				return fault.Input(err)
			}
			*player = &found
		}
	}
	options.Scene, options.Threads, options.MemoryLimit = r.Scene, r.Threads, memory.TotalMemory()
	options.Opponents, options.OnNotice, options.OnSummary = r.Opponents, r.OnNotice, r.writeMetrics
	var demos map[string][]byte
	if options.Demos, demos, err = r.loadDemos(options.Config); err != nil {
		return err
	}
	if r.trainer, err = trainer.New(options); err != nil {
		return fault.Input(err)
	}
	rival := r.trainer.Rival()
	r.saved = checkpoint{
		Scene: r.Scene.Name, Level: r.Scene.Level, Config: r.trainer.Config().YAML(), Seed: options.Seed, Kernel: kernel.Family(),
		Opponent: savePlayer(r.trainer.Opponent()), Rival: savePlayer(&rival), Demos: demos,
	}
	return nil
}

// saveAll saves the run with the files that describe it.
func (r *run) saveAll() error {
	if err := r.save(); err != nil {
		return err
	}
	about, _ := json.Marshal(info{infoVersion, r.saved.Scene, r.saved.Seed}) // strings and integers always encode
	return cmp.Or(r.folder.write(infoFile, append(about, '\n')), r.folder.write(configFile, r.saved.Config))
}
