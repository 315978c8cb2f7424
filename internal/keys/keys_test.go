package keys

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for name, want := range map[string]string{"w": "W", "up": "ArrowUp", "SPACE": "Space", "1": "Digit1", "shiftleft": "ShiftLeft", "mouseleft": "MouseLeft"} {
		if got, err := Find(name); got != want {
			t.Errorf("%s is %q (%v), want %s", name, got, err, want)
		}
	}
	if _, err := Find("Spcae"); err == nil || !strings.Contains(err.Error(), `did you mean "Space"`) {
		t.Errorf("a misspelt key gives %v", err)
	}
}
