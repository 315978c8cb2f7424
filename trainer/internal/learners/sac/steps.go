package sac

import "github.com/gymkhana/gymkhana/trainer/internal/learners/learn"

// Without memory a minibatch is single steps, and the critics' loss and the actor's run side by side.

func (l *Learner) criticLoss(c *learn.Chunk) {
	w := l.readSteps(c, true)
	l.runPolicy(c, w)
	l.askCritics(c, w, l.targets, w.observations())
	w.wanted = w.wanted[:0]
	for i, step := range w.steps {
		w.wanted = append(w.wanted, l.wanted(step, l.softValue(w, i)))
	}
	l.readSteps(c, false)
	l.readActions(w)
	for k, critic := range l.critics {
		outputs := critic.Forward(c, w.criticInput(w.x), len(w.steps))
		critic.Backward(c, l.criticGradient(w, k, outputs, c.Weight))
	}
}

func (l *Learner) actorLoss(c *learn.Chunk) {
	if l.actor.Resting {
		return
	}
	w := l.readSteps(c, false)
	l.runPolicy(c, w)
	l.askCritics(c, w, l.critics, w.observations())
	l.trainActor(c, w, c.Weight)
}

// observations returns what each critic reads without memory.
func (w *scratch) observations() [2][]float32 { return [2][]float32{w.x, w.x} }

// readSteps gives the worker a row for where each of the chunk's steps starts or, with next, where it ends.
func (l *Learner) readSteps(c *learn.Chunk, next bool) *scratch {
	w := &l.workers[c.Worker]
	w.clearRows()
	w.sequences = len(c.Steps)
	for step := c.First(); step < c.First()+len(c.Steps); step++ {
		entry := l.steps[step].From
		key := uint64(entry)
		if next {
			entry = l.steps[step].To
			key = ^key
		}
		l.addRow(w, entry, step, key)
	}
	return w
}
