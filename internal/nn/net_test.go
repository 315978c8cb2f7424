package nn

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

func eachSpec(t *testing.T, steps, batch int, test func(*testing.T, *fixture)) {
	for name, spec := range testSpecs {
		t.Run(name, func(t *testing.T) { test(t, newFixture(t, spec, steps, batch)) })
		t.Run(name+" for training", func(t *testing.T) { test(t, newFixture(t, spec, steps, batch).forTraining()) })
	}
}

func TestKnownOutput(t *testing.T) {
	net, err := New(Spec{Inputs: vectors(2), Hidden: 2, Layers: 1, Activation: ReLU, Outputs: 1})
	if err != nil {
		t.Fatal(err)
	}
	want := []Tensor{{"body.0.weight", []int{2, 2}, 0}, {"body.0.bias", []int{2}, 4}, {"head.weight", []int{2, 1}, 6}, {"head.bias", []int{1}, 8}}
	if !reflect.DeepEqual(net.Tensors(), want) {
		t.Errorf("the tensors are %v", net.Tensors())
	}
	w := net.Bind([]float32{1, 2, 3, -4, 0.5, 1, 10, 100, 7})
	if got := net.NewPass(2, false).Forward(w, []float32{1, 0, 0, 1}, 2); !slices.Equal(got, []float32{322, 42}) {
		t.Errorf("the output is %v", got)
	}
}

func TestLayerNormStartsAsPlainStandardisation(t *testing.T) {
	net, err := New(Spec{Inputs: vectors(2), Hidden: 2, Layers: 1, Activation: ReLU, LayerNorm: true})
	if err != nil {
		t.Fatal(err)
	}
	params := make([]float32, net.Size())
	net.Init(params, rand.New(rand.NewPCG(1, 2)).NormFloat64, nil)
	copy(params, []float32{1000, 0, 0, 1000})
	got := net.NewPass(2, false).Forward(net.Bind(params), []float32{1, 3, 9, 1}, 2)
	if !slices.EqualFunc(got, []float32{0, 1, 1, 0}, func(a, b float32) bool { return max(a-b, b-a) < 1e-6 }) {
		t.Errorf("the output is %v", got)
	}
}

// A model's bytes hold its spec, so an option that is not set must leave no trace.
func TestUnsetOptionsAreLeftOutOfJSON(t *testing.T) {
	text, _ := json.Marshal(Spec{Inputs: vectors(2)})
	if string(text) != `{"inputs":[{"kind":"vector","shape":[2]}],"hidden":0,"layers":0,"activation":"","outputs":0}` {
		t.Errorf("the JSON is %s", text)
	}
}

// Reading the variable here also keeps Go's test cache from mixing families up.
func TestTheForcedFamilyIsTheOneTested(t *testing.T) {
	if forced := os.Getenv("GYMKHANA_KERNEL"); forced != "" && !strings.EqualFold(forced, kernel.Family()) {
		t.Errorf("%s is in use: %v", kernel.Family(), kernel.Check())
	}
}

// Acting takes one row at a time through an inference pass; learning must see the same bits.
func TestARowAloneMatchesItsBatch(t *testing.T) {
	eachSpec(t, 3, 9, func(t *testing.T, f *fixture) {
		together, alone := f.forward(), f.NewPass(1, false)
		if got := f.NewPass(40, false).ForwardSequence(f.w, f.x, f.steps, f.batch, slices.Clone(f.state)); !slices.Equal(got, together) {
			t.Error("inference differs from training")
		}
		for row := range f.steps * f.batch {
			got := alone.ForwardSequence(f.w, f.x[row*f.InputSize():], 1, 1, f.state[row%f.batch*f.spec.Memory:])
			if !slices.Equal(got, together[row*f.OutputSize():][:f.OutputSize()]) {
				t.Fatalf("row %d differs on its own", row)
			}
		}
	})
}

func TestShardsAddUpToTheBatch(t *testing.T) {
	eachSpec(t, 1, 23, func(t *testing.T, f *fixture) {
		whole, sum := make([]float32, f.Size()), randoms(rand.New(rand.NewPCG(5, 6)), f.Size())
		f.pass.Forward(f.w, f.x, f.batch)
		f.pass.Backward(f.w, f.dOut, whole, false)
		first := 0
		for i, rows := range []int{0, 20, 1, 2} {
			f.pass.Forward(f.w, f.x[first*f.InputSize():], rows)
			f.pass.Backward(f.w, f.dOut[first*f.OutputSize():], sum, i > 0)
			first += rows
		}
		for i := range whole {
			if math.Abs(float64(whole[i]-sum[i])) > 1e-4 {
				t.Fatalf("gradient %d is %v whole and %v in shards", i, whole[i], sum[i])
			}
		}
	})
}

func TestAdamStepsEveryParameterAndItsCopies(t *testing.T) {
	eachSpec(t, 2, 2, func(t *testing.T, f *fixture) {
		grad, before := make([]float32, f.Size()), slices.Clone(f.w.Params)
		opt, ones := NewAdam(f.w), slices.Repeat([]float32{1}, f.Size())
		opt.Begin(0.01)
		var parts sync.WaitGroup
		for part := range opt.Parts() {
			parts.Go(func() { opt.Apply(part, [][]float32{ones, ones}) })
		}
		parts.Wait()
		for i, p := range f.w.Params {
			if math.Abs(float64(before[i]-p)-0.01) > 1e-6 || math.Abs(float64(opt.M[i])-0.2) > 1e-6 {
				t.Fatalf("parameter %d went from %v to %v, with mean %v", i, before[i], p, opt.M[i])
			}
		}
		run := func() []float32 {
			out := f.forward()
			f.pass.Backward(f.w, f.dOut, grad, false)
			return slices.Concat(out, grad)
		}
		stepped := run()
		f.w = f.bind(f.w.Params, f.w.bfloat16)
		if !slices.Equal(stepped, run()) {
			t.Error("the copies are stale")
		}
	})
}

func TestTrainingAllocatesNothing(t *testing.T) {
	eachSpec(t, 2, 2, func(t *testing.T, f *fixture) {
		adam, soap := NewAdam(f.w), NewSOAP(f.w)
		grads := [][]float32{make([]float32, f.Size()), make([]float32, f.Size())}
		if n := testing.AllocsPerRun(3, func() {
			f.pass.ForwardSequence(f.w, f.x, f.steps, f.batch, f.state)
			f.pass.Backward(f.w, f.dOut, grads[0], false)
			adam.stepAll(1e-3, grads)
			soap.stepAll(1e-3, grads)
		}); n > 0 {
			t.Errorf("%v allocations a step", n)
		}
	})
}

func TestInitFollowsMLAgents(t *testing.T) {
	net, err := New(Spec{Inputs: vectors(100), Hidden: 64, Layers: 1, Memory: 800, Outputs: 2})
	if err != nil {
		t.Fatal(err)
	}
	params := slices.Repeat([]float32{9}, net.Size())
	net.Init(params, rand.New(rand.NewPCG(7, 8)).NormFloat64, func(output int) float64 { return []float64{0.1, 1}[output] })
	check := func(name string, m kernel.Matrix, want float64) {
		var sum float64
		for i := range m.Rows {
			for _, x := range m.Row(i) {
				sum += float64(x * x)
			}
		}
		if got := math.Sqrt(sum / float64(m.Rows*m.Cols)); math.Abs(got-want) > want/10 {
			t.Errorf("%s: root mean square %v, want %v", name, got, want)
		}
	}
	gates := kernel.Dense(net.memory.input.bias(params), gateCount, 400)
	check("body", net.body[0].weights(params), 0.1)
	check("bias", kernel.Dense(net.body[0].bias(params), 1, 64), 0)
	check("first output", net.head.weights(params).Columns(0, 1), 0.1/20)
	check("second output", net.head.weights(params).Columns(1, 1), 1./20)
	check("memory", net.memory.input.weights(params), math.Sqrt(2./(64+400)))
	check("forget gate", gates.Slice(forgetGate, 1), 1)
	check("input gate", gates.Slice(inputGate, 1), 0)
}

func TestBadSpecsAreRefused(t *testing.T) {
	const vector, list = `"inputs":[{"kind":"vector","shape":[4]}]`, `"inputs":[{"kind":"entities","shape":[9,5],"attention":`
	for text, want := range map[string]string{
		`"inputs":[]`:                                                      "number of inputs",
		vector + `,"activation":"gelu"`:                                    "swish, relu, tanh",
		vector + `,"layers":1`:                                             "hidden units",
		vector + `,"layers":-1`:                                            "number of layers",
		vector + `,"memory":7`:                                             "even",
		vector + `,"outputs":9223372036854775807`:                          "number of outputs",
		vector + `,"layers":64,"hidden":65536`:                             "parameters",
		`"inputs":[{"kind":"sound","shape":[4]}]`:                          "vector, entities, image",
		`"inputs":[{"kind":"vector","shape":[4294967296,4294967296]}]`:     "must hold",
		`"inputs":[{"kind":"vector","shape":[0]}]`:                         "must hold",
		`"inputs":[{"kind":"image","shape":[1,19,84]}],"hidden":8`:         "20 by 20",
		`"inputs":[{"kind":"image","shape":[1,20,20]}]`:                    "hidden units",
		`"inputs":[{"kind":"image","shape":[1],"encoder":"vgg"}]`:          "simple nature_cnn",
		`"inputs":[{"kind":"image","shape":[1,14,99],"encoder":"resnet"}]`: "15 by 15",
		`"inputs":[{"kind":"image","shape":[1,9,4],"encoder":"match3"}]`:   "5 by 5",
		`"inputs":[{"kind":"entities","shape":[9]}]`:                       "[rows, columns]",
		list + `{"heads":-1}}]`:                                            "heads",
		list + `{"types":[0,9]}}]`:                                         "type 1",
		list + `{"types":[1]}}]`:                                           "type 0",
		list + `{"rotate":[{"x":1,"y":2}]}}]`:                              "observer",
		list + `{"observer":true,"heading":[3,4],"rotate":[{"x":5}]}}]`:    "columns 5 and 0",
	} {
		var spec Spec
		if err := json.Unmarshal([]byte("{"+text+"}"), &spec); err != nil {
			t.Fatal(err)
		}
		if _, err := New(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzSpec checks that any spec from a file is refused or runs.
func FuzzSpec(f *testing.F) {
	for _, spec := range testSpecs {
		text, _ := json.Marshal(spec)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var spec Spec
		if json.Unmarshal(text, &spec) != nil {
			return
		}
		net, err := New(spec)
		if err != nil || net.Size() > 1<<18 || net.PassBytes(2, true)+int64(net.InputSize()) > 1<<22 {
			return
		}
		f := newFixture(t, spec, 2, 1)
		f.forward()
		f.pass.Backward(f.w, f.dOut, make([]float32, f.Size()), false)
	})
}
