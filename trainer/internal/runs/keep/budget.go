package keep

import "time"

const (
	// trainingPerSave is how many seconds of training earn one of saving: a tenth of all the time.
	trainingPerSave = 9
	// allowance is what a run starts with, and the most that it can put by.
	allowance = 2 * time.Second
)

// Budget holds saving to a small share of a run's time, however slow the disk. Its zero value is ready.
type Budget struct {
	spent    time.Duration // of the allowance, as of lastEnd
	lastCost time.Duration
	lastEnd  time.Time
}

func (b *Budget) spentAt(now time.Time) time.Duration {
	return max(b.spent-now.Sub(b.lastEnd)/trainingPerSave, 0)
}

// Allows reports whether there is time for a save like the last.
func (b *Budget) Allows(now time.Time) bool {
	return b.spentAt(now)+min(b.lastCost, allowance) <= allowance
}

// Spend notes a save.
func (b *Budget) Spend(start, end time.Time) {
	b.lastCost = end.Sub(start)
	b.spent = b.spentAt(start) + b.lastCost
	b.lastEnd = end
}

// Pace returns how long the last save took, and how far apart such saves can be.
func (b *Budget) Pace() (cost, apart time.Duration) {
	return b.lastCost, b.lastCost * (1 + trainingPerSave)
}
