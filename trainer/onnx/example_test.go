package onnx_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/trainer/onnx"
)

func ExampleExport() {
	model, err := agents.LoadModel("../../assets/cartpole/models/best.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	file, err := onnx.Export(model.Brains[0])
	fmt.Println(bytes.Contains(file, []byte("discrete_actions")), err)
	// Output: true <nil>
}
