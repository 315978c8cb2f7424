package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/rundir"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/matchup"
)

// Keyboard is the name of the player who is a person.
const Keyboard = "keyboard"

// Setup says what is played, and by whom.
type Setup struct {
	Scene *scenes.Definition
	// Players has one for each seat.
	Players []agents.Player
	Seed    uint64
}

// IsPerson reports whether a player is the keyboard.
func IsPerson(p agents.Player) bool { return p.Name == Keyboard && p.Model == nil }

// Strongest names the player that a scene gets by default: its best model, or else its Rival.
func Strongest(d *scenes.Definition) string {
	if slices.Contains(d.Models(), "best") {
		return "best"
	}
	return cmp.Or(d.Rival, "random")
}

// Finder returns the player of a name.
type Finder func(d *scenes.Definition, name string) (agents.Player, error)

// Typed returns the Finder for names that a user typed, which may be files and runs.
// The folder of a run that has yet to save a model plays at random; see Follower.
func Typed(all []*scenes.Definition) Finder {
	finder := matchup.Finder{Scenes: all, ResultsDir: rundir.DefaultResults, Given: map[string]agents.Player{Keyboard: {Name: Keyboard}}}
	return func(d *scenes.Definition, name string) (agents.Player, error) {
		if strings.EqualFold(name, Keyboard) {
			name = Keyboard
		}
		p, err := finder.Player(d, name)
		if errors.Is(err, matchup.ErrNoModelYet) {
			return p, nil
		}
		return p, err
	}
}

// Own is the Finder for the players that come with a scene, whatever files have their names.
func Own(d *scenes.Definition, name string) (agents.Player, error) {
	if strings.EqualFold(name, Keyboard) {
		return agents.Player{Name: Keyboard}, nil
	}
	return matchup.Own(d, name)
}

// All returns the players of some names.
func (find Finder) All(d *scenes.Definition, names []string) (found []agents.Player, err error) {
	for _, name := range names {
		p, err := find(d, name)
		if err != nil {
			return nil, err
		}
		found = append(found, p)
	}
	return found, nil
}

// Cast is Arrange for players by name.
func Cast(find Finder, d *scenes.Definition, names []string, sets []string) (Setup, error) {
	named, err := find.All(d, names)
	if err != nil {
		return Setup{}, err
	}
	return Arrange(d, named, sets)
}

// Arrange seats players. In a contest each fills a team, and a single one is
// played against. Otherwise a player fills the only team. The keyboard takes one
// seat, and the scene's strongest player any that are left. sets, each
// KEY=VALUE, replace the parameters of the scene and of the models.
func Arrange(d *scenes.Definition, named []agents.Player, sets []string) (_ Setup, err error) {
	if len(named) == 0 {
		named = []agents.Player{{Name: Keyboard}}
	}
	w, err := worldFor(d, named, sets)
	if err != nil {
		return Setup{}, err
	}
	s := Setup{Scene: w.Definition()}
	if w.Teams() > 1 && len(named) == 1 && !IsPerson(named[0]) {
		named = []agents.Player{{Name: Keyboard}, named[0]}
	}
	s.Players, err = seat(w, named)
	if err != nil {
		return s, err
	}
	return s.fill(func(p agents.Player) bool { return p.Name == "" })
}

// worldFor builds the scene as its players were trained on it, and as sets change it.
func worldFor(d *scenes.Definition, players []agents.Player, sets []string) (_ *scenes.World, err error) {
	d, err = matchup.Arrange(d, players, sets)
	if err != nil {
		return nil, err
	}
	return scenes.NewWorld(d)
}

// seat returns a player for each seat, with no name where none was given.
func seat(w *scenes.World, named []agents.Player) ([]agents.Player, error) {
	players := make([]agents.Player, len(seats.Of(w)))
	inPlayFirst := slices.Concat(
		slices.DeleteFunc(slices.Clone(seats.Of(w)), func(s *seats.Seat) bool { return s.Template }),
		slices.DeleteFunc(slices.Clone(seats.Of(w)), func(s *seats.Seat) bool { return !s.Template }),
	)
	// People come first, since anyone else takes all that is left of a team.
	for _, people := range []bool{true, false} {
		for i, p := range named {
			if IsPerson(p) != people {
				continue
			}
			seated := false
			for _, s := range inPlayFirst {
				free := players[s.Index].Name == "" && (s.Team == i || w.Teams() == 1)
				if free && (!seated || !people) {
					players[s.Index], seated = p, true
				}
			}
			if !seated {
				return nil, fmt.Errorf("%s has no seat left for %s: name fewer players", w.Definition().Name, p.Name)
			}
		}
	}
	return players, nil
}

// Unmanned returns the setup with the scene's strongest player in place of each person.
func (s Setup) Unmanned() (Setup, error) { return s.fill(IsPerson) }

func (s Setup) fill(vacant func(agents.Player) bool) (Setup, error) {
	if !slices.ContainsFunc(s.Players, vacant) {
		return s, nil
	}
	strongest, err := matchup.Own(s.Scene, Strongest(s.Scene))
	s.Players = slices.Clone(s.Players)
	for i, p := range s.Players {
		if vacant(p) {
			s.Players[i] = strongest
		}
	}
	return s, err
}

// With returns the setup with a player in the given seats.
func (s Setup) With(p agents.Player, seats ...int) Setup {
	s.Players = slices.Clone(s.Players)
	for _, i := range seats {
		s.Players[i] = p
	}
	return s
}
