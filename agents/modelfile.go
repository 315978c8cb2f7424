package agents

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/gymkhana/gymkhana/internal/kernel"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/internal/textfile"
)

const (
	modelFormat  = "gymkhana-model"
	modelVersion = 1
	// MaxModelBytes is the size of the largest model file that is read.
	MaxModelBytes = 1 << 30
)

// description is the model apart from its tensors.
type description struct {
	Provenance Provenance         `json:"provenance"`
	Brains     []brainDescription `json:"brains"`
}

type brainDescription struct {
	Behavior      string      `json:"behavior"`
	Layout        Layout      `json:"layout"`
	Actor         nn.Spec     `json:"actor"`
	Head          policy.Head `json:"head,omitempty"`
	Critic        *nn.Spec    `json:"critic,omitempty"`
	ValueUnit     float32     `json:"value_unit,omitempty"`
	Normalized    *int64      `json:"normalized_observations,omitempty"`
	Deterministic bool        `json:"deterministic,omitempty"`
	Epsilon       float64     `json:"epsilon,omitempty"`
	Steps         int64       `json:"steps"`
}

// Encode returns the model as a safetensors file. Equal models give equal bytes.
func (m *Model) Encode() []byte {
	size := 0
	for _, b := range m.Brains {
		size += 4*len(b.networks.Actor.Params) + 16*b.Layout.ObservationSize()
	}
	file := tensorFile{tensors: map[string]tensorEntry{}, data: make([]byte, 0, size)}
	d := description{Provenance: m.Provenance}
	for _, b := range m.Brains {
		bd := brainDescription{
			Behavior: b.Behavior, Layout: *b.Layout, Actor: b.networks.Actor.Net.Spec(), Head: b.networks.Head, ValueUnit: b.networks.ValueUnit,
			Deterministic: b.Deterministic, Epsilon: b.Epsilon, Steps: b.Steps,
		}
		if n := b.networks.Normalizer; n != nil {
			bd.Normalized = &n.Moments.Count
			putTensor(&file, b.Behavior+"/normalizer/mean", []int{len(n.Mean)}, n.Moments.Mean)
			putTensor(&file, b.Behavior+"/normalizer/squares", []int{len(n.Mean)}, n.Moments.Squares)
		}
		putWeights(&file, b.Behavior+"/actor/", b.networks.Actor)
		if b.networks.Critic != nil {
			spec := b.networks.Critic.Net.Spec()
			bd.Critic = &spec
			putWeights(&file, b.Behavior+"/critic/", b.networks.Critic)
		}
		d.Brains = append(d.Brains, bd)
	}
	text, _ := json.Marshal(d) // strings and finite numbers always encode
	file.metadata = map[string]string{"format": modelFormat, "version": strconv.Itoa(modelVersion), "model": string(text)}
	file.metadata["sha256"] = checksum(&file)
	return file.encode()
}

func checksum(f *tensorFile) string {
	sum := sha256.New()
	sum.Write([]byte(f.metadata["model"]))
	sum.Write(f.table())
	sum.Write(f.data)
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func putWeights(f *tensorFile, prefix string, w *nn.Weights) {
	for _, t := range w.Net.Tensors() {
		putTensor(f, prefix+t.Name, t.Shape, w.Params[t.Offset:][:product(t.Shape)])
	}
}

// LoadModel reads a model file.
func LoadModel(path string) (*Model, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > MaxModelBytes || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s: a model is a plain file of at most %d MB", path, MaxModelBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := DecodeModel(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// DecodeModel reads the bytes of a model file, and checks them.
func DecodeModel(data []byte) (*Model, error) {
	file, err := decodeTensorFile(data)
	if err != nil {
		return nil, err
	}
	if file.metadata["format"] != modelFormat {
		return nil, errors.New("this safetensors file is not a Gymkhana model")
	}
	if version := file.metadata["version"]; version != strconv.Itoa(modelVersion) {
		return nil, fmt.Errorf("the model has format version %q, and this program reads %d: upgrade Gymkhana", version, modelVersion)
	}
	if file.metadata["sha256"] != checksum(file) {
		return nil, errors.New("the model is damaged: its checksum does not match")
	}
	return decodeBrains(file)
}

func decodeBrains(file *tensorFile) (*Model, error) {
	var d description
	if err := json.Unmarshal([]byte(file.metadata["model"]), &d); err != nil {
		return nil, fmt.Errorf("the model's description is damaged: %w", err)
	}
	if len(d.Brains) == 0 {
		return nil, errors.New("the model holds no behaviour")
	}
	d.Provenance.Level = textfile.Stored(d.Provenance.Level)
	m := &Model{Provenance: d.Provenance}
	for _, bd := range d.Brains {
		b, err := bd.decode(file)
		if err != nil {
			return nil, fmt.Errorf("behaviour %s: %w", bd.Behavior, err)
		}
		m.Brains = append(m.Brains, b)
	}
	return m, nil
}

func (d brainDescription) decode(f *tensorFile) (b *Brain, err error) {
	b = &Brain{Behavior: d.Behavior, Layout: &d.Layout, Deterministic: d.Deterministic, Epsilon: d.Epsilon, Steps: d.Steps}
	b.networks = &policy.Networks{Space: d.Layout.space(), Head: d.Head, ValueUnit: d.ValueUnit}
	if d.Layout.ActionSize() == 0 || slices.ContainsFunc(d.Layout.Branches, func(b []string) bool { return len(b) == 0 }) {
		return nil, errors.New("it lacks actions")
	}
	if d.Epsilon < 0 || d.Epsilon > 1 {
		return nil, errors.New("its chance of a random action is not from 0 to 1")
	}
	if err := d.Head.Check(b.networks.Space); err != nil {
		return nil, err
	}
	size := d.Layout.ObservationSize()
	b.networks.Actor, err = takeWeights(f, d.Behavior+"/actor/", d.Actor, size, d.Head.Outputs(b.networks.Space))
	if err != nil {
		return nil, err
	}
	if d.Critic != nil {
		b.networks.Critic, err = takeWeights(f, d.Behavior+"/critic/", *d.Critic, size, 1)
		if err != nil {
			return nil, err
		}
	}
	if d.Normalized != nil {
		b.networks.Normalizer, err = takeNormalizer(f, d.Behavior+"/normalizer/", size, *d.Normalized)
	}
	return b, err
}

func takeWeights(f *tensorFile, prefix string, spec nn.Spec, inputs, leastOutputs int) (*nn.Weights, error) {
	net, err := nn.New(spec)
	if err != nil {
		return nil, err
	}
	if net.InputSize() != inputs || net.OutputSize() < leastOutputs {
		return nil, fmt.Errorf("%s has %d inputs and %d outputs, but its layout needs %d and %d", prefix, net.InputSize(), net.OutputSize(), inputs, leastOutputs)
	}
	var params []float32
	for _, t := range net.Tensors() {
		values, err := takeTensor[float32](f, prefix+t.Name, t.Shape)
		if err != nil {
			return nil, err
		}
		params = append(params, values...)
	}
	if !kernel.Finite(params) {
		return nil, fmt.Errorf("%s holds a weight that is not a finite number", prefix)
	}
	return net.Bind(params), nil
}

func takeNormalizer(f *tensorFile, prefix string, size int, count int64) (*policy.Normalizer, error) {
	mean, err := takeTensor[float64](f, prefix+"mean", []int{size})
	if err != nil {
		return nil, err
	}
	squares, err := takeTensor[float64](f, prefix+"squares", []int{size})
	if err != nil {
		return nil, err
	}
	n, ok := policy.RestoreNormalizer(policy.Moments{Count: count, Mean: mean, Squares: squares})
	if !ok {
		return nil, fmt.Errorf("%s holds impossible statistics", prefix)
	}
	return n, nil
}
