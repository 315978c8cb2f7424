package sac

import (
	"slices"

	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/internal/nn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
)

// With memory a minibatch is sequences of steps. Each starts with an empty
// memory, as one that was stored would be stale. So a sequence that starts in
// mid-episode first runs through some steps that nothing learns from: its burn-in.
//
// Each critic is then two networks. Its trunk remembers the observations, and
// the critic proper reads the trunk's output and the axes.

// sequence is a range of Learner.entries, which ends with the entry that its last step led to.
type sequence struct {
	from, to int
	// The entry after its burnIn is the start of step firstStep of the minibatch.
	burnIn, firstStep int
}

func (l *Learner) remembers() bool { return l.setup.Network.Body.Memory > 0 }

// burnIn is the number of steps before a sequence's sequence_length.
func (l *Learner) burnIn() int { return l.setup.Network.SequenceLength / 4 }

// addTrunks returns the shape of a critic that reads them.
func (l *Learner) addTrunks(rows int) (critic nn.Spec, err error) {
	trunk := l.setup.Network.Spec(0)
	for k := range l.trunks {
		l.trunks[k], err = l.Networks.Add(trunk, rows, nil)
		if err != nil {
			return critic, err
		}
		l.targetTrunks[k] = l.Networks.AddTarget(l.trunks[k], rows)
	}
	features := learn.Vector(l.trunks[0].Net.OutputSize())
	return nn.Spec{Inputs: []nn.Input{features}, Hidden: trunk.Hidden, Activation: trunk.Activation, LayerNorm: trunk.LayerNorm}, nil
}

// drawSequences draws until there are batch_size steps to learn from.
func (l *Learner) drawSequences() {
	l.sequences = l.sequences[:0]
	l.entries = l.entries[:0]
	l.steps = l.steps[:0]
	for len(l.steps) < l.settings.BatchSize {
		s := sequence{from: len(l.entries), firstStep: len(l.steps)}
		l.entries, s.burnIn = l.Memory.DrawSequence(l.entries, &l.Rand, l.burnIn(), l.setup.Network.SequenceLength)
		s.to = len(l.entries)
		for _, entry := range l.entries[s.from+s.burnIn : s.to-1] {
			l.steps = append(l.steps, l.Memory.Follow(entry, 1, float32(l.setup.Gamma)))
		}
		l.sequences = append(l.sequences, s)
	}
}

// readSequences gives the worker a row for each entry of the chunk's sequences, and pads the shorter ones.
func (l *Learner) readSequences(c *learn.Chunk) *scratch {
	w := &l.workers[c.Worker]
	sequences := l.sequences[c.First():][:len(c.Steps)]
	w.clearRows()
	w.sequences = len(sequences)
	longest := 0
	for _, s := range sequences {
		longest = max(longest, s.to-s.from)
	}
	for t := range longest {
		for _, s := range sequences {
			at := s.from + t
			switch {
			case at >= s.to:
				l.addPadding(w)
			case t < s.burnIn || at == s.to-1:
				l.addRow(w, l.entries[at], noStep, uint64(at))
			default:
				l.addRow(w, l.entries[at], s.firstStep+t-s.burnIn, uint64(at))
			}
		}
	}
	return w
}

func (l *Learner) addPadding(w *scratch) {
	w.steps = append(w.steps, noStep)
	w.keys = append(w.keys, 0)
	w.x = append(w.x, make([]float32, l.actor.Net.InputSize())...)
	w.forbidden = append(w.forbidden, make([]bool, l.space.Choices)...)
}

// sequenceLoss is the actor's loss and the critics' in one, so that each LSTM runs only once.
func (l *Learner) sequenceLoss(c *learn.Chunk) {
	w := l.readSequences(c)
	weight := 1 / float32(len(l.steps))
	l.runPolicy(c, w)

	l.askCritics(c, w, l.targets, w.features(c, l.targetTrunks))
	w.wanted = buffer.Zeros(w.wanted, len(w.steps))
	for i, step := range w.steps {
		if step != noStep {
			w.wanted[i] = l.wanted(step, l.softValue(w, i+w.sequences))
		}
	}

	features := w.features(c, l.trunks)
	l.askCritics(c, w, l.critics, features)
	l.trainActor(c, w, weight)

	l.readActions(w)
	for k, critic := range l.critics {
		outputs := critic.Forward(c, w.criticInput(features[k]), len(w.steps))
		dInputs := critic.BackwardToInput(c, l.criticGradient(w, k, outputs, weight))
		w.gradient = w.gradient[:0]
		for row := range slices.Chunk(dInputs, critic.Net.InputSize()) {
			w.gradient = append(w.gradient, row[:len(row)-l.space.Axes]...)
		}
		l.trunks[k].Backward(c, w.gradient)
	}
}

// features returns what each critic reads with memory.
func (w *scratch) features(c *learn.Chunk, trunks [2]*learn.Network) [2][]float32 {
	return [2][]float32{w.forward(c, trunks[0]), w.forward(c, trunks[1])}
}
