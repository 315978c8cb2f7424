package learn

import (
	"math"

	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/buffer"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/collect"
	"github.com/gymkhana/gymkhana/trainer/internal/experience/replay"
)

// A ReplayBase works out the signals' rewards each time that a step is drawn,
// since those of the day it was played would be stale. The learner has one value
// for all rewards, so they are added up and share the game's own gamma.

// replaySignals runs a Stage's signals on a replay memory, with an optimiser of their own.
type replaySignals struct {
	*Base
	memory *replay.Memory
	stage  *Stage
	gamma  float32
	tags   []string
	// share is how many steps they train for each of the learner's.
	share float64
	// gathered holds, for each worker, the steps that it is reading.
	gathered [][]*collect.Rollout
	drawn    []replay.Step
	samples  []Sample

	// The call of addRewards in progress.
	parts      []stepPart
	rewards    []float32 // by part, then signal
	rewardTask func(chunk, worker int)
}

// stepPart is one decision of a drawn step, which may span several.
type stepPart struct {
	step     int
	entry    int64
	discount float32
}

// AddStage starts the setup's signals and cloning, once the brain has its actor.
func (b *ReplayBase) AddStage(setup Setup, h *OffPolicy) error {
	if err := b.Stage.AddCloning(setup, b.Base, CloningDefaults{LearningRate: h.LearningRate.Start, BatchSize: h.BatchSize}); err != nil {
		return err
	}
	if len(setup.Signals) == 0 {
		return nil
	}
	s := &replaySignals{
		Base:   b.Sibling(geom.Mix(setup.Seed, 2), FineSharding(h.BatchSize, setup.Network)),
		memory: b.Memory,
		stage:  &b.Stage,
		gamma:  float32(setup.Gamma),
		share:  1,
		drawn:  make([]replay.Step, h.BatchSize),
	}
	if h.SignalStepsPerUpdate > 0 {
		s.share = h.StepsPerUpdate / max(h.SignalStepsPerUpdate, leastStepsPerUpdate)
	}
	s.rewardTask = s.rewardChunk
	for range b.Pool.Workers() {
		s.gathered = append(s.gathered, []*collect.Rollout{{}})
	}
	for i := range s.drawn {
		s.samples = append(s.samples, Sample{Step: Step{Row: int32(2 * i)}, Length: 1})
	}
	for _, signal := range setup.Signals {
		s.tags = append(s.tags, "Policy/"+signal.Name+" Reward per Step")
	}
	b.signals = s
	return b.Stage.AddSignals(setup, s.Base)
}

// AddRewards gives each drawn step the signals' rewards, as its Bonus.
func (b *ReplayBase) AddRewards(steps []replay.Step, stats Stats) {
	if b.signals != nil {
		b.signals.addRewards(steps, stats)
	}
}

// TrainStage trains the signals as much as is due after the learner's update of
// the given number, counted from 1, and takes one step of cloning.
func (b *ReplayBase) TrainStage(update int64, stats Stats) error {
	if b.signals != nil && update > 0 {
		if err := b.signals.train(update, stats); err != nil {
			return err
		}
	}
	if b.Stage.Cloner == nil {
		return nil
	}
	return b.Stage.Cloner.Step(stats)
}

func (s *replaySignals) addRewards(steps []replay.Step, stats Stats) {
	s.parts = s.parts[:0]
	for i, step := range steps {
		discount := float32(1)
		for entry := step.From; entry != step.To; entry = s.memory.Outcome(entry).To {
			s.parts = append(s.parts, stepPart{i, entry, discount})
			discount *= s.gamma
		}
	}
	count := len(s.tags)
	s.rewards = buffer.Resize(s.rewards, len(s.parts)*count)
	s.Pool.Run((len(s.parts)+s.chunkParts()-1)/s.chunkParts(), s.rewardTask)
	for k, tag := range s.tags {
		var sum float64
		for i, part := range s.parts {
			reward := s.stage.Signals[k].Strength * s.rewards[i*count+k]
			steps[part.step].Bonus += part.discount * reward
			sum += float64(reward)
		}
		stats.Add(tag, sum, len(s.parts))
	}
}

// chunkParts is how many parts one task takes.
func (s *replaySignals) chunkParts() int { return min(s.ChunkRows, len(s.drawn)/s.Shards) }

func (s *replaySignals) rewardChunk(chunk, worker int) {
	first := chunk * s.chunkParts()
	parts := s.parts[first:min(first+s.chunkParts(), len(s.parts))]
	c := s.Descent.Chunk(worker, s.gathered[worker])
	s.memory.Gather(c.Rollouts[0], len(parts), func(i int) int64 { return parts[i].entry })
	c.Fill(s.samples[:len(parts)])
	for k, rewarder := range s.stage.Rewarders {
		for i, reward := range rewarder.Rewards(c) {
			s.rewards[(first+i)*len(s.tags)+k] = reward
		}
	}
}

func (s *replaySignals) train(update int64, stats Stats) error {
	due := int(math.Floor(float64(update)*s.share) - math.Floor(float64(update-1)*s.share))
	for range due {
		s.memory.Draw(s.drawn, &s.Rand, 1, s.gamma, 0)
		s.memory.Gather(s.gathered[0][0], len(s.drawn), func(i int) int64 { return s.drawn[i].From })
		s.Descent.Step(s.gathered[0], s.samples)
	}
	s.stage.Report(stats)
	return s.Networks.CheckAfter(due)
}
