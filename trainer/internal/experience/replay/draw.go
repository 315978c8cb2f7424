package replay

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
)

// Step is a remembered stretch of play. Its return is Reward + Bonus + Discount * the value of entry To.
type Step struct {
	From, To         int64
	Reward, Discount float32
	// Bonus is what the learner's reward signals add. It starts as 0.
	Bonus float32
	// Weight undoes the bias of drawing by priority. The highest in a minibatch is 1.
	Weight float32
}

// Follow returns the stretch of n steps from an entry. It is shorter where the
// episode ends or the agent has got no further. Only a real ending stops the discounted future.
func (m *Memory) Follow(from int64, n int, gamma float32) Step {
	s := Step{From: from, To: from, Discount: 1, Weight: 1}
	for ; n > 0 && m.after(s.To) != None; n-- {
		o := m.Outcome(s.To)
		s.To = o.To
		s.Reward += s.Discount * o.Reward
		s.Discount *= gamma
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
	t.Paid = max(t.Paid, float64(min(t.Steps, warmUp)))
	if m.drawable == 0 {
		return 0
	}
	due := max(math.Floor((float64(t.Steps)-t.Paid)/stepsPerUpdate), 0)
	t.Paid += float64(due * stepsPerUpdate)
	return int(due)
}

// Draw fills a minibatch with stretches of n steps, drawn with replacement.
// With priorities, step i has the chance P(i) = priority / total, and a Weight in proportion to P(i)^-beta.
func (m *Memory) Draw(minibatch []Step, r *geom.Rand, n int, gamma float32, beta float64) {
	if !m.options.Prioritized {
		for i := range minibatch {
			minibatch[i] = m.Follow(m.drawEvenly(r), n, gamma)
		}
		return
	}
	oldest := m.oldest()
	least := float32(math.MaxFloat32)
	for i := range minibatch {
		// One from each equal share of the total, which spreads a minibatch out.
		place := m.tree.find((float64(i) + r.Float()) / float64(len(minibatch)))
		id := oldest + int64(m.place(int64(place-m.place(oldest)+m.options.Capacity)))
		minibatch[i] = m.Follow(id, n, gamma)
		least = min(least, m.priorities[place])
	}
	for i, s := range minibatch {
		minibatch[i].Weight = float32(Power(float64(least/m.priorities[m.place(s.From)]), beta))
	}
}

// drawEvenly returns an entry that starts a step.
func (m *Memory) drawEvenly(r *geom.Rand) int64 {
	for {
		id := m.oldest() + int64(r.Int(int(m.tally.Entries-m.oldest())))
		if m.startsStep(id) {
			return id
		}
	}
}

// startsStep reports whether the step from an entry can be drawn.
func (m *Memory) startsStep(id int64) bool { return id != None && m.priorities[m.place(id)] > 0 }

// DrawSequence draws a step evenly, and appends the entries of up to length steps around it, after
// burnIn earlier ones, and then the entry that the last led to. It returns how many of them are
// burn-in, which is none if they reach back to where the agent's steps begin.
func (m *Memory) DrawSequence(dst []int64, r *geom.Rand, burnIn, length int) ([]int64, int) {
	id := m.drawEvenly(r)
	for back := burnIn + r.Int(length); back > 0 && m.startsStep(m.before(id)); back-- {
		id = m.before(id)
	}
	left := burnIn + length
	if !m.startsStep(m.before(id)) {
		burnIn = 0
	}
	for ; left >= 0 && id != None; left-- {
		dst = append(dst, id)
		id = m.after(id)
	}
	return dst, burnIn
}

// Gather makes r a rollout of count steps, given the entry that each is from. Step i is row 2i.
// It has observations and actions, but no masks or rewards.
func (m *Memory) Gather(r *collect.Rollout, count int, from func(i int) int64) {
	r.Shape = collect.Shape{Observation: m.format.observation, Action: m.format.action}
	r.Steps = count
	r.Rows = r.Rows[:0]
	r.Observations = r.Observations[:0]
	r.Actions = r.Actions[:0]
	for i := range count {
		id := from(i)
		r.Rows = append(r.Rows, collect.Row{Next: int32(2*i + 1)}, collect.Row{Next: collect.None})
		r.Observations = m.AppendObservation(r.Observations, id)
		r.Observations = m.AppendObservation(r.Observations, m.after(id))
		r.Actions = m.AppendAction(r.Actions, id)
		r.Actions = append(r.Actions, make([]float32, m.format.action)...)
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
	m.priorities[place] = priority
	if priority > 0 {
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
		t[i] = value
		if i == 1 {
			return
		}
		value += t[i^1]
	}
}

// find returns the place at a share of the total, from 0 to 1. It never returns an empty one.
func (t sumTree) find(share float64) int {
	left, i := share*t[1], 1
	for i < len(t)/2 {
		i *= 2
		if left >= t[i] && t[i+1] > 0 {
			left -= t[i]
			i++
		}
	}
	return i - len(t)/2
}
