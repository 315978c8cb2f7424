package game

import (
	"cmp"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/gpu"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/window"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
)

// Match is a round of a scene with its players, as an ebiten.Game. Run it by
// itself, or call its methods from those of your own game. It shows the scene
// alone, and makes no sound, so that your game keeps the audio device: see [Match.Events].
type Match struct {
	match    *match.Match
	devices  window.Devices
	canvas   canvas.Canvas
	renderer *gpu.Renderer // nil until the first Draw
	err      error
}

// NewMatch starts a round with a random seed. The players are named as on play's
// command line: "keyboard", "random", a script, a shipped model, a model file or a run's folder.
// With none, a person plays with or against the scene's best model.
func NewMatch(scene *scenes.Definition, players ...string) (*Match, error) {
	setup, err := match.Cast(match.Typed(nil), scene, players, nil)
	if err != nil {
		return nil, err
	}
	setup.Seed = rand.Uint64()
	m, err := match.New(setup)
	if err != nil {
		return nil, err
	}
	return &Match{match: m}, nil
}

// Restart starts another round with the same players, in a new [Match.World].
func (m *Match) Restart(seed uint64) error {
	setup := m.match.Setup
	setup.Seed = seed
	next, err := match.New(setup)
	if err == nil {
		m.match = next
	}
	return err
}

// Update reads people's keys, and plays the scene's ticks that fall within one of
// Ebitengine's. Once the round is over it does nothing. It returns an error if the scene fails.
func (m *Match) Update() error {
	if m.match.HasPeople() {
		frame := m.devices.Read(1)
		for _, seat := range m.match.People() {
			seat.Controller.Read(frame, nil)
		}
		if m.renderer != nil { // until something is drawn, there is nothing to point at
			m.match.Point(&m.canvas, frame)
		}
	}
	rate := float64(ebiten.TPS())
	if ebiten.TPS() == ebiten.SyncWithFPS {
		rate = cmp.Or(ebiten.ActualTPS(), ebiten.DefaultTPS)
	}
	m.match.Advance(1 / rate)
	return cmp.Or(m.err, m.match.Err)
}

// Draw draws the scene over screen, as large as fits. To place it, pass a SubImage of the screen.
func (m *Match) Draw(screen *ebiten.Image) {
	if m.renderer == nil {
		m.renderer, m.err = gpu.New()
	}
	if m.err != nil {
		return
	}
	area := screen.Bounds()
	m.canvas.Begin(float64(area.Max.X), float64(area.Max.Y))
	m.canvas.Viewport(geom.R(float64(area.Min.X), float64(area.Min.Y), float64(area.Max.X), float64(area.Max.Y)))
	m.match.Draw(&m.canvas)
	m.renderer.Draw(screen, &m.canvas)
}

// Layout uses all of the window.
func (m *Match) Layout(width, height int) (int, int) { return width, height }

// Over reports whether the round has ended.
func (m *Match) Over() bool { return m.match.Over() }

// World returns the world being played, for its Scene, Points and Result. Do not step it.
func (m *Match) World() *scenes.World { return m.match.World }

// Events returns what the scene emitted during the last Update, valid until the next.
func (m *Match) Events() []scenes.Event { return m.match.Events }
