// Package nn holds the neural networks: layers with hand-derived gradients over
// one flat vector of parameters.
//
// A Net is a shape. Weights bind it to parameters, a Pass is the workspace in
// which one goroutine runs it, and Adam steps its parameters. The package starts
// no goroutines: callers cut a batch into shards and give each a Pass.
package nn

import (
	"fmt"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// Activation names the function that follows each hidden layer.
type Activation string

// The activations. The empty one is Swish.
const (
	Swish Activation = "swish"
	ReLU  Activation = "relu"
	Tanh  Activation = "tanh"
)

var activations = map[Activation]kernel.Activation{
	"": kernel.Swish, Swish: kernel.Swish, ReLU: kernel.ReLU, Tanh: kernel.Tanh,
}

// Kind says how an input is encoded.
type Kind string

// The kinds of input.
const (
	// Vector inputs go into the body unchanged.
	Vector Kind = "vector"
	// Entities inputs have Shape [rows, columns]. Rows of zeros are absent, and
	// attention pools the others.
	Entities Kind = "entities"
	// Image inputs have Shape [channels, height, width], so stacked frames follow
	// one another. They go through convolutions.
	Image Kind = "image"
)

// Encoder names a stack of convolutions, as ML-Agents' vis_encode_type does.
type Encoder string

// The image encoders. The empty one is Simple.
const (
	Simple         Encoder = "simple"
	NatureCNN      Encoder = "nature_cnn"
	ResNet         Encoder = "resnet"
	Match3         Encoder = "match3"
	FullyConnected Encoder = "fully_connected"
	// Board is not one of ML-Agents'. Its one convolution is padded, so it fits any grid.
	Board Encoder = "board"
)

// Input describes one observation.
type Input struct {
	Kind  Kind  `json:"kind"`
	Shape []int `json:"shape"`
	// Encoder applies to an Image.
	Encoder Encoder `json:"encoder,omitempty"`
	// Attention applies to Entities.
	Attention Attention `json:"attention,omitzero"`
}

// Attention holds the options of an Entities input. A scene states those after
// Heads as sensors.Rows, which is public and so cannot share this type.
type Attention struct {
	// Width is the size of a row's embedding; 0 is 32.
	Width int `json:"width,omitempty"`
	// Heads is the number of weighted means taken over the rows; 0 is 4.
	Heads int `json:"heads,omitempty"`
	// Types lists the first row of each range of rows that has a learned type.
	// It ascends from 0. Without it, the order of the rows does not matter.
	Types []int `json:"types,omitempty"`
	// Observer says that row 0 describes the agent itself. Its columns then join
	// every row's features, and the pooled result.
	Observer bool `json:"observer,omitempty"`
	// Heading names the columns of row 0 that hold the observer's unit heading.
	Heading [2]int `json:"heading,omitzero"`
	// Rotate lists vectors that every row also gets in the frame of that heading.
	// It needs Observer.
	Rotate []Pair `json:"rotate,omitempty"`
}

// Pair names two columns that hold a vector.
type Pair struct {
	X int `json:"x"`
	Y int `json:"y"`
	// Aspect multiplies X first, for axes scaled unequally: a field's width over
	// its height. 0 is 1.
	Aspect float32 `json:"aspect,omitempty"`
	// Bearing adds the rotated vector's direction, as a unit vector.
	Bearing bool `json:"bearing,omitempty"`
}

// Spec is the shape of a network: encoded inputs, joined; Layers dense layers of
// Hidden units; an LSTM; a linear head.
type Spec struct {
	Inputs     []Input    `json:"inputs"`
	Hidden     int        `json:"hidden"`
	Layers     int        `json:"layers"`
	Activation Activation `json:"activation"`
	// LayerNorm normalises the sums of each layer of Hidden units before its
	// activation: those of the body, and the last of each image encoder.
	LayerNorm bool `json:"layer_norm,omitempty"`
	// Memory is the size of the recurrent state, h then c, so the LSTM is half as
	// wide. 0 means no LSTM.
	Memory int `json:"memory,omitempty"`
	// Outputs is the size of the head. With 0, the output is the body's.
	Outputs int `json:"outputs"`
}

// Limits on a Spec, which may come from a file.
const (
	maxInputs     = 256
	maxRank       = 8
	maxLayers     = 64
	maxWidth      = 1 << 16
	maxInputSize  = 1 << 24
	maxParameters = 1 << 28
)

func inRange(what string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %d; it must be from %d to %d", what, value, least, most)
	}
	return nil
}

// size returns the number of floats in the input.
func (in *Input) size() (int, error) {
	if err := inRange("the number of dimensions", len(in.Shape), 1, maxRank); err != nil {
		return 0, err
	}
	size := 1
	for _, n := range in.Shape {
		if n < 1 || n > maxInputSize/size {
			return 0, fmt.Errorf("shape %v must hold from 1 to %d values", in.Shape, maxInputSize)
		}
		size *= n
	}
	return size, nil
}
