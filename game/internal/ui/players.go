package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/store"
	"github.com/gymkhana/gymkhana/scenes"
)

// trainedPrefix starts the names of the models that a visitor has trained: yours-1, yours-2 and so on.
const trainedPrefix = "yours-"

// The store's keys. With an empty name, each is the prefix of a scene's.
func modelKey(scene, name string) string  { return "models/" + scene + "/" + name }
func beatenKey(scene, name string) string { return "beaten/" + scene + "/" + name }

// ownModels returns the names of the visitor's models for a scene, with yours-9 before yours-10.
func (a *App) ownModels(scene *scenes.Definition) []string {
	names := a.Store.Names(modelKey(scene.Name, ""))
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	return names
}

// newModelName returns the first name that no model of the visitor has. It may block.
func (a *App) newModelName(scene *scenes.Definition) string {
	a.Store.Refresh()
	taken := a.ownModels(scene)
	for n := 1; ; n++ {
		name := trainedPrefix + strconv.Itoa(n)
		if !slices.Contains(taken, name) {
			return name
		}
	}
}

// findPlayer is match.Own, with the visitor's own models. It may block.
func (a *App) findPlayer(scene *scenes.Definition, name string) (agents.Player, error) {
	if !slices.Contains(a.ownModels(scene), name) {
		if strings.HasPrefix(name, trainedPrefix) {
			return agents.Player{}, fmt.Errorf("%s is not kept on this device: save it where it was trained, and open the file here", name)
		}
		return match.Own(scene, name)
	}
	data, err := a.Store.Get(modelKey(scene.Name, name))
	if err != nil {
		return agents.Player{}, err
	}
	model, err := agents.DecodeModel(data)
	return agents.Player{Name: name, Model: model}, err
}

// cast seats the players of a link. It may block.
func (a *App) cast(scene *scenes.Definition, names, sets []string) (match.Setup, error) {
	if len(names) == 0 {
		names = DefaultPlayers(a.Store, scene)
	}
	players, err := match.Finder(a.findPlayer).All(scene, names)
	if err != nil {
		return match.Setup{}, err
	}
	return match.Seating(scene, players, sets)
}

// ladder returns a scene's rivals from the weakest up, or none if it ships no easy one.
func ladder(scene *scenes.Definition) []string {
	shipped := scene.Models()
	if !slices.Contains(shipped, "easy") {
		return nil
	}
	return slices.DeleteFunc([]string{"easy", "medium", "hard", "best"}, func(name string) bool { return !slices.Contains(shipped, name) })
}

// DefaultPlayers returns who plays a scene unless others are named: those of
// its guide, or else a person with the rival above the highest that they have beaten.
func DefaultPlayers(s *store.Store, scene *scenes.Definition) []string {
	rivals := ladder(scene)
	if scene.Guide.Players != nil || rivals == nil {
		return scene.Guide.Players
	}
	if w, err := scenes.NewWorld(scene); err != nil || w.Teams() == 1 {
		return nil
	}
	next, beaten := 0, s.Names(beatenKey(scene.Name, ""))
	for i, name := range rivals {
		if slices.Contains(beaten, name) {
			next = min(i+1, len(rivals)-1)
		}
	}
	return []string{match.Keyboard, rivals[next]}
}

// beatenRival returns the rung of the ladder that people have just beaten, and the one above it. Either may be "".
func (p *play) beatenRival() (beaten, next string) {
	if p.Recording != nil || p.Err != nil || !p.World.RoundOver() || !p.hasPerson(p.Winner()) {
		return "", ""
	}
	rivals := ladder(p.Scene)
	for i, s := range p.Seats {
		rung := slices.Index(rivals, p.Players[i].Name)
		if s.Team == p.Winner() || rung < 0 {
			continue
		}
		if rung+1 < len(rivals) {
			next = rivals[rung+1]
		}
		return rivals[rung], next
	}
	return "", ""
}

func (s *stage) hasPerson(team int) bool {
	return slices.ContainsFunc(s.People(), func(seat match.Seat) bool { return seat.Team == team })
}

// playerName returns what a player who is not a person is called on screen.
func playerName(scene *scenes.Definition, name string) string {
	if given, ok := scene.Guide.Names[name]; ok {
		return given
	}
	if plain, handicap, ok := strings.Cut(name, "@"); ok && name == match.ShortName(name) {
		return playerName(scene, plain) + " (handicap " + handicap + ")"
	}
	if n, ok := strings.CutPrefix(name, trainedPrefix); ok && name == match.ShortName(name) {
		return "Your model " + n
	}
	switch {
	case name == "best":
		return "Champion"
	case name != match.ShortName(name) || name == "":
		return match.ShortName(name) // a file's name is its owner's choice
	}
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

// seatName returns what the player in a seat is called on screen.
func seatName(m *match.Match, seat int) string {
	if !match.IsPerson(m.Players[seat]) {
		return playerName(m.Scene, m.Players[seat].Name)
	}
	var people []int
	for i, p := range m.Players {
		if match.IsPerson(p) {
			people = append(people, i)
		}
	}
	switch {
	case len(people) > 1:
		return "Player " + strconv.Itoa(slices.Index(people, seat)+1)
	case m.Recording != nil:
		return "Player"
	}
	return "You"
}

// sideName returns what one of the match's Scores goes by.
func (s *stage) sideName(side int) string {
	scores := s.Scores()
	if side < len(scores) && scores[side].Name != "" {
		return scores[side].Name
	}
	var names []string
	for i, seat := range s.Seats {
		name := seatName(s.Match, i)
		if seat.Team == side && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " + ")
}
