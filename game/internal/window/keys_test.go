package window

import (
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gymkhana/gymkhana/internal/keys"
)

func TestOurKeysAreEbitengines(t *testing.T) {
	var theirs []string
	for key := range ebiten.KeyMax + 1 {
		theirs = append(theirs, key.String())
	}
	slices.Sort(theirs)
	if ours := slices.Sorted(slices.Values(keys.Keyboard)); !slices.Equal(ours, theirs) {
		t.Errorf("we know\n%v\nand Ebitengine\n%v", ours, theirs)
	}
}
