package manifest_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/game/internal/site/manifest"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
)

func Example() {
	m, _ := manifest.Decode([]byte(`{"version": 1, "models": {"cartpole": ["models/mine.safetensors"]}}`))
	all := m.Scenes([]*scenes.Definition{cartpole.Definition}, func(path string) ([]byte, error) {
		return nil, fmt.Errorf("could not download %s", path)
	})
	_, err := all[0].Model("mine")
	fmt.Println(all[0].Models(), err)
	// Output: [mine] could not download scenes/cartpole/models/mine.safetensors
}
