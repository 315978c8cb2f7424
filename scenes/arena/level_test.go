package arena

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/scenes"
)

const combined = `version: 1
border: void
button: freeze
starts: [[-8, 0], [8, 0]]
walls:
  - {from: [0, -4], to: [0, 4], thickness: 0.5}
`

func Example() {
	d, err := Flag.WithLevel("mine.yaml", []byte(combined))
	if err != nil {
		panic(err)
	}
	w, _ := scenes.NewWorld(d)
	for _, stat := range w.Stats() {
		fmt.Println(stat.Name)
	}
	// Output:
	// captures
	// falls
	// careless_falls
	// button_presses
}

func TestSpellingsOfALevel(t *testing.T) {
	want, _ := parseLevel("l", []byte(combined))
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(combined, "\n", "\r\n"),
		strings.ToUpper(combined),
		"---\n" + combined + "---\n",
		strings.NewReplacer("0.5", "5e-1", "[8", "[+08.", "-4", `"-4"`).Replace(combined),
	} {
		if got, err := parseLevel("l", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestABadLevelGetsFileLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "l.yaml: the file holds no settings",
		"version: 2":                             "l.yaml:1: the level has format version 2",
		"version: 1\nwals: []":                   `l.yaml:2: unknown key "wals"; did you mean "walls"?`,
		"border: wall\nborder: void":             `l.yaml:2: "border" is given twice`,
		"\nbutton: bost":                         `l.yaml:2: unknown button "bost"`,
		"players: 1.5":                           "l.yaml:1: players must be a whole number",
		"behavior: ../x":                         "l.yaml:1: behavior must be a name",
		"walls:\n- {from: [0, 0]}":               `l.yaml:2: "to" is missing`,
		"walls:\n- {from: [0,0], to: [0,5,2]}":   "l.yaml:2: to must be a point, as in [2.5, -3]",
		"walls:\n- {from: [0,0], to: [0,.nan]}":  `l.yaml:2: to must be a finite number, not ".nan"`,
		"walls:\n- {from: [1,1], to: [1,1]}":     "l.yaml:2: the wall's two ends are the same",
		"walls:\n- {from: [-9,9], to: [0,9]}":    "l.yaml:2: the wall covers the start at [-5, 9]",
		"starts: [[0,0],[0.5,0]]":                "l.yaml:1: the two starts must be at least 1 apart",
		"walls: [\n" + strings.Repeat("a,", 1e4): "not valid YAML",
		"- 1":                                    "l.yaml:1: the file must be a block",
		strings.Repeat(" ", 1<<20+1):             "l.yaml: the file is larger than the limit",
	} {
		if _, err := parseLevel("l.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzLevel(f *testing.F) {
	f.Add(combined)
	f.Add("players: 1\nwalls: [&w {from: &p [1, 2], to: [3, 4], thickness: 0}, *w, {from: *p, to: [0, 0]}]")
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := load("l", []byte(text)); err == nil {
			stage(t, d, nil).run(20, forward, back)
		}
	})
}
