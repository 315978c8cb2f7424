package match

import (
	"fmt"
	"strings"

	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
	"github.com/gymkhana/gymkhana/trainer/config"
)

// WithParams returns the scene with the parameters that sets give as KEY=VALUE, read as train reads them.
func WithParams(d *scenes.Definition, sets []string) (*scenes.Definition, error) {
	if len(sets) == 0 {
		return d, nil
	}
	for _, set := range sets {
		key, _, _ := strings.Cut(set, "=")
		if _, err := d.ParamIndex(strings.TrimSpace(key)); err != nil {
			return nil, err
		}
	}
	c, err := trainer.LoadConfig(d, config.Sources{Sets: sets})
	if err != nil {
		return nil, err
	}
	values := map[string]float64{}
	for _, p := range c.Parameters {
		value, constant := p.Lessons[0].Value.Constant()
		if !constant || len(p.Lessons) > 1 {
			return nil, fmt.Errorf("%s needs one value in a match, not a sampler or lessons", p.Name)
		}
		values[p.Name] = value
	}
	return d.With(values), nil
}
