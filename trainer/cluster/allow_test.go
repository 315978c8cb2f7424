package cluster

import "testing"

func TestAWorkerImportsOnlyWhatItAllows(t *testing.T) {
	path := map[string]string{"env.xml_file": `"/a.xml"`}
	for _, c := range []struct {
		name      string
		arguments map[string]string
		ok        bool
	}{
		{"gym:CartPole-v1", nil, true},
		{"gym:FrozenLake-v1", map[string]string{"env.desc": `["SF", "FG"]`, "env.is_slippery": "false"}, true},
		{"pettingzoo:classic/rps-v2", nil, true},
		{"gym:ours:Maze-v0", path, true},
		{"pettingzoo:ours.games.tag:env", nil, true},
		{"gym:Ant-v5", path, true},
		{"gym:Hopper-v5", path, false},
		{"gym:ourselves:Maze-v0", nil, false},
		{"gym:other:ours:Maze-v0", nil, false},
		{"pettingzoo:other", nil, false},
		{"pettingzoo:other:a/b", nil, false},
	} {
		if err := (allowed{"ours", "gym:Ant-v5"}).check(c.name, c.arguments); (err == nil) != c.ok {
			t.Errorf("%s with %v: %v", c.name, c.arguments, err)
		}
	}
}
