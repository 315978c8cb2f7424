package match

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/scenes"
)

// Demo is an entry of the menu.
type Demo struct {
	scenes.Demo
	// Link names it in a web address.
	Link  string
	Scene *scenes.Definition
}

// Title returns what a scene is called on screen.
func Title(d *scenes.Definition) string { return cmp.Or(d.Guide.Title, d.Name) }

// ShortName returns a player's name without the folders and the extension of a file.
func ShortName(name string) string {
	return strings.TrimSuffix(filepath.Base(name), ".safetensors")
}

// Demos returns one demo for each scene, then those of the scenes' guides whose players exist.
func Demos(all []*scenes.Definition) (demos []Demo) {
	for _, d := range all {
		demos = append(demos, Demo{scenes.Demo{Title: Title(d), Players: d.Guide.Players}, d.Name, d})
	}
	for _, d := range all {
		known := Choices(d)
		for _, demo := range d.Guide.Demos {
			if !slices.ContainsFunc(demo.Players, func(name string) bool { return !slices.Contains(known, name) }) {
				demos = append(demos, Demo{demo, d.Name + "/" + demo.Name, d})
			}
		}
	}
	return demos
}

// FindDemo returns the demo with the given link.
func FindDemo(demos []Demo, link string) (Demo, error) {
	var links []string
	for _, d := range demos {
		if strings.EqualFold(d.Link, link) {
			return d, nil
		}
		links = append(links, d.Link)
	}
	return Demo{}, suggest.Unknown("demo", link, links)
}

// Choices returns the names of the players that come with a scene.
func Choices(d *scenes.Definition) []string {
	return slices.Concat([]string{Keyboard}, d.Models(), d.Scripts(), []string{"random"})
}

// Watched reports whether the demo has no person in it.
func (d Demo) Watched() bool { return len(d.Players) > 0 && !slices.Contains(d.Players, Keyboard) }

// Preview starts a match that shows the demo with no person in it.
func (d Demo) Preview(seed uint64) (*Match, error) {
	s, err := Cast(Own, d.Scene, d.Players, nil)
	if err == nil {
		s, err = s.Unmanned()
	}
	if err != nil {
		return nil, err
	}
	s.Seed = seed
	return New(s)
}
