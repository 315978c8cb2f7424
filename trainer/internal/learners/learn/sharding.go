package learn

import (
	"slices"

	"github.com/gymkhana/gymkhana/internal/nn"
)

const (
	chunkRows      = 128
	imageChunkRows = 32
	// So many pictures are worth a thread, and about fill its cache.
	pictureRows = 16
	mostShards  = 16
	// A ResNet keeps 2 MB of an 84 × 84 image for its backward pass.
	resNetChunkRows = 16
)

// Sharding says how a minibatch is cut up. It never depends on the number of threads, and so neither do the results.
type Sharding struct {
	// Shards is the most pieces that have a gradient of their own.
	Shards int
	// ChunkRows is the most steps that a network is run on at once, and ChunkSamples the most samples.
	ChunkRows, ChunkSamples int
}

// NewSharding returns that of minibatches of batchSize steps, in samples of at most sequenceLength.
func NewSharding(batchSize, sequenceLength int) Sharding {
	s := Sharding{Shards: max(min(batchSize/64, 4), min(batchSize/512, mostShards), 1), ChunkSamples: chunkRows}
	if sequenceLength > 1 {
		// An LSTM multiplies one row of each sequence at a time, so it needs several.
		perShard := batchSize/sequenceLength/s.Shards + 1
		s.ChunkSamples = max(chunkRows/sequenceLength, min(2*perShard, 16))
	}
	s.ChunkRows = s.ChunkSamples * sequenceLength
	return s
}

// FineSharding is NewSharding for single steps. It cuts finer if the network reads images, as even 16 of them are worth a thread.
func FineSharding(batchSize int, network Architecture) Sharding {
	s := NewSharding(batchSize, 1)
	if slices.ContainsFunc(network.Body.Inputs, func(in nn.Input) bool { return in.Kind == nn.Image }) {
		s.Shards = max(s.Shards, min(batchSize/16, 4))
		s.ChunkRows, s.ChunkSamples = imageChunkRows, imageChunkRows
	}
	return s
}

// RolloutSharding is that of a learner that passes over a buffer in large minibatches.
func RolloutSharding(batchSize int, network Architecture, optimizer Optimizer) Sharding {
	s := NewSharding(batchSize, network.SequenceLength)
	if optimizer == SOAP && network.SequenceLength == 1 {
		// Beside its step, adding up more gradients costs little.
		s.Shards = max(s.Shards, min(batchSize/chunkRows, mostShards))
	}
	pictures := slices.ContainsFunc(network.Body.Inputs, func(in nn.Input) bool {
		return in.Kind == nn.Image && min(in.Shape[1], in.Shape[2]) >= nn.Simple.LeastSide()
	})
	if pictures && network.SequenceLength == 1 {
		s.Shards = max(s.Shards, min(batchSize/pictureRows, mostShards))
		s.ChunkRows, s.ChunkSamples = pictureRows, pictureRows
	}
	return s
}

// Fitting returns s with chunks small enough for the memory that the network takes for each row.
func (s Sharding) Fitting(network Architecture) Sharding {
	if slices.ContainsFunc(network.Body.Inputs, func(in nn.Input) bool { return in.Encoder == nn.ResNet }) {
		sampleRows := s.ChunkRows / s.ChunkSamples
		s.ChunkSamples = min(s.ChunkSamples, max(resNetChunkRows/sampleRows, 1))
		s.ChunkRows = s.ChunkSamples * sampleRows
	}
	return s
}
