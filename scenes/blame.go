package scenes

import "fmt"

// Blame adds the scene, seed and tick to an error, so that it can be
// reproduced, and the sensor if a panic cut one short.
func (w *World) Blame(err error) error {
	for _, s := range w.seats {
		if sensor, ok := s.Sensing(); ok {
			err = fmt.Errorf("%s: %w", sensor, err)
		}
	}
	return fmt.Errorf("scene %s, round seed %d, tick %d: %w", w.definition.Name, w.log.Seed, w.log.Ticks, err)
}
