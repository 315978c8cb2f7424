package builtin

import (
	"testing"

	"github.com/gymkhana/gymkhana/scenes/scenetest"
)

func TestEachScenePassesTheChecker(t *testing.T) {
	for _, d := range All {
		t.Run(d.Name, func(t *testing.T) { scenetest.Check(t, d) })
	}
}
