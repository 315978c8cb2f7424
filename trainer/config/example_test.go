package config_test

import (
	"fmt"

	"github.com/gymkhana/gymkhana/trainer/config"
)

func Example() {
	file := config.File{Name: "runner.yaml", Data: []byte(`
behaviors:
  Runner:
    max_steps: 2.0e6
    hyperparameters: {batch_size: 256}
`)}
	c, err := config.Load(config.Sources{Config: file, Sets: []string{"hyperparameters.beta=0.01"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	runner := c.Behaviors["Runner"]
	fmt.Println(runner.MaxSteps, runner.Hyperparameters["batch_size"], runner.Hyperparameters["beta"])

	_, err = config.Load(config.Sources{Config: file, Sets: []string{"beta=0.01"}})
	fmt.Println(err)
	// Output:
	// 2000000 256 0.01
	// --set beta=0.01: unknown key "beta"; did you mean "hyperparameters.beta"?
}
