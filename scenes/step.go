package scenes

import (
	"errors"
	"fmt"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/players"
)

// Definition returns the description of the world's scene.
func (w *World) Definition() *Definition { return w.definition }

// Scene returns the game that the world steps.
func (w *World) Scene() Scene { return w.scene }

// Draw shows the scene, if it is a Drawer.
func (w *World) Draw(c *canvas.Canvas, between float64) {
	if drawer, ok := w.scene.(Drawer); ok {
		drawer.Draw(c, between)
	}
}

// Teams returns the number of teams.
func (w *World) Teams() int { return len(w.teams) }

// Stats returns the scene's counts.
func (w *World) Stats() []*Stat { return w.stats }

// Events returns what the last tick emitted, valid until the next.
func (w *World) Events() []Event { return w.events }

// Points returns how many of the round's episodes a team has won.
func (w *World) Points(team int) int { return w.teams[team].points }

// Episode returns which of the round's episodes is being played, from 0.
func (w *World) Episode() int { return w.episode }

// Result says whether the episode has ended, and how.
func (w *World) Result() Result { return w.result }

// Ended reports whether the episode has ended. Next or Reset must then come before Tick.
func (w *World) Ended() bool { return w.result.Ending != agents.NotEnded }

// RoundOver reports whether the round's last episode has ended.
func (w *World) RoundOver() bool { return w.Ended() && w.episode+1 >= w.definition.Episodes }

// TeamReturn sums a team's rewards in this episode, counting a group reward once.
func (w *World) TeamReturn(team int) float64 {
	t := &w.teams[team]
	sum := t.retired
	for _, s := range t.seats {
		own, _ := s.Return()
		sum += own
	}
	return sum + t.groupReturn
}

// SetParam sets the parameter at an index of Definition.Params, from the next episode on.
func (w *World) SetParam(index int, value float64) {
	w.nextParams[index] = w.definition.Params[index].Clamp(value)
}

// Reset starts the round that follows from seed. Where the scene has several
// levels, that decides which, and the world is built again for it.
func (w *World) Reset(seed uint64) {
	w.log.Start(seed)
	w.chooseLevel(seed)
	w.dropAdded()
	w.Rand = geom.Rand(geom.Mix(seed))
	w.episode = 0
	for i := range w.teams {
		w.teams[i].points = 0
	}
	w.Physics.Rewind()
	w.beginEpisode()
	w.scene.Reset(w)
	w.settle()
}

// Next starts the episode after one that has ended: the round's next, or the
// first of a new round whose seed follows from this one's.
func (w *World) Next() {
	if w.RoundOver() {
		w.Reset(players.NextSeed(w.log.Seed))
		return
	}
	w.episode++
	w.beginEpisode()
	w.scene.(Continuer).Continue(w)
	w.settle()
}

func (w *World) beginEpisode() {
	w.ticks = 0
	w.result = Result{Winner: Nobody}
	w.events = w.events[:0]
	copy(w.params, w.nextParams)
	w.log.Params = append(w.log.Params, w.params...)
	w.log.Episodes++
	for _, t := range w.timers {
		t.Stop()
	}
	for _, s := range w.stats {
		clear(s.counts)
	}
	for i := range w.teams {
		w.teams[i].groupReturn, w.teams[i].retired = 0, 0
	}
	for _, s := range w.seats {
		s.Clear()
	}
}

// Tick advances the world by one tick. It refuses, and changes nothing, if an
// agent's decision is due; a Match asks its players first.
func (w *World) Tick() error {
	if w.Ended() {
		return errors.New("the episode has ended: call Next or Reset")
	}
	if err := w.checkDecided(); err != nil {
		return err
	}
	w.tick()
	return nil
}

// Advance ticks until an agent must decide, or an episode of an agent or of the scene ends.
func (w *World) Advance() error {
	if err := w.checkDecided(); err != nil {
		return err
	}
	for !w.tick() {
	}
	return nil
}

// checkDecided keeps a decision from being skipped, after which the log could not be played again.
func (w *World) checkDecided() error {
	for _, s := range w.seats {
		if s.Deciding() {
			return fmt.Errorf("agent %d, of behaviour %s, must decide before the next tick; step the world with a Match", s.Index, s.Behavior.Name)
		}
	}
	return nil
}

// tick reports whether the caller has something to attend to.
func (w *World) tick() bool {
	w.record()
	w.ticks++
	w.events = w.events[:0]
	w.simulated = false
	w.scene.Tick(w)
	if !w.simulated && w.Physics.BodyCount() > 1 { // more than the ground
		w.Simulate()
	}
	if w.ticks >= w.maxTicks {
		w.TimeOut()
	}
	if w.result.Winner != Nobody {
		w.teams[w.result.Winner].points++
	}
	return w.settle()
}

func (w *World) settle() (attention bool) {
	deciding, ended := false, false
	for _, s := range w.seats {
		s.Settle(w.result.Ending)
		deciding = deciding || s.Deciding()
		ended = ended || s.Ending() != agents.NotEnded
	}
	w.someoneEnded = ended
	return deciding || ended || w.Ended()
}

// Hash sums up the state of the world. It is the same on every platform.
func (w *World) Hash() uint64 {
	hash := geom.Mix(uint64(w.Rand), uint64(w.episode), uint64(w.ticks), w.Physics.Hash())
	for _, s := range w.seats {
		hash = geom.Mix(hash, s.Hash())
	}
	return hash
}
