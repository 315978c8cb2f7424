package window

import (
	"errors"
	"io/fs"
	"math"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/keys"
)

// Devices reads the keyboard, the gamepads, the mouse and the touch screen. The zero value is ready.
type Devices struct {
	Frame input.Frame
	// Fingers, unless nil, appends the touches in place of Ebitengine.
	Fingers func(dst []input.Contact, density float64) []input.Contact

	keys     []ebiten.Key
	touches  []ebiten.TouchID
	contacts []input.Contact
	pads     []ebiten.GamepadID
	padsHeld [input.Pads][len(input.PadButtons)]bool
}

// Read returns what people did since the last call. density is the number of pixels in a point.
func (d *Devices) Read(density float64) *input.Frame {
	d.Frame.Next()
	d.Frame.Unfocused = !ebiten.IsFocused()
	d.readKeys()
	d.readPads()
	d.readPointers(density)
	return &d.Frame
}

func (d *Devices) readKeys() {
	f := &d.Frame
	d.keys = inpututil.AppendPressedKeys(d.keys[:0])
	for _, key := range d.keys {
		f.Held = append(f.Held, key.String())
	}
	d.keys = inpututil.AppendJustPressedKeys(d.keys[:0])
	for _, key := range d.keys {
		f.Pressed = append(f.Pressed, key.String())
		f.Touchscreen = false
	}
	for i, button := range [...]ebiten.MouseButton{ebiten.MouseButtonLeft, ebiten.MouseButtonRight} {
		if ebiten.IsMouseButtonPressed(button) {
			f.Held = append(f.Held, keys.Mouse[i])
		}
		if inpututil.IsMouseButtonJustPressed(button) {
			f.Pressed = append(f.Pressed, keys.Mouse[i])
		}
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

func (d *Devices) readPads() {
	f := &d.Frame
	d.pads = ebiten.AppendGamepadIDs(d.pads[:0])
	for pad, id := range d.pads[:min(len(d.pads), input.Pads)] {
		stick := func(x, y ebiten.StandardGamepadAxis) geom.Vec {
			return geom.V(ebiten.StandardGamepadAxisValue(id, x), ebiten.StandardGamepadAxisValue(id, y))
		}
		left := stick(ebiten.StandardGamepadAxisLeftStickHorizontal, ebiten.StandardGamepadAxisLeftStickVertical)
		right := stick(ebiten.StandardGamepadAxisRightStickHorizontal, ebiten.StandardGamepadAxisRightStickVertical)
		f.Sticks[pad] = [2]geom.Vec{left, right}
		for i, button := range padButtons {
			pushed := i < input.Directions && left.Dot(input.Ways[i]) > 0.5
			held := pushed || ebiten.IsStandardGamepadButtonPressed(id, button)
			if held {
				f.Held = append(f.Held, input.PadKey(pad, input.PadButtons[i]))
			}
			if held && !d.padsHeld[pad][i] {
				f.Pressed = append(f.Pressed, input.PadKey(pad, input.PadButtons[i]))
			}
			d.padsHeld[pad][i] = held
		}
	}
}

// mouseID is no finger's.
const mouseID = math.MinInt

func (d *Devices) readPointers(density float64) {
	f := &d.Frame
	d.contacts = d.contacts[:0]
	if d.Fingers != nil {
		d.contacts = d.Fingers(d.contacts, density)
	} else {
		d.touches = ebiten.AppendTouchIDs(d.touches[:0])
		for _, id := range d.touches {
			d.contacts = append(d.contacts, input.Contact{ID: int(id), At: geom.V(ebiten.TouchPositionF(id))})
		}
	}
	f.Touchscreen = f.Touchscreen || len(d.contacts) > 0
	f.Cursor = geom.V(ebiten.CursorPositionF())
	if ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		d.contacts = append(d.contacts, input.Contact{ID: mouseID, At: f.Cursor})
	}
	f.Track(d.contacts, 10*density)
	_, wheel := ebiten.Wheel()
	if runtime.GOOS != "js" { // a browser measures the wheel in points, and a desktop in notches
		wheel *= 60
	}
	f.Scroll -= wheel * density
}

func droppedFiles() (dropped []input.File) {
	files := ebiten.DroppedFiles()
	if files == nil {
		return nil
	}
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		return []input.File{{Name: "what was dropped", Err: err}}
	}
	for _, entry := range entries {
		data, err := readDropped(files, entry)
		dropped = append(dropped, input.File{Name: entry.Name(), Data: data, Err: err})
	}
	return dropped
}

func readDropped(files fs.FS, entry fs.DirEntry) ([]byte, error) {
	if entry.IsDir() {
		return nil, errors.New("this is a folder: drop a model or a replay from it")
	}
	info, err := entry.Info()
	if err != nil {
		return nil, err
	}
	if err := input.CheckSize(info.Size()); err != nil {
		return nil, err
	}
	return fs.ReadFile(files, entry.Name())
}
