package physics

// Space returns the space that the body was added to.
func (b *Body) Space() *Space { return b.space }
