package settings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/internal/settings"
)

func Example() {
	laps, surface := 1, "road"
	table := []settings.Setting{
		settings.Count("laps", &laps, 1, 99),
		settings.Fixed(settings.Choice("surface", &surface, "road", "ice")),
	}
	var r settings.Reader
	r.Read(r.ParseBlock("race.yaml", []byte("surface: ICE\nlap: 3")), table)
	fmt.Println(r.Err())
	fmt.Printf("%s", settings.Write("", table).YAML())
	// Output:
	// race.yaml:2: unknown key "lap"; did you mean "laps"? Valid choices: laps, surface
	// laps: 1
	// surface: ice
}

func TestSpellingsOfANumber(t *testing.T) {
	for text, want := range map[string]string{
		"1000": "1000", "1_000": "1000", "1e3": "1000", "+1.0E+3": "1000", `" 1000 "`: "1000", "01000": "1000",
		"9007199254740993": "9007199254740993", // which a float64 would round
		"1,000":            "without commas", "1.5": "whole number", ".inf": "finite", "NaN": "finite", "1e19": "from 0 to", "[1]": "not a list",
	} {
		var r settings.Reader
		var n int64
		r.Read(r.ParseBlock("f", []byte("n: "+text)), []settings.Setting{settings.Count("n", &n, 0, 1e18)})
		if err := r.Err(); err == nil && fmt.Sprint(n) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %d and %v, want %s", text, n, err, want)
		}
	}
}

func TestLongTextIsLimitedOnlyInAll(t *testing.T) {
	long := "a: &a " + strings.Repeat("x", 500_000) + "\n"
	var r settings.Reader
	if r.Parse("f", []byte(long)) == nil {
		t.Error(r.Err())
	}
	r.Parse("f", []byte(long+"b: ["+strings.Repeat("*a, ", 20)+"]"))
	if !strings.Contains(fmt.Sprint(r.Err()), "with its aliases expanded") {
		t.Error(r.Err())
	}
}

// FuzzParse wants every input either refused with a place, or read to a tree that can be written.
func FuzzParse(f *testing.F) {
	f.Add([]byte("a: &x {b: [1, 'c', null]}\nd: {<<: *x, e: |\n  f}"))
	f.Add([]byte("\xff\xfea\x00:\x00 \x001\x00"))
	f.Add([]byte("{\"a\":\t[1e3, \"\\u00e9\"]}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var r settings.Reader
		tree := r.Parse("f", data)
		if err := r.Err(); err != nil && !strings.HasPrefix(err.Error(), "f:") || err == nil && tree == nil {
			t.Fatalf("got %v and %v", tree, err)
		}
		if tree != nil {
			tree.YAML()
			tree.Line()
		}
	})
}
