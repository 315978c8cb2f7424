package learn

// Stats gathers means under their TensorBoard tags.
type Stats map[string]Mean

// Mean is a running mean.
type Mean struct{ Sum, Count float64 }

// Add takes one more value.
func (m *Mean) Add(value float64) {
	m.Sum += value
	m.Count++
}

// Add takes count more values, which add up to sum.
func (s Stats) Add(tag string, sum float64, count int) {
	if count > 0 {
		m := s[tag]
		s[tag] = Mean{m.Sum + sum, m.Count + float64(count)}
	}
}

// Set makes value the only one, for figures of which just the latest matters.
func (s Stats) Set(tag string, value float64) { s[tag] = Mean{value, 1} }

// Take returns each mean, and forgets them.
func (s Stats) Take() map[string]float64 {
	means := make(map[string]float64, len(s))
	for tag, m := range s {
		means[tag] = m.Sum / m.Count
	}
	clear(s)
	return means
}

// ShardMeans gathers one figure shard by shard, so that its sum does not depend on the threads.
type ShardMeans []Mean

// AddSteps takes a value for each of a chunk's steps.
func (m ShardMeans) AddSteps(c *Chunk, values []float32) {
	mean := m[c.Shard]
	for i, step := range c.Steps {
		if !step.Padding() {
			mean.Add(float64(values[i]))
		}
	}
	m[c.Shard] = mean
}

// Report moves the means into stats.
func (m ShardMeans) Report(stats Stats, tag string) {
	for _, mean := range m {
		stats.Add(tag, mean.Sum, int(mean.Count))
	}
	clear(m)
}
