// Package keys knows the names of the keys that an action may have.
package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/suggest"
)

// Mouse names the mouse's buttons, which count as keys.
var Mouse = []string{"MouseLeft", "MouseRight"}

// Keyboard names the keys by their place on a US keyboard, as Ebitengine does.
var Keyboard = slices.Concat(
	strings.Fields(`Space Enter Tab Escape Backspace ArrowUp ArrowDown ArrowLeft ArrowRight
		Shift ShiftLeft ShiftRight Control ControlLeft ControlRight Alt AltLeft AltRight Meta MetaLeft MetaRight
		Comma Period Slash Semicolon Quote Minus Equal BracketLeft BracketRight Backslash Backquote IntlBackslash
		Insert Delete Home End PageUp PageDown CapsLock NumLock ScrollLock Pause PrintScreen ContextMenu
		NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter NumpadEqual`),
	strings.Split("ABCDEFGHIJKLMNOPQRSTUVWXYZ", ""),
	numbered("Digit", 0, 9), numbered("Numpad", 0, 9), numbered("F", 1, 24),
)

func numbered(prefix string, first, last int) (names []string) {
	for n := first; n <= last; n++ {
		names = append(names, fmt.Sprint(prefix, n))
	}
	return names
}

// Find returns a key's proper name. It takes any letter case, "up" for "ArrowUp" and "1" for "Digit1".
func Find(name string) (string, error) {
	all := slices.Concat(Mouse, Keyboard)
	for _, key := range all {
		for _, prefix := range [...]string{"", "Arrow", "Digit"} {
			if strings.EqualFold(prefix+name, key) {
				return key, nil
			}
		}
	}
	return "", suggest.Unknown("key", name, all)
}
