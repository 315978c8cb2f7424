package nn

import (
	"fmt"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// encoder turns one input into features for the body.
type encoder interface {
	features() int
	newPass(a *allocator, maxRows int) encoderPass
}

// encoderPass is an encoder's part of a Pass. Each row of x is one input, and
// each row of y its features.
type encoderPass interface {
	forward(w *workspace, x, y kernel.Matrix)
	backward(w *workspace, g gradient, x, dy kernel.Matrix)
}

// placedEncoder is an encoder with its columns in the input and in the features.
type placedEncoder struct {
	encoder
	input, size, feature int
}

func (n *Net) addEncoder(i int, activation kernel.Activation) error {
	in := &n.spec.Inputs[i]
	size, err := in.size()
	if err != nil {
		return err
	}
	var e encoder
	switch in.Kind {
	case Vector:
		e = identity(size)
	case Entities:
		e, err = n.addEntities(fmt.Sprint("input.", i), in, activation)
	case Image:
		e, err = n.addImage(fmt.Sprint("input.", i), in)
	default:
		err = fmt.Errorf("unknown kind %q; choose from %s, %s, %s", in.Kind, Vector, Entities, Image)
	}
	if err != nil {
		return err
	}
	n.vectorsOnly = n.vectorsOnly && in.Kind == Vector
	n.encoders = append(n.encoders, placedEncoder{e, n.inputSize, size, n.featureSize})
	n.inputSize += size
	n.featureSize += e.features()
	return inRange("the size of the inputs so far", max(n.inputSize, n.featureSize), 1, maxInputSize)
}

// identity is the encoder of a vector of this size.
type identity int

func (e identity) features() int                                             { return int(e) }
func (e identity) newPass(*allocator, int) encoderPass                       { return e }
func (identity) forward(_ *workspace, x, y kernel.Matrix)                    { kernel.Copy(y, x) }
func (identity) backward(*workspace, gradient, kernel.Matrix, kernel.Matrix) {}
