package ui

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/gymkhana/gymkhana/game/internal/match"
)

// replayLink leads to the replay that was opened last.
const replayLink = "last-replay"

// link is the address of a screen, such as flag/v0?players=keyboard,hard&seed=7&agent_mass=20.
type link struct {
	demo string
	// players has a name for each seat, or names them as the command line does.
	players []string
	seed    *uint64
	// sets are parameters of the scene, each KEY=VALUE.
	sets []string
}

// unescape leaves alone what is not escaped properly, for the message that will name it.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func parseLink(address string) (link, error) {
	demo, query, _ := strings.Cut(address, "?")
	l := link{demo: strings.Trim(unescape(demo), "/")}
	for setting := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(setting, "=")
		switch strings.ToLower(key) {
		case "":
		case "players":
			l.players = nil
			for name := range strings.SplitSeq(value, ",") {
				l.players = append(l.players, unescape(name))
			}
		case "seed":
			seed, err := strconv.ParseUint(value, 10, 64)
			if err != nil {
				return l, fmt.Errorf("the link's seed must be a whole number, 0 or more, of at most 19 digits, not %q", unescape(value))
			}
			l.seed = &seed
		default:
			l.sets = append(l.sets, unescape(setting))
		}
	}
	return l, nil
}

func (l link) String() string {
	escape := func(text string) string { return strings.ReplaceAll(url.PathEscape(text), "&", "%26") }
	var settings, players []string
	for _, name := range l.players {
		players = append(players, escape(name))
	}
	if players != nil {
		settings = append(settings, "players="+strings.Join(players, ","))
	}
	if l.seed != nil {
		settings = append(settings, fmt.Sprint("seed=", *l.seed))
	}
	for _, set := range l.sets {
		settings = append(settings, escape(set))
	}
	address := strings.ReplaceAll(escape(l.demo), "%2F", "/")
	if settings == nil {
		return address
	}
	return address + "?" + strings.Join(settings, "&")
}

// Link returns the address of what is on screen or on its way there. The first screen's is "".
func (a *App) Link() string {
	switch {
	case a.loading != nil:
		return a.loading.link
	case a.play == nil:
		return ""
	}
	return a.play.link.String()
}

// Open leaves what is on screen for the screen with the given address.
func (a *App) Open(address string) {
	a.Leave()
	a.toast = toast{}
	l, err := parseLink(address)
	switch {
	case err != nil:
		a.failToLoad(address, err)
	case l.demo == replayLink:
		a.openLastReplay()
	case l.demo != "" || a.SkipMenu:
		a.open(l)
	}
}

// findDemo takes "" for the first demo, and SCENE/learn for any scene.
func (a *App) findDemo(name string) (match.Demo, error) {
	if name == "" {
		return a.demos[0], nil
	}
	demo, err := match.FindDemo(a.demos, name)
	if scene, ok := strings.CutSuffix(strings.ToLower(name), "/learn"); ok && err != nil {
		demo, err = match.FindDemo(a.demos, scene)
		demo.Learn = true
	}
	return demo, err
}

// open loads a link's screen, while the present one stays.
func (a *App) open(l link) {
	demo, err := a.findDemo(l.demo)
	if err != nil {
		a.failToLoad(l.String(), err)
		return
	}
	seed := a.nextSeed()
	if l.seed != nil {
		seed = *l.seed
	}
	if demo.Learn {
		a.learn(demo.Scene, l, seed)
		return
	}
	names := demo.Players
	if l.players != nil {
		names = l.players
	}
	a.load(l.String(), func(context.Context) (func(), error) {
		setup, err := a.cast(demo.Scene, names, l.sets)
		if err != nil {
			return nil, err
		}
		setup.Seed = seed
		m, err := match.New(setup)
		return func() {
			a.Start(m)
			a.play.link = l
			a.play.lobby = m.HasPeople() && !a.SkipMenu
			if l.players == nil {
				a.play.about = demo.About
			}
		}, err
	})
}
