package layers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*?)\r?$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	// pageInCode is how a comment or a message sends its reader to the manual.
	pageInCode = regexp.MustCompile(`\bdocs/[\w/-]+\.md(#[\w-]+)?`)
)

// prose returns a file's text without its blocks of code.
func prose(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(text), "")
}

// relativeLinks returns the targets of the links that stay in the project.
func relativeLinks(text string) (targets []string) {
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(text, ""), -1) {
		if !strings.Contains(match[1], "://") {
			targets = append(targets, match[1])
		}
	}
	return targets
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) map[string]bool {
	names := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		title := punctuation.ReplaceAllString(link.ReplaceAllString(match[1], ""), "")
		first := strings.ReplaceAll(strings.ToLower(title), " ", "-")
		name := first
		for n := 1; names[name]; n++ {
			name = fmt.Sprint(first, "-", n)
		}
		names[name] = true
	}
	return names
}

// resolves reports whether a link on a page leads to a file, and to a heading if it names one.
func resolves(t *testing.T, page, target string) bool {
	file, anchor, _ := strings.Cut(target, "#")
	if file != "" {
		page = filepath.Join(filepath.Dir(page), file)
	}
	if _, err := os.Stat(page); err != nil {
		return false
	}
	return anchor == "" || anchors(prose(t, page))[anchor]
}

func TestEveryLinkResolves(t *testing.T) {
	for _, page := range filesEnding(t, ".md") {
		for _, target := range relativeLinks(prose(t, page)) {
			if !resolves(t, page, target) {
				t.Errorf("%s links to %s, which does not exist", page, target)
			}
		}
	}
}

func TestEveryPageThatTheCodeNamesExists(t *testing.T) {
	for _, source := range filesEnding(t, ".go") {
		for _, target := range pageInCode.FindAllString(prose(t, source), -1) {
			if !resolves(t, filepath.Join(root, "README.md"), target) {
				t.Errorf("%s names %s, which does not exist", source, target)
			}
		}
	}
}

func TestTheReadmesTableListsEveryPage(t *testing.T) {
	listed := map[string]bool{}
	for line := range strings.Lines(prose(t, filepath.Join(root, "README.md"))) {
		if !strings.HasPrefix(line, "|") {
			continue
		}
		for _, target := range relativeLinks(line) {
			listed[filepath.Join(root, target)] = true
		}
	}
	for _, page := range filesEnding(t, ".md") {
		if strings.HasPrefix(page, filepath.Join(root, "docs")) && !listed[page] {
			t.Errorf("%s is not in the table of README.md", page)
		}
	}
}
