// Package window shows an app with Ebitengine, on the desktop or in a page: its frames, input devices and speaker.
package window

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/gpu"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/geom"
)

// Window is the ebiten.Game that shows an app.
type Window struct {
	App *ui.App
	// OnFrame sees each frame's input before the app does, and ends the game by returning an error.
	OnFrame func(f *input.Frame) error
	Devices Devices

	renderer *gpu.Renderer
	speaker  *speaker
	canvas   canvas.Canvas
	size     geom.Vec // in pixels
	density  float64
	last     time.Time
}

// Run runs the game on the main goroutine, until its window is closed.
func (w *Window) Run() (err error) {
	w.renderer, err = gpu.New()
	if err != nil {
		return err
	}
	w.speaker, w.last = newSpeaker(w.App.Title), time.Now()
	w.App.OnSound = w.speaker.play
	// A match keeps its own time, so every frame can show a new moment of it.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	return ebiten.RunGame(w)
}

// LayoutF makes the screen as fine as the display.
func (w *Window) LayoutF(width, height float64) (float64, float64) {
	w.density = 1
	if ebiten.Monitor() != nil {
		w.density = ebiten.Monitor().DeviceScaleFactor()
	}
	w.size = geom.V(max(width*w.density, 1), max(height*w.density, 1))
	return w.size.X, w.size.Y
}

// Layout is never called, since there is LayoutF.
func (w *Window) Layout(width, height int) (int, int) { return width, height }

// Update runs one frame of the app.
func (w *Window) Update() error {
	frame := w.Devices.Read(w.density)
	frame.Dropped = droppedFiles()
	if err := w.OnFrame(frame); err != nil {
		return err
	}
	if frame.Hit("F11") {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	now := time.Now()
	w.canvas.Begin(w.size.X, w.size.Y)
	w.App.Frame(&w.canvas, frame, w.density, min(now.Sub(w.last).Seconds(), 0.25))
	w.last = now
	w.speaker.setMusic(w.App.Music())
	select {
	case err := <-w.speaker.errors:
		w.App.Fail(err)
	default:
	}
	return nil
}

// Draw shows what Update has drawn.
func (w *Window) Draw(screen *ebiten.Image) { w.renderer.Draw(screen, &w.canvas) }
