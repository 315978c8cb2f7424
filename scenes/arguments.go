package scenes

import (
	"fmt"
	"maps"
	"slices"
)

// WithArguments returns the scene with more Arguments, or other values for some. Only a scene with Connect takes any.
func (d *Definition) WithArguments(arguments map[string]string) (*Definition, error) {
	if len(arguments) == 0 {
		return d, nil
	}
	if d.Connect == nil {
		key := slices.Min(slices.Collect(maps.Keys(arguments)))
		return nil, fmt.Errorf("%s is for a gym: or pettingzoo: environment; a parameter of %s is set by its name alone", key, d.Name)
	}
	changed := *d
	changed.Arguments = map[string]string{}
	maps.Copy(changed.Arguments, d.Arguments)
	maps.Copy(changed.Arguments, arguments)
	return &changed, nil
}
