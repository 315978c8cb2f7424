package studies

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/scenes"
)

// probeDecisions is how long each of a scene's players is watched.
const probeDecisions = 1000

// fingerprint identifies a build of a scene by what it does: its limits and
// parameters, and all that is seen and won while chance and each script play it.
// Unlike a hash of the program, it is the same on every platform.
func fingerprint(scene *scenes.Definition) (string, error) {
	if scene.Connect != nil {
		return "python", nil // opening a study must run no Python, whose physics also differs by platform
	}
	game, err := scene.Env()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprintln(hash, game.TicksPerSecond, game.MaxTicks, game.Episodes, game.Rival, game.SwapsSides)
	for _, p := range game.Params {
		fmt.Fprintln(hash, p.Name, p.Default)
	}
	for _, script := range append([]string{""}, game.Scripts()...) {
		if err := probe(hash, game, script); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil)), nil
}

func probe(hash io.Writer, game *env.Env, script string) error {
	lineup, err := players.NewLineup(game, 1)
	if err != nil {
		return err
	}
	defer lineup.Close()
	seating := func(seat env.Seat) (players.Policy, error) {
		return watched{players.ScriptOrRandom(script, seat), hash}, nil
	}
	if err := lineup.Add(seating, players.AnyTeam); err != nil {
		return err
	}
	ended := true
	for i := range uint64(probeDecisions) {
		if ended {
			if err := lineup.Reset(0, i, game.Defaults()); err != nil {
				return err
			}
		}
		if _, _, err := lineup.Play(); err != nil {
			return err
		}
		var state uint64
		if saver, ok := lineup.Copies.(env.Saver); ok {
			_, state = saver.Save(0)
		}
		episode := lineup.Copies.Episode(0)
		ended = episode.Ending != agents.NotEnded
		fmt.Fprintln(hash, state, ended)
		for _, team := range episode.Teams {
			fmt.Fprintln(hash, team.Return)
		}
	}
	return nil
}

// watched writes down what a policy is shown.
type watched struct {
	players.Policy
	hash io.Writer
}

func (w watched) Decide(b *players.Batch) {
	_ = binary.Write(w.hash, binary.LittleEndian, b.Observations) // a hash takes any bytes
	w.Policy.Decide(b)
}
