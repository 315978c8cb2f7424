package bridge

import (
	"encoding/binary"
	"fmt"
	"image"

	"github.com/gymkhana/gymkhana/bridge/internal/host"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
)

// InWindow returns a Python environment each of whose copies shows itself in a window of its own.
func InWindow(scene *scenes.Definition) (*scenes.Definition, error) {
	return scene.WithArguments(map[string]string{"env.render_mode": `"human"`})
}

// Filmed returns a Python environment that hands shoot a picture of each batch's
// first copy, before each decision and when its episode ends. All pictures have one size.
func Filmed(scene *scenes.Definition, shoot func(*image.RGBA)) (*scenes.Definition, error) {
	filmed, err := scene.WithArguments(map[string]string{"env.render_mode": `"rgb_array"`})
	if err != nil {
		return nil, err
	}
	filmed.Connect = func(arguments map[string]string) (*env.Env, error) {
		game, err := scene.Connect(arguments)
		if err != nil {
			return nil, err
		}
		open := func(copies int) (env.Batch, error) {
			opened, err := game.Open(copies)
			ours, ok := opened.(*batch)
			if err == nil && !ok {
				opened.Close()
				err = fault.Inputf("%s is no Python environment", scene.Name)
			}
			return &camera{batch: ours, shoot: shoot}, err
		}
		return &env.Env{Description: game.Description, Open: open}, nil
	}
	return filmed, nil
}

// camera is a batch that takes pictures as it goes.
type camera struct {
	*batch
	shoot   func(*image.RGBA)
	picture *image.RGBA
}

func (c *camera) Observe(to env.Router) error {
	if err := c.batch.Observe(to); err != nil || !c.copies[0].playing {
		return err
	}
	return c.takePicture()
}

func (c *camera) Step(final env.Router) (ended []int, err error) {
	ended, err = c.batch.Step(final)
	if len(ended) > 0 && ended[0] == 0 {
		err = c.takePicture()
	}
	return ended, err
}

func (c *camera) takePicture() error {
	s := c.shards[0]
	s.call.Begin(host.Frame, s.id)
	s.host.Send(s.call)
	reply, err := s.call.Wait()
	if err != nil {
		return fmt.Errorf("%s: %w", c.description.Name, err)
	}
	area := image.Rect(0, 0, int(binary.LittleEndian.Uint32(reply)), int(binary.LittleEndian.Uint32(reply[4:])))
	if c.picture == nil {
		c.picture = image.NewRGBA(area)
	}
	if area != c.picture.Rect {
		return fmt.Errorf("%s: render gave a picture of %v after one of %v", c.description.Name, area.Max, c.picture.Rect.Max)
	}
	colours := reply[8:]
	for i := range len(colours) / 3 {
		copy(c.picture.Pix[4*i:], colours[3*i:3*i+3])
		c.picture.Pix[4*i+3] = 255
	}
	c.shoot(c.picture)
	return nil
}
