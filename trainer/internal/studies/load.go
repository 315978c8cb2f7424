package studies

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/bundle"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/demos"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/machine"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

const defaultEpisodes = 100

// Overrides change a study from the command line. The zero value changes nothing.
type Overrides struct {
	// Seeds replace the file's.
	Seeds []uint64 `name:"seed" placeholder:"N" help:"Use this seed in place of the file's. May be repeated."`
	// Sets follow the file's, for every trial.
	Sets []string `name:"set" sep:"none" placeholder:"KEY=VALUE" help:"A setting or a scene parameter for every trial. May be repeated."`
	// Target replaces score.target.
	Target *float64 `placeholder:"SCORE" help:"Rank by the steps to this reward or, in a contest, this share of all points won."`
}

// Load reads a study of some of the given scenes, and checks all that can be
// checked without training. Its errors are bad input.
func Load(path string, finder matchup.Finder, overrides Overrides) (*Study, error) {
	s := &Study{files: map[string][]byte{}}
	if err := s.read(path, finder, overrides.Sets); err != nil {
		return nil, fault.Input(err)
	}
	if overrides.Target != nil && !(math.Abs(*overrides.Target) <= 1e18) {
		return nil, fault.Inputf("--target must be a number")
	}
	if len(overrides.Seeds) > 0 {
		s.Seeds = slices.Compact(slices.Sorted(slices.Values(overrides.Seeds)))
	}
	if err := s.checkSize(); err != nil {
		return nil, fault.Inputf("%s: %w", path, err)
	}
	s.Players, s.Demos, s.Levels = map[string]player{}, map[string]string{}, map[string]string{}
	for i := range s.Recipes {
		r := &s.Recipes[i]
		r.Sets = slices.Concat(r.Sets, overrides.Sets)
		r.Score.Target = cmp.Or(overrides.Target, r.Score.Target)
		if err := s.checkRecipe(i, finder); err != nil {
			return nil, fault.Inputf("%s: %w", strings.TrimSuffix(path+", "+r.Name, ", "), err)
		}
	}
	return s, nil
}

// read parses the study's file or, for the name of a scene, makes one.
func (s *Study) read(path string, finder matchup.Finder, sets []string) error {
	file, err := readFile(path)
	plainWord := filepath.Ext(path) == "" && filepath.Base(path) == path
	inPython := strings.Contains(path, ":") && filepath.VolumeName(path) == ""
	if err != nil && (plainWord || inPython) {
		scene, unknown := finder.Scene(path)
		if unknown != nil {
			return fmt.Errorf("%w\nIt is no scene either: %w", err, unknown)
		}
		s.made, err = searchAround(scene, sets)
		file.Data = s.made
	}
	if err != nil {
		return err
	}
	s.spec, err = parse(path, file.Data)
	return err
}

func (s *Study) checkSize() error {
	settings := max(s.Size, len(s.Recipes))
	if s.Kind == grid {
		for _, a := range s.Axes {
			settings = min(settings*len(a.Choices), maxTrials+1)
		}
	}
	if s.FreshSeeds < 0 {
		s.FreshSeeds = 0
		if settings > 1 && (s.Kind == grid || s.Kind == search) {
			s.FreshSeeds = len(s.Seeds)
		}
	}
	switch {
	case settings*len(s.Seeds) > maxTrials:
		return fmt.Errorf("the study has more than the limit of %d trials", maxTrials)
	case len(s.Seeds) > maxWidth, s.Kind == search && min(s.Width, s.Size)*len(s.Seeds) > maxWidth:
		return fmt.Errorf("a round has more than the limit of %d trials; lower width or seeds", maxWidth)
	case (s.Kind == population || s.Kind == league) && len(s.Seeds) > 1:
		return fmt.Errorf("a %s takes one seed, such as seeds: [7], from which those of its members count up", s.Kind)
	}
	return nil
}

// checkRecipe fills in a recipe's defaults, loads its variants, and takes in the players that they name.
func (s *Study) checkRecipe(index int, finder matchup.Finder) error {
	r := &s.Recipes[index]
	if err := r.readLevels(finder); err != nil {
		return err
	}
	scene, err := r.scene(finder)
	if err != nil {
		return err
	}
	if r.Config.Name == "" {
		r.fromPreset = true
		r.Config, err = trainer.Preset(scene, cmp.Or(r.preset, trainer.DefaultPreset))
		if err != nil {
			return err
		}
	}
	if r.Score.Target != nil && s.Kind != grid && s.Kind != search {
		return fmt.Errorf("score.target is for a grid or a search, not for a %s", s.Kind)
	}
	if s.Parts > 1 {
		r.settleLength(scene)
	}
	if err := r.evaluateOften(scene); err != nil {
		return err
	}
	var first *config.Config
	demos := imitate.Library{}
	for _, sets := range s.variants() {
		c, err := r.load(scene, sets)
		if err != nil {
			return err
		}
		for _, name := range playersOf(c) {
			if err := s.addPlayer(index, name, finder, scene); err != nil {
				return err
			}
		}
		if err := s.addDemos(demos, c, finder); err != nil {
			return err
		}
		if err := s.addLevel(scene, c.Run.Evaluation.Level); err != nil {
			return err
		}
		first = cmp.Or(first, c)
		if s.Kind == population {
			for _, change := range config.Diff(first, c) {
				if change.Fixed {
					return fmt.Errorf("a population cannot vary %s, which is fixed once a run has begun; use a search", change.Key)
				}
			}
		}
	}
	if err := s.checkStart(r, scene, first); err != nil {
		return err
	}
	for _, name := range append([]string{r.Score.Opponent}, s.Anchors...) {
		if err := s.addPlayer(index, name, finder, scene); err != nil {
			return err
		}
	}
	build, err := fingerprint(scene)
	s.Builds = append(s.Builds, build)
	return err
}

// readLevels makes one Level of the recipe's files and folders.
func (r *recipe) readLevels(finder matchup.Finder) error {
	if r.levels == nil {
		return nil
	}
	scene, err := finder.Scene(r.Scene, r.levels...)
	if err != nil {
		return err
	}
	// A study's id is a hash of a plain file's own bytes.
	r.Level, err = readFile(r.levels[0])
	if err != nil || bundle.Is(scene.Level) {
		r.Level.Data = []byte(scene.Level)
	}
	return nil
}

// settleLength gives a run that is cut into parts a length, if auto would leave that open.
// Mistakes in the recipe are left for the loading of its variants.
func (r *recipe) settleLength(scene *scenes.Definition) {
	open, err := r.load(scene, nil)
	if err != nil || open.Run.Patience == 0 {
		return
	}
	length := fmt.Sprintf("max_steps=%d", 2*open.Run.Patience)
	settled, err := r.load(scene, []string{length})
	if err == nil && settled.Run.Patience == 0 { // or else the patience is the user's own
		r.Sets = append(r.Sets, length)
	}
}

// evaluationsPerRun is how finely the steps to a target are measured, unless the study says.
const evaluationsPerRun = 40

// evaluateOften gives a recipe with a target enough evaluations to tell its settings apart.
func (r *recipe) evaluateOften(scene *scenes.Definition) error {
	const key = "run.evaluation.interval"
	if r.Score.Target == nil || isSet(key, r.Sets) {
		return nil
	}
	c, err := r.load(scene, nil)
	if err != nil {
		return err
	}
	var steps int64
	for _, b := range c.Behaviors {
		steps += b.MaxSteps / evaluationsPerRun
	}
	if c.Run.Patience > 0 { // max_steps is then only a far limit
		steps = min(steps, 2*c.Run.Patience/evaluationsPerRun)
	}
	steps = min(steps, cmp.Or(c.Run.Evaluation.Interval, steps))
	r.Sets = append(r.Sets, fmt.Sprintf("%s=%d", key, max(steps, 1)))
	return nil
}

func (s *Study) addLevel(scene *scenes.Definition, path string) error {
	if _, known := s.Levels[path]; known || path == "" {
		return nil
	}
	withLevel, err := matchup.WithLevels(scene, path)
	if err != nil {
		return fmt.Errorf("run.evaluation.level: %w", err)
	}
	s.Levels[path] = withLevel.Level
	return nil
}

// variants returns every setting of a grid, and otherwise the middle one and from there each end and choice of each axis.
func (s *Study) variants() (all [][]string) {
	if s.Kind == grid {
		return combinations(s.Axes)
	}
	middle := middleOf(s.Axes)
	all = append(all, setsAt(s.Axes, middle))
	for i, a := range s.Axes {
		point, places := slices.Clone(middle), max(len(a.Choices), 2)
		for place := range places {
			point[i] = float64(place) / float64(places-1)
			all = append(all, setsAt(s.Axes, point))
		}
	}
	return all
}

func (s *Study) addPlayer(recipe int, name string, finder matchup.Finder, scene *scenes.Definition) error {
	stage := slices.IndexFunc(s.Recipes, s.isStage(name))
	if stage >= recipe {
		return fmt.Errorf("the stage %s has not been trained by then; a stage can use only those before it", name)
	}
	if _, known := s.Players[playerKey(scene.Name, name)]; known || name == "" || stage >= 0 {
		return nil
	}
	found, err := finder.Player(scene, name)
	if err != nil {
		return err
	}
	p := player{Name: name, Script: found.Script, Handicap: found.Handicap}
	if found.Model != nil {
		data := found.Model.Encode()
		p.Model = modelName(data)
		s.files[p.Model] = data
	}
	s.Players[playerKey(scene.Name, name)] = p
	return nil
}

func (s *Study) addDemos(library imitate.Library, c *config.Config, finder matchup.Finder) (err error) {
	for _, path := range demosOf(c) {
		if _, known := library[path]; known {
			continue
		}
		library[path], err = demos.Read(finder.Scenes, path)
		if err != nil {
			return fmt.Errorf("demo_path: %w", err)
		}
		data := library[path].Encode()
		s.Demos[path] = fmt.Sprintf("demos/%x.demo", sha256.Sum256(data))
		s.files[s.Demos[path]] = data
	}
	return nil
}

// playerKey tells apart names such as best, which each scene gives its own meaning.
func playerKey(scene, name string) string { return scene + " " + name }

func (s *spec) isStage(name string) func(recipe) bool {
	return func(r recipe) bool { return s.Kind == chain && r.Name == name }
}

// checkStart finds what would keep the first trial from starting, and settles the score.
func (s *Study) checkStart(r *recipe, scene *scenes.Definition, c *config.Config) error {
	scene, err := scene.WithArguments(c.Arguments)
	if err != nil {
		return err
	}
	game, err := scene.Env()
	if err != nil {
		return err
	}
	contest := game.Contest()
	if !contest && (s.Kind == league || r.Score.Measure == wins || r.Score.Opponent != "") {
		return fmt.Errorf("%s has one team, so it has no league, wins or opponent", scene.Name)
	}
	if err := s.checkTrainer(scene, c); err != nil {
		return err
	}
	if contest {
		r.Score.Measure = cmp.Or(r.Score.Measure, wins)
		if s.Kind != league { // whose members are scored against each other
			r.Score.Opponent = cmp.Or(r.Score.Opponent, c.Run.Evaluation.Opponent, scene.Rival, "random")
		}
	}
	r.Score.Measure, r.Score.Episodes = cmp.Or(r.Score.Measure, reward), cmp.Or(r.Score.Episodes, defaultEpisodes)
	return nil
}

func (s *Study) checkTrainer(scene *scenes.Definition, c *config.Config) error {
	demos := map[string][]byte{}
	for path, name := range s.Demos {
		demos[path] = s.files[name]
	}
	options := s.probe(scene, c, demos)
	options.MemoryLimit = machine.Memory()
	t, err := trainer.New(options)
	if errors.As(err, new(*trainer.MemoryError)) { // the machine that trains it may be larger
		return nil
	}
	if err != nil {
		return err
	}
	defer t.Close()
	self := agents.Player{Model: t.Model()}
	if s.Kind == league && (evaluate.Job{Scene: t.Scene(), Player: self, Rival: self}).Check() != nil {
		return errors.New("a league needs teams of the same behaviours, so that its members can play each other")
	}
	return nil
}
