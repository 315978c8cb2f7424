package bridge

import (
	"encoding/binary"
	"testing"
)

func FuzzReport(f *testing.F) {
	g := &game{kinds: []kind{{
		Sensors:  []sensor{{"a", numbers, []int{1}}, {"b", indices, []int{2}}, {"c", picture, []int{1, 1, 1}}},
		Branches: [][]string{{"0", "1"}},
	}}}
	g.kinds[0].layOut()
	g.addSeat(namedAgent{}, role{})
	sound := append(binary.LittleEndian.AppendUint32(nil, 1), make([]byte, eventSize+4+4+1)...)
	f.Add(append(sound, 1, 0, 0))
	f.Fuzz(func(t *testing.T, data []byte) {
		b := &batch{game: g, copies: make([]record, 1)}
		b.copies[0].begin(g, 1)
		if b.read(data, b.copies) != nil {
			return
		}
		for _, s := range b.copies[0].seats {
			if s.deciding && (s.observation[1]+s.observation[2] != 1 || s.forbidden[0] && s.forbidden[1]) {
				t.Fatalf("an agent must decide on %v with %v forbidden", s.observation, s.forbidden)
			}
		}
	})
}
