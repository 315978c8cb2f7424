package cartpole

import "github.com/gymkhana/gymkhana/canvas"

func (c *cartPole) Draw(*canvas.Canvas, float64) {}
