package config

import "github.com/gymkhana/gymkhana/internal/settings"

// presetKey, at the top of a file, can say that the trainer is to choose all that the file leaves open.
const presetKey = "preset"

// Wish is what a config has settled for one behaviour, before the rest is chosen for it.
type Wish struct {
	// Fixed holds the scene's fixed parameters.
	Fixed    map[string]float64
	Behavior string
	// TrainerType and MaxSteps are zero unless they were given.
	TrainerType string
	MaxSteps    int64
	// Opponent says that a frozen player takes the place of self-play.
	Opponent bool
}

// fillWithAuto lays a document that asks for the preset auto over what the scene's Auto chooses.
func (r *reader) fillWithAuto(d *document, fixed map[string]float64) {
	asked := d.rest.Get(presetKey)
	if !asked.Given() {
		return
	}
	var name string
	settings.Choice(presetKey, &name, "auto").Read(r.Reader, asked)
	if r.scene == nil || r.scene.Auto == nil {
		r.Notice(asked, "auto chooses the settings once the scene is known; a run's configuration.yaml shows them")
		r.unchosen = true
		return
	}
	d.fallback = nil // each of the scene's behaviours has it merged in
	for i, section := range d.behaviors.Children {
		wish := Wish{Fixed: fixed, Behavior: section.Key, Opponent: d.rest.Get("run", "opponent").Given()}
		if section.Get("trainer_type") != nil {
			wish.TrainerType = trainerOf(section)
		}
		if steps := section.Get("max_steps"); steps != nil {
			// A mistake in it is reported when the whole block is read.
			settings.Count(steps.Key, &wish.MaxSteps, 1, maxSteps).Read(new(settings.Reader), steps)
		}
		text, err := r.scene.Auto(wish)
		if err != nil {
			r.Fail(asked, "%v", err)
			return
		}
		chosen := r.ParseBlock("auto", text)
		d.behaviors.Children[i] = settings.Overlay(chosen.Without("run"), section)
		d.rest = settings.Overlay(settings.NewBlock(chosen.Place, "", chosen.Get("run")), d.rest)
	}
}
