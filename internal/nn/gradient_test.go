package nn

import (
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

func vectors(sizes ...int) []Input {
	var inputs []Input
	for _, size := range sizes {
		inputs = append(inputs, Input{Kind: Vector, Shape: []int{size}})
	}
	return inputs
}

func randoms(r *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(r.NormFloat64())
	}
	return values
}

// fixture is a network with random weights, biases and input.
type fixture struct {
	*Net
	w            *Weights
	pass         *Pass
	steps, batch int
	x, state     []float32
	dOut         []float32
}

func newFixture(tb testing.TB, spec Spec, steps, batch int) *fixture {
	tb.Helper()
	net, err := New(spec)
	if err != nil {
		tb.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	params := make([]float32, net.Size())
	net.Init(params, r.NormFloat64, nil)
	for _, d := range net.layers {
		for i := range len(d.vectors()) * d.out {
			params[d.offset+d.in*d.out+i] += float32(r.NormFloat64() / 10)
		}
	}
	rows := steps * batch
	f := &fixture{
		Net: net, w: net.Bind(params), pass: net.NewPass(rows, true), steps: steps, batch: batch,
		x: randoms(r, rows*net.InputSize()), state: randoms(r, batch*spec.Memory), dOut: randoms(r, rows*net.OutputSize()),
	}
	for i, in := range spec.Inputs {
		for row := 0; in.Kind == Entities && row < rows*in.Shape[0]; row++ {
			if r.IntN(27) >= 12 && (!in.Attention.Observer || row%in.Shape[0] > 0) {
				clear(f.x[row/in.Shape[0]*net.InputSize()+net.encoders[i].input+row%in.Shape[0]*in.Shape[1]:][:in.Shape[1]])
			}
		}
	}
	return f
}

func (f *fixture) forTraining() *fixture {
	f.w = f.BindForTraining(f.w.Params)
	return f
}

// smoothImages takes the corners out of the image encoders, which have too many for a step or a rounding to miss.
func (f *fixture) smoothImages() {
	for _, d := range f.layers {
		if d.activation != kernel.Identity && strings.HasPrefix(d.name, "input.") {
			d.activation = kernel.Swish
		}
	}
}

// slack widens the tolerance of the gradients that come through max pooling, whose
// corners cannot be taken out. PyTorch checks those closely.
func slack(spec *Spec, layer string) float64 {
	pools := slices.ContainsFunc(spec.Inputs, func(in Input) bool { return in.Encoder == ResNet })
	if pools && beforePooling.MatchString(layer) {
		return 20
	}
	return 1
}

var beforePooling = regexp.MustCompile(`^input\.\d\.(conv|block\.[0-3])`)

func (f *fixture) forward() []float32 {
	return f.pass.ForwardSequence(f.w, f.x, f.steps, f.batch, slices.Clone(f.state))
}

// checkSlope compares grad with a central difference of dOut·output as *value moves.
func (f *fixture) checkSlope(t *testing.T, name string, value *float32, grad float32) {
	t.Helper()
	original := *value
	loss := func(shift float32) (sum float64) {
		*value = original + shift
		f.w.Refresh()
		for i, y := range f.forward() {
			sum += float64(y) * float64(f.dOut[i])
		}
		*value = original
		return sum
	}
	// A long step may cross a ReLU's corner, and a short one drown in rounding.
	var want float64
	for _, h := range []float32{1e-2, 1e-3, 2e-4} {
		want = (loss(h) - loss(-h)) / float64(2*h)
		if math.Abs(want-float64(grad)) <= slack(&f.spec, name)*(2e-3+1e-2*math.Abs(want)) {
			return
		}
	}
	t.Errorf("%s: gradient %v, finite difference %v", name, grad, want)
}

var testSpecs = map[string]Spec{
	"swish":            {Inputs: vectors(4, 3), Hidden: 37, Layers: 2, Outputs: 5},
	"wide":             {Inputs: vectors(300), Hidden: 100, Layers: 2, Outputs: 7},
	"tanh":             {Inputs: vectors(19), Hidden: 70, Layers: 3, Activation: Tanh, Outputs: 18},
	"relu":             {Inputs: vectors(3), Hidden: 16, Layers: 1, Activation: ReLU, Outputs: 1},
	"relu on top":      {Inputs: vectors(5), Hidden: 9, Layers: 2, Activation: ReLU},
	"layer norm":       {Inputs: vectors(35), Hidden: 37, Layers: 2, LayerNorm: true, Outputs: 5},
	"normed relu":      {Inputs: vectors(5), Hidden: 16, Layers: 2, LayerNorm: true, Activation: ReLU},
	"normed image":     {Inputs: []Input{{Kind: Image, Shape: []int{2, 20, 25}}}, Hidden: 10, Layers: 1, LayerNorm: true, Memory: 6},
	"no head":          {Inputs: vectors(5), Hidden: 9, Layers: 2},
	"linear":           {Inputs: vectors(5), Outputs: 2},
	"lstm":             {Inputs: vectors(5), Hidden: 12, Layers: 1, Memory: 38, Outputs: 3},
	"lstm alone":       {Inputs: vectors(5), Memory: 8},
	"lstm of unit":     {Inputs: vectors(5), Memory: 2, Outputs: 1},
	"simple":           {Inputs: []Input{{Kind: Image, Shape: []int{3, 29, 35}}, vectors(2)[0]}, Hidden: 10, Layers: 1, Outputs: 3},
	"nature":           {Inputs: []Input{{Kind: Image, Shape: []int{2, 45, 53}, Encoder: NatureCNN}}, Hidden: 20, Outputs: 6},
	"resnet":           {Inputs: []Input{vectors(2)[0], {Kind: Image, Shape: []int{3, 20, 17}, Encoder: ResNet}}, Hidden: 10, Outputs: 3},
	"resnet of frames": {Inputs: []Input{{Kind: Image, Shape: []int{4, 23, 25}, Encoder: ResNet}}, Hidden: 17},
	"match3":           {Inputs: []Input{{Kind: Image, Shape: []int{6, 7, 6}, Encoder: Match3}, vectors(1)[0]}, Hidden: 18, Outputs: 2},
	"fully connected":  {Inputs: []Input{{Kind: Image, Shape: []int{3, 4, 5}, Encoder: FullyConnected}}, Hidden: 18, Layers: 1},
	"board":            {Inputs: []Input{{Kind: Image, Shape: []int{2, 6, 7}, Encoder: Board}}, Hidden: 10, Outputs: 7},
	"one cell":         {Inputs: []Input{{Kind: Image, Shape: []int{5, 1, 1}, Encoder: Board}}, Hidden: 3},
	"entities":         {Inputs: []Input{vectors(3)[0], {Kind: Entities, Shape: []int{2, 3}}}, Hidden: 9, Layers: 1, Outputs: 2},
	"crowd":            {Inputs: []Input{{Kind: Entities, Shape: []int{200, 3}, Attention: Attention{Width: 11, Heads: 9}}}},
	"observer":         {Inputs: []Input{observerInput}, Hidden: 9, Layers: 1, Memory: 6, Outputs: 2},
}

// TestMain leaves out the costliest networks with -short, which is for an emulator.
func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		delete(testSpecs, "resnet")
		delete(testSpecs, "resnet of frames")
	}
	m.Run()
}

// observerInput is the observation of Knights Archers Zombies.
var observerInput = Input{Kind: Entities, Shape: []int{27, 5}, Attention: Attention{
	Types: []int{0, 1, 3, 5, 7, 17}, Observer: true, Heading: [2]int{3, 4},
	Rotate: []Pair{{X: 1, Y: 2, Aspect: 1280. / 720, Bearing: true}, {X: 3, Y: 4}},
}}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, spec := range testSpecs {
		t.Run(name, func(t *testing.T) {
			steps := 3
			if strings.HasPrefix(name, "resnet") {
				steps = 1 // each of its many tensors takes a dozen passes
			}
			f, r := newFixture(t, spec, steps, 2), rand.New(rand.NewPCG(3, 4))
			f.smoothImages()
			grad := randoms(r, f.Size())
			f.forward()
			f.pass.Backward(f.w, f.dOut, grad, false)
			if f.vectorsOnly {
				for i, dx := range slices.Clone(f.pass.BackwardToInput(f.w, f.dOut, nil, false)) {
					f.checkSlope(t, "input", &f.x[i], dx)
				}
			}
			for _, tensor := range f.Tensors() {
				size := 1
				for _, n := range tensor.Shape {
					size *= n
				}
				for _, i := range []int{0, size - 1, r.IntN(size), r.IntN(size), r.IntN(size), r.IntN(size)} {
					f.checkSlope(t, tensor.Name, &f.w.Params[tensor.Offset+i], grad[tensor.Offset+i])
				}
			}
		})
	}
}

// Rounding each side to 8 bits moves a sum by well under a hundredth of its size.
func TestRoundedWeightsStayCloseToFloat32(t *testing.T) {
	specs := maps.Clone(testSpecs)
	specs["wide lstm"] = Spec{Inputs: vectors(33), Hidden: 35, Layers: 1, Memory: 74, Outputs: 17}
	specs["frames"] = Spec{Inputs: []Input{{Kind: Image, Shape: []int{4, 30, 33}}}, Hidden: 19, Outputs: 3}
	for name, spec := range specs {
		f := newFixture(t, spec, 3, 3)
		f.smoothImages()
		var results [2][][]float32
		for i, w := range []*Weights{f.w, f.BindForTraining(f.w.Params)} {
			f.w = w
			grad := make([]float32, f.Size())
			results[i] = append(results[i], slices.Clone(f.forward()))
			f.pass.Backward(w, f.dOut, grad, false)
			for _, d := range f.layers {
				results[i] = append(results[i], d.weights(grad).Data, d.bias(grad))
			}
		}
		for part, want := range results[0] {
			var miss, size float64
			for i, x := range want {
				miss, size = math.Hypot(miss, float64(x-results[1][part][i])), math.Hypot(size, float64(x))
			}
			layer := ""
			if part > 0 {
				layer = f.layers[(part-1)/2].name
			}
			if !(miss <= 0.02*slack(&spec, layer)*size) {
				t.Errorf("%s: part %d of size %v is off by %v", name, part, size, miss)
			}
		}
		if rounds := slices.ContainsFunc(f.layers, f.w.paired); rounds == slices.Equal(results[0][0], results[1][0]) {
			t.Errorf("%s: a layer rounds: %v; the outputs say otherwise", name, rounds)
		}
	}
}
