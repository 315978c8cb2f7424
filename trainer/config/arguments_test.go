package config

import (
	"maps"
	"testing"
)

func TestArgumentsKeepTheirTypesThroughAFile(t *testing.T) {
	for typed, want := range map[string]string{
		"True": "true", "no": `"no"`, "None": "null", "null": "null", "none": `"none"`, "8x8": `"8x8"`, `"8"`: `"8"`,
		"1_000": "1000", "+3": "3", "007": `"007"`, "10.": "10.0", "-.5": "-0.5", "1e-3": "0.001", "1E21": "1e+21", "-inf": "-1e999",
		"(4, 2.0)": "[4, 2.0]", `{a: [], b: "true"}`: `{"a": [], "b": "true"}`, `C:\a b: #c`: `"C:\\a b: #c"`,
	} {
		sources := Sources{Config: File{"a.yaml", []byte("env: {x: 1, y: 2}")}, Sets: []string{"env.x=" + typed}}
		c, err := Load(sources)
		if err != nil {
			t.Fatal(typed, err)
		}
		early, _ := Arguments(sources)
		stored, _ := Arguments(Sources{Config: File{"b.yaml", c.YAML()}})
		for _, got := range []map[string]string{c.Arguments, early, stored} {
			if !maps.Equal(got, map[string]string{"env.x": want, "env.y": "2"}) {
				t.Errorf("%s became %v, want %s", typed, got, want)
			}
		}
	}
}
