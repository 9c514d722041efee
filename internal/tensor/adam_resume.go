package tensor

// Moments returns Adam's running means for p, uncopied, so that a checkpoint can save and restore them.
func (p *Param) Moments() []Matrix { return []Matrix{p.mean, p.square} }

// Resume makes the next Step follow the given number of earlier ones.
func (a *Adam) Resume(steps int) { a.steps = steps }
