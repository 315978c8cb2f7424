package server

import (
	"encoding/binary"
	"io"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
)

// Brain says which brain to serve, and how it acts.
type Brain struct {
	Brain *agents.Brain
	// Scene is the one that it was trained on.
	Scene string
	Seed  uint64

	actors []*agents.Actor // one for each row that was ever asked about, as each has its own memory
}

// Serve answers these verbs:
//
//	0 act     rows of float32, each an observation and then 1 or 0 for each action allowed or not. Gives the actions.
//	1 forget  a uint32 for each row whose episode starts anew.
func (b *Brain) Serve(in io.Reader, out io.Writer) error {
	return serve(eagerly(in, 1), out, map[string]any{"scene": b.Scene, "layout": b.Brain.Layout}, b.act, b.forget)
}

func (b *Brain) act(body, reply []byte) ([]byte, error) {
	layout := b.Brain.Layout
	size := layout.ObservationSize()
	row := make([]float32, size+layout.Choices())
	if len(body)%(4*len(row)) != 0 {
		return nil, errRequest
	}
	for i := range len(body) / (4 * len(row)) {
		if i == len(b.actors) {
			b.actors = append(b.actors, b.Brain.NewActor(geom.Mix(b.Seed, uint64(i))))
		}
		readFloats(row, body[4*len(row)*i:])
		for choice, allowed := range row[size:] {
			b.actors[i].Forbidden()[choice] = allowed == 0
		}
		reply = append(reply, bytesOf(b.actors[i].Act(row[:size]))...)
	}
	return reply, nil
}

func (b *Brain) forget(body, reply []byte) ([]byte, error) {
	for ; len(body) >= 4; body = body[4:] {
		row := binary.LittleEndian.Uint32(body)
		if row < uint32(len(b.actors)) {
			b.actors[row].Reset()
		}
	}
	return reply, nil
}
