package textfile_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gymkhana/gymkhana/internal/textfile"
)

func saved(text string) map[string]string {
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string]string{"plain": text, "CRLF": windows, "marked": "\ufeff" + text, "UTF-16LE": little, "UTF-16BE": big}
}

func TestEveryWayOfSavingGivesOneText(t *testing.T) {
	const want = "# café 旗\nversion: 1\n"
	for name, data := range saved(want) {
		if got, err := textfile.Decode([]byte(data)); got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if got := textfile.Stored(data); got != want {
			t.Errorf("%s, from a checkpoint: got %q", name, got)
		}
	}
}

func TestOtherEncodingsAreRefusedWithTheLine(t *testing.T) {
	for data, line := range map[string]int{"a: 1\r\n# caf\xe9\r\n": 2, "\ufeffa\nb\n\x93c\x94": 3, "a\x00:\x00": 1} {
		_, err := textfile.Decode([]byte(data))
		if found, ok := errors.AsType[*textfile.Error](err); !ok || found.Line != line {
			t.Errorf("%q: got %v, want line %d", data, err, line)
		}
	}
}

func TestALevelThatJSONMangledIsRecovered(t *testing.T) {
	for name, data := range saved("version: 1 # café\nborder: void\n") {
		var mangled string
		encoded, _ := json.Marshal(data)
		if err := json.Unmarshal(encoded, &mangled); err != nil {
			t.Fatal(err)
		}
		got := strings.Replace(textfile.Stored(mangled), "é", "?", 1)
		if got != "version: 1 # caf?\nborder: void\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
