package config_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/trainer/config"
)

// numbered repeats a format, whose arguments are the count so far and the next.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

// Memory stands in for time here, since it does not depend on the machine's load.
func TestFilesPastTheLimitsAreRefusedCheaply(t *testing.T) {
	for name, c := range map[string]struct{ text, cause string }{
		"size":          {strings.Repeat("#", config.MaxFileSize+1), "larger than the limit"},
		"alias bomb":    {"a0: &a0 [x]\n" + numbered("a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d]\n", 25), "more than 100000 values"},
		"merge bomb":    {"a0: &a0 {x: 1}\n" + numbered("a%[2]d: &a%[2]d {<<: [*a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d]}\n", 14), "more than 100000 values"},
		"alias cycle":   {"a: &a {b: *a}", "nested more than 32 deep"},
		"merge cycle":   {"a: &a {<<: *a}", "nested more than 32 deep"},
		"nesting":       {"a: " + strings.Repeat("[", 40) + strings.Repeat("]", 40), "nested more than 32 deep"},
		"open brackets": {"a: " + strings.Repeat("[", 1_000_000), "max depth"},
		"wide block":    {numbered("a%[1]d: 1\n", 1001), "more than 1000 entries"},
		"long value":    {"run: {opponent: " + strings.Repeat("x", 5000) + "}", "longer than 4096 bytes"},
		"behaviours":    {"behaviors:\n" + numbered("  B%[1]d: {}\n", 257), "more than 256 behaviors"},
		"many mistakes": {"default_settings:\n" + numbered("  k%[1]d: 1\n", 900) + "behaviors:\n" + numbered("  B%[1]d: {}\n", 256), "only the first 50 mistakes"},
		"legacy ones":   {"default:\n  trainer: ppo\n" + numbered("  k%[1]d: 1\n", 900) + numbered("B%[1]d: {}\n", 256), "only the first 50 mistakes"},
		"buffer":        {"default_settings: {hyperparameters: {buffer_size: 1e12}}", "buffer_size must be from 1 to"},
		"network":       {"default_settings: {network_settings: {hidden_units: 1e6}}", "hidden_units must be from 1 to"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := config.Load(sources(c.text, nil))
			runtime.ReadMemStats(&after)
			if err == nil || !strings.Contains(err.Error(), c.cause) {
				t.Errorf("got %.300v, want %q", err, c.cause)
			}
			if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 64 {
				t.Errorf("it allocated %d MB", used)
			}
		})
	}
}

func TestLargeFilesWithinTheLimitsLoad(t *testing.T) {
	behaviors := "behaviors:\n" + numbered("  B%[1]d: {max_steps: %[2]d}\n", 256)
	lessons := "environment_parameters:\n  depth:\n    curriculum:\n" +
		numbered("      - {name: L%[1]d, value: %[2]d, completion_criteria: {behavior: B0}}\n", 999) + "      - {name: last, value: 0}\n"
	c := mustLoad(t, sources(behaviors+lessons, nil))
	same(t, "the counts", []int{len(c.Behaviors), len(c.Parameters[0].Lessons)}, []int{256, 1000})
}
