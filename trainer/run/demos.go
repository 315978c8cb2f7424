package run

import (
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer/config"
	"github.com/gymkhana/gymkhana/trainer/internal/rewards/imitate"
	"github.com/gymkhana/gymkhana/trainer/internal/runs/demos"
)

// loadDemos returns the demonstrations that a config names, and their files for the checkpoint.
// kept holds those of an earlier checkpoint, so that a resume needs no other file.
func (r *run) loadDemos(c *config.Config, kept map[string][]byte) (imitate.Library, map[string][]byte, error) {
	library := imitate.Library{}
	encoded := map[string][]byte{}
	for _, b := range c.Behaviors {
		for _, path := range b.DemoPaths() {
			if encoded[path] != nil {
				continue
			}
			d, err := r.loadDemo(path, kept[path])
			if err != nil {
				return nil, nil, fault.Inputf("demo_path: %w", err)
			}
			library[path] = d
			encoded[path] = d.Encode()
			r.notice("learning from %d decisions in %s", d.Decisions(), path)
		}
	}
	return library, encoded, nil
}

func (r *run) loadDemo(path string, kept []byte) (imitate.Demonstration, error) {
	if given, ok := r.Demos[path]; ok {
		return imitate.Decode(nil, given)
	}
	all := r.Scenes
	if all == nil {
		all = []*scenes.Definition{r.Scene}
	}
	onDisk, readErr := demos.Read(all, path)
	if kept == nil {
		return onDisk, readErr
	}
	own, err := imitate.Decode(nil, kept)
	if err == nil && readErr == nil && demos.Sum(onDisk) != demos.Sum(own) {
		r.noticeOwnCopy(path)
	}
	return own, err
}
