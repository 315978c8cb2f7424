// Package game is the command play: a window, or a web page, in which people
// play any scene against its models and scripts. A whole program is
//
//	func main() { game.Main(myScene) }
//
// Only this package and gpu import Ebitengine. The screens are in ui, the
// stepping of a match in match, and the command line in cli.
package game

import (
	"fmt"
	"io/fs"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/gpu"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/geom"
)

// window is the ebiten.Game that shows an app.
type window struct {
	app *ui.App
	// onFrame is called before each frame, and ends the game by returning an error.
	onFrame func() error

	renderer *gpu.Renderer
	speaker  *speaker
	canvas   canvas.Canvas
	frame    input.Frame
	size     geom.Vec // in pixels
	density  float64
	last     time.Time

	keys     []ebiten.Key
	touches  []ebiten.TouchID
	contacts []input.Contact
	pads     []ebiten.GamepadID
	padsHeld [input.Pads][len(input.PadButtons)]bool
}

func (w *window) run() (err error) {
	if w.renderer, err = gpu.New(); err != nil {
		return err
	}
	w.speaker, w.last = newSpeaker(), time.Now()
	w.app.OnSound = w.speaker.play
	// A match keeps its own time, so every frame can show a new moment of it.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	return ebiten.RunGame(w)
}

// LayoutF makes the screen as fine as the display.
func (w *window) LayoutF(width, height float64) (float64, float64) {
	if w.density = 1; ebiten.Monitor() != nil {
		w.density = ebiten.Monitor().DeviceScaleFactor()
	}
	w.size = geom.V(max(width*w.density, 1), max(height*w.density, 1))
	return w.size.X, w.size.Y
}

// Layout is never called, since there is LayoutF.
func (w *window) Layout(width, height int) (int, int) { return width, height }

func (w *window) Update() error {
	if err := w.onFrame(); err != nil {
		return err
	}
	w.frame.Next()
	w.readKeys()
	w.readPads()
	w.readPointers()
	w.readDropped()
	if w.frame.Hit("F11") {
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	}
	now := time.Now()
	w.canvas.Begin(w.size.X, w.size.Y)
	w.app.Frame(&w.canvas, &w.frame, w.density, min(now.Sub(w.last).Seconds(), 0.25))
	w.last = now
	return nil
}

func (w *window) Draw(screen *ebiten.Image) { w.renderer.Draw(screen, &w.canvas) }

func (w *window) readKeys() {
	f := &w.frame
	f.Unfocused = !ebiten.IsFocused()
	w.keys = inpututil.AppendPressedKeys(w.keys[:0])
	for _, key := range w.keys {
		f.Held = append(f.Held, key.String())
	}
	w.keys = inpututil.AppendJustPressedKeys(w.keys[:0])
	for _, key := range w.keys {
		f.Pressed, f.Touchscreen = append(f.Pressed, key.String()), false
	}
}

// padButtons are in the order of input.PadButtons.
var padButtons = [len(input.PadButtons)]ebiten.StandardGamepadButton{
	ebiten.StandardGamepadButtonLeftTop, ebiten.StandardGamepadButtonLeftLeft,
	ebiten.StandardGamepadButtonLeftBottom, ebiten.StandardGamepadButtonLeftRight,
	ebiten.StandardGamepadButtonRightBottom, ebiten.StandardGamepadButtonRightRight,
	ebiten.StandardGamepadButtonRightLeft, ebiten.StandardGamepadButtonRightTop,
	ebiten.StandardGamepadButtonCenterRight, ebiten.StandardGamepadButtonCenterLeft,
}

func (w *window) readPads() {
	w.pads = ebiten.AppendGamepadIDs(w.pads[:0])
	for pad, id := range w.pads[:min(len(w.pads), input.Pads)] {
		x := ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal)
		y := ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical)
		stick := [len(padButtons)]float64{-y, -x, y, x}
		for i, button := range padButtons {
			held := ebiten.IsStandardGamepadButtonPressed(id, button) || stick[i] > 0.5
			if held {
				key := input.PadKey(pad, input.PadButtons[i])
				if w.frame.Held = append(w.frame.Held, key); !w.padsHeld[pad][i] {
					w.frame.Pressed = append(w.frame.Pressed, key)
				}
			}
			w.padsHeld[pad][i] = held
		}
	}
}

func (w *window) readPointers() {
	f := &w.frame
	w.contacts, w.touches = w.contacts[:0], ebiten.AppendTouchIDs(w.touches[:0])
	for _, id := range w.touches {
		w.contacts, f.Touchscreen = append(w.contacts, input.Contact{ID: int(id), At: geom.V(ebiten.TouchPositionF(id))}), true
	}
	f.Cursor = geom.V(ebiten.CursorPositionF())
	if ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		w.contacts = append(w.contacts, input.Contact{ID: -1, At: f.Cursor})
	}
	f.Track(w.contacts, 10*w.density)
	_, wheel := ebiten.Wheel()
	f.Scroll -= wheel * wheelPoints * w.density
}

func (w *window) readDropped() {
	files := ebiten.DroppedFiles()
	if files == nil {
		return
	}
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		w.app.Fail(err)
	}
	for _, entry := range entries {
		file := input.File{Name: entry.Name()}
		if info, err := entry.Info(); err != nil || info.IsDir() || info.Size() > agents.MaxModelBytes {
			file.Err = fmt.Errorf("drop a model or a replay, which is one file of at most %d MB", agents.MaxModelBytes>>20)
		} else {
			file.Data, file.Err = fs.ReadFile(files, entry.Name())
		}
		w.frame.Dropped = append(w.frame.Dropped, file)
	}
}
