package config_test

import (
	"testing"

	"github.com/gymkhana/gymkhana/trainer/config"
)

// FuzzLoad wants every input either refused or read back equal from its own YAML.
func FuzzLoad(f *testing.F) {
	for _, text := range []string{current, exported, legacy, legacyConverted, legacyCurriculum, curriculumConverted, "default_settings: {trainer_type: sac}\nbehaviors: {Duck: {trainer_type: dqn}}"} {
		f.Add(text, "", "", false)
		f.Add(text, legacyCurriculum, "Duck.hyperparameters.learning_rate=0.1", true)
	}
	f.Add("", "", "reeds={sampler_type: multirangeuniform, sampler_parameters: {intervals: [[0, 1], [3, 5]]}}", true)
	f.Fuzz(func(t *testing.T, text, curriculum, set string, forScene bool) {
		s := config.Sources{Config: config.File{Data: []byte(text)}, Curriculum: config.File{Data: []byte(curriculum)}}
		if set != "" {
			s.Sets = []string{set}
		}
		if forScene {
			s.Scene = pond
		}
		if c, err := config.Load(s); err == nil {
			checkRoundTrip(t, c, s.Scene)
		}
	})
}
