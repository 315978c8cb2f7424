package report

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/origin"
)

// group holds the runs that differ only in their seeds.
type group struct {
	runs  []*run
	style style
}

// setting is one thing that shapes a run. Two are the same if their ids are.
type setting struct{ id, shown string }

func readGroups(dirs []string) ([]*group, error) {
	namesakes := map[string]int{}
	for _, dir := range dirs {
		namesakes[filepath.Base(dir)]++
	}
	shared := sharedFolder(dirs)
	var groups []*group
	for _, dir := range dirs {
		r, err := readRun(dir)
		if err != nil {
			return nil, err
		}
		if namesakes[r.name] > 1 {
			r.name = strings.TrimPrefix(dir, shared)
		}
		i := slices.IndexFunc(groups, func(g *group) bool { return g.runs[0].isSeedOf(r) })
		if i < 0 {
			i = len(groups)
			groups = append(groups, &group{style: styleOf(i)})
		}
		groups[i].runs = append(groups[i].runs, r)
	}
	return groups, nil
}

func (r *run) isSeedOf(other *run) bool {
	return r.Scene == other.Scene && maps.EqualFunc(r.settings, other.settings, func(a, b setting) bool { return a.id == b.id })
}

// settingsOf lists all that shapes the run in dir, but its scene and seed, by the keys that --set and the flags take.
func settingsOf(dir string, info rundir.Info, text []byte) map[string]setting {
	settings := configSettings(text)
	study := filepath.Dir(filepath.Dir(dir))
	for kind, input := range info.Inputs {
		s := setting{input.Hash, cmp.Or(input.Name, "#"+input.Hash)}
		if origin.IsModel(kind) && rundir.IsStudy(study) {
			s.id = input.Name + study // in a chain, each seed has its own model of an earlier stage
		}
		settings[kind] = s
	}
	return settings
}

func configSettings(text []byte) map[string]setting {
	c, err := config.Load(config.Sources{Config: config.File{Name: rundir.ConfigFile, Data: text}})
	if err != nil { // it was edited
		hash := origin.Of("", text).Hash
		return map[string]setting{rundir.ConfigFile: {hash, "#" + hash}}
	}
	c.Level, c.Seed = "", -1
	settings := map[string]setting{}
	for _, change := range config.Diff(&config.Config{Seed: -1}, c) {
		key := strings.TrimPrefix(change.Key, "environment_parameters.")
		if len(c.Behaviors) == 1 {
			for name := range c.Behaviors {
				key = strings.TrimPrefix(key, name+".")
			}
		}
		if key != "init_path" { // the input of initialize-from stands for it
			settings[key] = setting{change.New, change.New}
		}
	}
	return settings
}

// differences returns the settings that tell a group from the others of its scene, as KEY=VALUE.
// Those that tell it from the group most like it come first.
func (g *group) differences(all []*group) []string {
	var fromEach [][]difference
	for _, other := range all {
		if other.runs[0].Scene == g.runs[0].Scene {
			fromEach = append(fromEach, compare(g.runs[0].settings, other.runs[0].settings))
		}
	}
	slices.SortStableFunc(fromEach, func(a, b []difference) int { return len(a) - len(b) })
	var keys []string
	values := map[string]string{}
	for _, d := range slices.Concat(fromEach...) {
		if values[d.key] == "" {
			keys = append(keys, d.key)
		}
		if len(d.value) > len(values[d.key]) {
			values[d.key] = d.value
		}
	}
	for i, key := range keys {
		keys[i] = key + "=" + values[key]
	}
	return keys
}

type difference struct{ key, value string }

const methodKey = "trainer_type"

// compare lists where own differs from theirs: the method, and then the shortest keys, which say most.
func compare(own, theirs map[string]setting) []difference {
	both := maps.Clone(own)
	maps.Copy(both, theirs)
	var found []difference
	for key := range both {
		mine, other := own[key], theirs[key]
		ofOneMethod := own[methodKey] != theirs[methodKey] && strings.Contains(key, "hyperparameters.") && (mine.id == "" || other.id == "")
		switch {
		case mine.id == other.id || ofOneMethod:
		case mine.shown == other.shown: // a file that was changed in between
			found = append(found, difference{key, mine.shown + " #" + origin.Of("", []byte(mine.id)).Hash[:4]})
		default:
			found = append(found, difference{key, cmp.Or(mine.shown, "none")})
		}
	}
	depth := func(key string) int {
		if key == methodKey {
			return -1
		}
		return strings.Count(key, ".")
	}
	slices.SortFunc(found, func(a, b difference) int { return cmp.Or(depth(a.key)-depth(b.key), strings.Compare(a.key, b.key)) })
	return found
}

// sharedFolder returns the start that all the paths have, up to its last separator.
func sharedFolder(paths []string) string {
	folder, _ := filepath.Split(paths[0])
	for folder != "" && slices.ContainsFunc(paths, func(path string) bool { return !strings.HasPrefix(path, folder) }) {
		folder, _ = filepath.Split(folder[:len(folder)-1])
	}
	return folder
}
