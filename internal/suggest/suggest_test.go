package suggest

import (
	"strings"
	"testing"
)

func TestUnknown(t *testing.T) {
	scenes := []string{"flag", "flag-solo", "cartpole"}
	const list = "choices: flag, flag-solo, cartpole"
	for name, want := range map[string]string{
		"flg":      `unknown scene "flg"; did you mean "flag"? Valid ` + list,
		"CARTPOLE": `unknown scene "CARTPOLE"; did you mean "cartpole"? Valid ` + list,
		"solo":     `unknown scene "solo"; did you mean "flag-solo"? Valid ` + list,
		"chess":    `unknown scene "chess"; valid ` + list,
		"":         `unknown scene ""; valid ` + list,
	} {
		if got := Unknown("scene", name, scenes).Error(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if got := Unknown("script", "x", nil).Error(); got != `unknown script "x"; there are none to choose from` {
		t.Error(got)
	}
}

func TestMessageStaysShort(t *testing.T) {
	got := Unknown("key", strings.Repeat("x", 1<<20), strings.Fields(strings.Repeat("name ", 500))).Error()
	if len(got) > 500 || !strings.HasSuffix(got, "and 460 more") {
		t.Error(got)
	}
}
