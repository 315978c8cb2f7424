// Package suggest words the error for a name that does not exist.
package suggest

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxShownName = 80 // characters of the unknown name that are repeated and compared
	maxListed    = 40 // valid names that are listed
)

// Unknown returns an error such as
//
//	unknown scene "flg"; did you mean "flag"? Valid choices: flag, cartpole
//
// The guess is left out when no valid name is close.
func Unknown(what, name string, valid []string) error {
	if runes := []rune(name); len(runes) > maxShownName {
		name = string(runes[:maxShownName]) + "..."
	}
	text := fmt.Sprintf("unknown %s %q", what, name)
	if len(valid) == 0 {
		return errors.New(text + "; there are none to choose from")
	}
	choices := strings.Join(valid[:min(len(valid), maxListed)], ", ")
	if len(valid) > maxListed {
		choices += fmt.Sprintf(" and %d more", len(valid)-maxListed)
	}
	if guess := nearest(name, valid); guess != "" {
		return fmt.Errorf("%s; did you mean %q? Valid choices: %s", text, guess, choices)
	}
	return fmt.Errorf("%s; valid choices: %s", text, choices)
}

// nearest returns the valid name that takes the fewest edits to reach, among
// those that share half their letters with name or hold it or are held by it.
func nearest(name string, valid []string) string {
	name = strings.ToLower(name)
	best, fewest := "", 0
	for _, candidate := range valid {
		lower := strings.ToLower(candidate)
		edits := levenshtein.ComputeDistance(name, lower)
		nested := min(len(name), len(lower)) >= 3 && (strings.Contains(lower, name) || strings.Contains(name, lower))
		if (nested || 2*edits <= max(len(name), len(lower))) && (best == "" || edits < fewest) {
			best, fewest = candidate, edits
		}
	}
	return best
}

var plainWord = regexp.MustCompile(`^[\w./:=+-]+$`)

// ShellWord makes text one word of a shell command that a message suggests.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
