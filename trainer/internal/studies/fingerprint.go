package studies

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/scenes"
)

// probeDecisions is how long each of a scene's players is watched.
const probeDecisions = 1000

// fingerprint identifies a build of a scene by what it does: its limits and
// parameters, and all that is seen and won while chance and each script play it.
// Unlike a hash of the program, it is the same on every platform.
func fingerprint(scene *scenes.Definition) (sum string, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = scenes.Panicked(r)
		}
	}()
	hash := sha256.New()
	fmt.Fprintln(hash, scene.TicksPerSecond, scene.MaxTicks, scene.Episodes, scene.Rival, scene.SwapsSides)
	for _, p := range scene.Params {
		fmt.Fprintln(hash, p.Name, p.Default)
	}
	for _, script := range append([]string{""}, scene.Scripts()...) {
		if err := probe(hash, scene, script); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil)), nil
}

func probe(hash io.Writer, scene *scenes.Definition, script string) error {
	w, err := scenes.NewWorld(scene)
	if err != nil {
		return err
	}
	lineup := scenes.NewLineup(w)
	err = lineup.Add(func(s *agents.Seat) (agents.Policy, error) {
		policy, err := agents.Player{Script: script}.Policy(s)
		if err != nil { // the script is for another behaviour
			policy, err = agents.Player{}.Policy(s)
		}
		return watched{policy, hash}, err
	}, w.TeamNumbers()...)
	if err != nil {
		return err
	}
	players := make([]int, w.Teams())
	for i := range uint64(probeDecisions) {
		if i == 0 || w.Ended() {
			w.Reset(i)
		}
		if err := lineup.Ask(w, players); err != nil {
			return err
		}
		lineup.Decide()
		w.Advance()
		fmt.Fprintln(hash, w.Hash(), w.Ended())
		for team := range players {
			fmt.Fprintln(hash, w.TeamReturn(team))
		}
	}
	return nil
}

// watched writes down what a policy is shown.
type watched struct {
	agents.Policy
	hash io.Writer
}

func (w watched) Decide(b *agents.Batch) {
	_ = binary.Write(w.hash, binary.LittleEndian, b.Observations) // a hash takes any bytes
	w.Policy.Decide(b)
}
