package agents_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
)

// A game with its own loop needs only a model file.
func ExampleActor() {
	model, err := agents.LoadModel("../assets/cartpole/models/best.safetensors")
	if err != nil {
		panic(err)
	}
	brain := model.Brains[0]
	actor := brain.NewActor(1)
	action := actor.Act([]float32{0, 0, 0.1, 1.5}) // the pole is falling to the right
	fmt.Println(brain.Layout.Branches[0][int(action[0])])
	// Output: right
}
