//go:build e2e

package nn

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"testing"
)

func TestNetworksMatchPyTorch(t *testing.T) {
	fixtures, cases := map[string]*fixture{}, map[string]any{}
	for name, spec := range testSpecs {
		f := newFixture(t, spec, 5, 5)
		fixtures[name] = f
		cases[name] = map[string]any{"Spec": spec, "Tensors": f.Tensors(), "Params": f.w.Params, "X": f.x, "State": f.state, "DOut": f.dOut}
	}
	input, err := json.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.Command(os.Getenv("GYMKHANA_PYTHON"), "-B", "testdata/reference.py")
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatalf("running $GYMKHANA_PYTHON: %v", err)
	}
	var results map[string]map[string][]float64
	if err := json.Unmarshal(output, &results); err != nil {
		t.Fatal(err)
	}
	for name, f := range fixtures {
		out, grad := f.pass.ForwardSequence(f.w, f.x, f.steps, f.batch, f.state), make([]float32, f.Size())
		f.pass.Backward(f.w, f.dOut, grad, false)
		for key, got := range map[string][]float32{"Out": out, "State": f.state, "Grad": grad} {
			want := results[name][key]
			if len(got) != len(want) {
				t.Fatalf("%s: %s has %d values, and PyTorch's %d", name, key, len(got), len(want))
			}
			for i := range got {
				if !(math.Abs(float64(got[i])-want[i]) <= 2e-5*max(1, math.Abs(want[i]))) {
					t.Errorf("%s: %s[%d] is %v, and PyTorch's %v", name, key, i, got[i], want[i])
					break
				}
			}
		}
	}
}
