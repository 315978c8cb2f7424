package main

import (
	"testing"
	"time"
)

func TestARoundLastsAsLongAsItsBusiestCore(t *testing.T) {
	tasks := []time.Duration{40, 10, 10, 30}
	for cores, want := range map[int]time.Duration{1: 90, 2: 50 + 1, 16: 40 + 3} {
		if got := roundTime(tasks, cores, 1); got != want {
			t.Errorf("on %d cores: %v, want %v", cores, got, want)
		}
	}
}
