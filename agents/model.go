package agents

import "github.com/gymkhana/gymkhana/internal/suggest"

// Model is what a run has learnt: one Brain for each behaviour.
type Model struct {
	Brains     []*Brain
	Provenance Provenance
}

// Provenance says how to make a model again.
type Provenance struct {
	Scene string `json:"scene"`
	// Level is the text of the user's own level, if there was one.
	Level string `json:"level,omitempty"`
	// Params holds the scene's fixed parameters, which decide the layout.
	Params map[string]float64 `json:"params,omitempty"`
	// Arguments holds those of a Python environment, as scenes.Definition does.
	Arguments map[string]string `json:"arguments,omitempty"`
	// Config is the resolved config, as YAML.
	Config string `json:"config"`
	Seed   uint64 `json:"seed"`
	Steps  int64  `json:"steps"`
}

// Brain returns the named behaviour's brain. A model with only one needs no name.
func (m *Model) Brain(behavior string) (*Brain, error) {
	var names []string
	for _, b := range m.Brains {
		if b.Behavior == behavior || behavior == "" && len(m.Brains) == 1 {
			return b, nil
		}
		names = append(names, b.Behavior)
	}
	return nil, suggest.Unknown("behaviour", behavior, names)
}

// BrainFor returns the brain that plays a behaviour with the given layout: the
// one of that name, or else the model's only one.
func (m *Model) BrainFor(behavior string, layout *Layout) (*Brain, error) {
	if len(m.Brains) == 1 {
		behavior = ""
	}
	b, err := m.Brain(behavior)
	if err != nil {
		return nil, err
	}
	return b, b.Layout.Fits(layout)
}
