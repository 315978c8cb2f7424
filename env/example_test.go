package env_test

import (
	"fmt"
	"log"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
)

// This pushes the cart to the left until the pole falls.
func Example() {
	game, err := cartpole.Definition.Env()
	if err != nil {
		log.Fatal(err)
	}
	batch, err := game.Open(1)
	if err != nil {
		log.Fatal(err)
	}
	defer batch.Close()
	rows := env.NewRows(game.Behaviors[0].Layout)
	err = batch.Reset(0, 1, game.Defaults())
	for err == nil && batch.Episode(0).Ending == agents.NotEnded {
		rows.Clear()
		err = batch.Observe(func(_, _, _ int) *env.Rows { return rows })
		if err == nil {
			batch.Act(rows)
			_, err = batch.Step(nil)
		}
	}
	fmt.Println(batch.Episode(0).Teams[0].Return < 15, err)
	// Output: true <nil>
}
