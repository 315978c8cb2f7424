package arena

import "github.com/gymkhana/gymkhana/canvas"

func (a *arena) Draw(*canvas.Canvas, float64) {}
