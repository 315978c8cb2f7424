package scenes_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/scenes"
)

var shortRecording = &scenes.Recording{
	Scene: "flag", Level: "version: 1\n", Fixed: map[string]float64{"observe_distance": 1}, Players: []string{"keyboard", "chaser"}, Hash: 1<<64 - 1,
	Log: env.Log{Seed: 7, Episodes: 1, Ticks: 6, Params: []float64{9.5, 10}, Actions: []byte{1, 4, 1, 0}},
}

func TestReplayFileSurvivesAnEditor(t *testing.T) {
	saved := append([]byte("\ufeff"), bytes.ReplaceAll(shortRecording.Encode(), []byte(`,"`), []byte(",\r\n  \""))...)
	if got, err := scenes.DecodeRecording(saved); err != nil || !reflect.DeepEqual(got, shortRecording) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadReplayFilesSayWhy(t *testing.T) {
	good := string(shortRecording.Encode())
	for text, want := range map[string]string{
		"":                 "not a replay",
		good[:len(good)/2]: "damaged",
		`{"a": 1}`:         "not a Gymkhana replay",
		strings.Replace(good, `"version":1`, `"version":2`, 1): "version 2",
		strings.Replace(good, ":7,", ":8,", 1):                 "checksum",
	} {
		if _, err := scenes.DecodeRecording([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzReplayFile(f *testing.F) {
	f.Add(shortRecording.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := scenes.DecodeRecording(data); err == nil {
			if _, err := scenes.DecodeRecording(r.Encode()); err != nil {
				t.Error(err)
			}
		}
	})
}
