package replay

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
)

// Step is a remembered stretch of play. Its return is Reward + Discount * the value of entry To.
type Step struct {
	From, To         int64
	Reward, Discount float32
	// Weight undoes the bias of drawing by priority. The highest in a minibatch is 1.
	Weight float32
}

// Follow returns the stretch of n steps from an entry. It is shorter where the
// episode ends or the agent has got no further. Only a real ending stops the discounted future.
func (m *Memory) Follow(from int64, n int, gamma float32) Step {
	s := Step{From: from, To: from, Discount: 1, Weight: 1}
	for ; n > 0 && m.after(s.To) != None; n-- {
		o := m.Outcome(s.To)
		s.To, s.Reward, s.Discount = o.To, s.Reward+s.Discount*o.Reward, s.Discount*gamma
		if o.Ending == agents.Terminated {
			s.Discount = 0
		}
	}
	return s
}

// UpdatesDue returns how many updates the steps added since the last call pay
// for. The first warmUp steps pay for none.
func (m *Memory) UpdatesDue(warmUp int64, stepsPerUpdate float64) int {
	t := &m.tally
	if t.Paid = max(t.Paid, float64(min(t.Steps, warmUp))); m.drawable == 0 {
		return 0
	}
	due := max(math.Floor((float64(t.Steps)-t.Paid)/stepsPerUpdate), 0)
	t.Paid += float64(due * stepsPerUpdate)
	return int(due)
}

// Draw fills a minibatch with stretches of n steps, drawn with replacement.
// With priorities, step i has the chance P(i) = priority / total, and a Weight in proportion to P(i)^-beta.
func (m *Memory) Draw(minibatch []Step, r *geom.Rand, n int, gamma float32, beta float64) {
	oldest, kept := m.oldest(), int(m.tally.Entries-m.oldest())
	if !m.options.Prioritized {
		for i := 0; i < len(minibatch); {
			if id := oldest + int64(r.Int(kept)); m.priorities[m.place(id)] > 0 {
				minibatch[i], i = m.Follow(id, n, gamma), i+1
			}
		}
		return
	}
	least := float32(math.MaxFloat32)
	for i := range minibatch {
		// One from each equal share of the total, which spreads a minibatch out.
		place := m.tree.find((float64(i) + r.Float()) / float64(len(minibatch)))
		id := oldest + int64(m.place(int64(place-m.place(oldest)+m.options.Capacity)))
		minibatch[i], least = m.Follow(id, n, gamma), min(least, m.priorities[place])
	}
	for i, s := range minibatch {
		minibatch[i].Weight = float32(Power(float64(least/m.priorities[m.place(s.From)]), beta))
	}
}

// Power returns x^y for x above 0, faster than math.Pow.
func Power(x, y float64) float64 { return math.Exp(y * math.Log(x)) }

// Prioritize gives the step from an entry a new priority, above 0.
func (m *Memory) Prioritize(from int64, priority float32) {
	m.tally.Highest = max(m.tally.Highest, priority)
	m.setPriority(from, priority)
}

func (m *Memory) setPriority(id int64, priority float32) {
	place := m.place(id)
	if m.priorities[place] > 0 {
		m.drawable--
	}
	if m.priorities[place] = priority; priority > 0 {
		m.drawable++
	}
	if m.options.Prioritized {
		m.tree.set(place, float64(priority))
	}
}

// sumTree finds a place by its share of a total in O(log n). Node i is the sum
// of nodes 2i and 2i+1, and the second half of the nodes are the places.
type sumTree []float64

func newSumTree(places int) sumTree { return make(sumTree, 2*places) }

// set adds each sum up anew, so that the tree depends on its places alone, and never drifts.
func (t sumTree) set(place int, value float64) {
	for i := len(t)/2 + place; ; i /= 2 {
		if t[i] = value; i == 1 {
			return
		}
		value += t[i^1]
	}
}

// find returns the place at a share of the total, from 0 to 1. It never returns an empty one.
func (t sumTree) find(share float64) int {
	left, i := share*t[1], 1
	for i < len(t)/2 {
		if i *= 2; left >= t[i] && t[i+1] > 0 {
			left, i = left-t[i], i+1
		}
	}
	return i - len(t)/2
}
