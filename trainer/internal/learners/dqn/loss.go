package dqn

import (
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// loss is the mean of  weight · (Q(s, a) - y)² / 2  over the minibatch.
func (l *Learner) loss(c *learn.Chunk) {
	l.setTargets(c)
	w, brain := &l.workers[c.Worker], l.Brain()
	first, rows := c.First(), len(c.Steps)
	width := l.online.Net.OutputSize()
	w.x = w.x[:0]
	for _, s := range l.steps[first:][:rows] {
		w.x = l.AppendInput(w.x, s.From)
	}
	outputs := l.trained.Forward(c, w.x, rows)
	w.gradient = buffer.Zeros(w.gradient, len(outputs))
	for row, s := range l.steps[first:][:rows] {
		w.action = l.Memory.AppendAction(w.action[:0], s.From)
		value := brain.Space.ValueOf(brain.Head.ActionValues(brain.Space, outputs[row*width:]), w.action)
		l.values[first+row] = value
		brain.Head.ValueGradient(brain.Space, w.gradient[row*width:][:width], w.action, c.Weight*s.Weight*(value-l.targets[first+row]))
	}
	l.trained.Backward(c, w.gradient)
}

// setTargets works out  y = r + γⁿ Q_target(s', a'),  where r sums n steps' discounted
// rewards. The target network picks a' too, unless double lets the online one pick.
func (l *Learner) setTargets(c *learn.Chunk) {
	w, brain := &l.workers[c.Worker], l.Brain()
	first, rows := c.First(), len(c.Steps)
	width := l.online.Net.OutputSize()
	w.x = w.x[:0]
	for _, s := range l.steps[first:][:rows] {
		w.x = l.AppendInput(w.x, s.To)
	}
	if l.settings.Double {
		w.chooser = append(w.chooser[:0], l.target.Pass(c.Worker).Forward(l.online.Weights, w.x, rows)...)
	}
	outputs := l.target.Forward(c, w.x, rows)
	strength := float32(l.setup.Strength * l.Rewards.Factor())
	for row, s := range l.steps[first:][:rows] {
		values := brain.Head.ActionValues(brain.Space, outputs[row*width:])
		chooser := values
		if l.settings.Double {
			chooser = w.chooser[row*width:] // advantages rank actions as their values do
		}
		w.forbidden = l.Memory.AppendMask(w.forbidden[:0], s.To)
		next := brain.Space.BestValue(chooser, values, w.forbidden)
		l.targets[first+row] = strength*s.Reward + s.Bonus + s.Discount*next
	}
}
