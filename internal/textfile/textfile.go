// Package textfile turns the bytes of a file that a user saved into text.
package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Error says on which line a file stops being text.
type Error struct {
	Line int
}

// Remedy is an Error's message, less the line.
const Remedy = "this line is not UTF-8 text; save the file again with the encoding UTF-8, not ANSI or Windows-1252"

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, Remedy) }

// Decode returns data as UTF-8, with plain line ends and no byte order mark.
// It takes UTF-8, and UTF-16 with a byte order mark. Its error is an *Error.
func Decode(data []byte) (string, error) {
	text := decode(string(data))
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", &Error{Line: number}
		}
	}
	return text, nil
}

func decode(data string) string {
	// The decoders never fail: UTF-8 passes through, and broken UTF-16 is replaced.
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), data)
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// Stored returns what Decode would have made of a level that a model, replay or
// checkpoint holds. Some of version 1 hold the file's bytes in place of its text.
func Stored(level string) string {
	// JSON put U+FFFD for each byte that was not UTF-8, which both bytes of
	// UTF-16's mark are. Letters outside ASCII are lost, and the rest is whole.
	units, marked := strings.CutPrefix(level, "\ufffd\ufffd")
	if marked && strings.Contains(units, "\x00") {
		units = strings.ReplaceAll(units, "\ufffd", "?")
		level = "\xff\xfe" + units
		if strings.IndexByte(units, 0)%2 == 0 {
			level = "\xfe\xff" + units
		}
	}
	return strings.ToValidUTF8(decode(level), "\ufffd")
}
