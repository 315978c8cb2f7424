// Package report draws results: a page of plots for training runs, and a heat map for a tournament.
//
//	var page bytes.Buffer
//	if err := report.Write(&page, []string{"results/flag", "results/flag-2"}); err != nil {
//		log.Fatal(err)
//	}
//	err := os.WriteFile("report.html", page.Bytes(), 0o666)
//
// docs/reference/metrics.md describes both.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gymkhana/gymkhana/trainer"
)

//go:embed page.html
var layout string

const (
	lessonPrefix   = "Environment/Lesson Number/"
	groupRewardTag = "Environment/Group Cumulative Reward"
)

// topic gives a heading to the charts whose tags start with prefix.
type topic struct{ prefix, title, note string }

// topics are the charts that lead the page, in order. The others are folded away below them.
var topics = []topic{
	{trainer.RewardTag, "Reward", "Mean over training episodes. A dot marks a change of lesson."},
	{groupRewardTag, "Group reward", "What the team earns together, beside each agent's own."},
	{trainer.ScoreTag, "Evaluation", "The score that picks the best model: in a contest the share won, otherwise the mean reward."},
	{"Self-play/ELO", "Elo", "Rating against the run's own earlier selves."},
	{lessonPrefix, "Lesson: ", "Counted from 0."},
	{"Environment/Episode Length", "Episode length", "In decisions."},
	{"Policy/Entropy", "Entropy", "How undecided the policy is."},
	{"Losses/", "", ""},
}

// Page describes a report. Only Runs is needed.
type Page struct {
	// Runs are the folders of runs and studies, or folders that hold those.
	Runs []string
	// Notes and Table lead the page. The table's first row is its heading.
	Notes []string
	Table [][]string
	// OnNotice, unless nil, is told of each path in Runs that is not a run. The page says the same.
	OnNotice func(line string)
}

// content is what the template shows.
type content struct {
	Page
	Rows     []row
	Sections []section
}

// row is a group's line in the table that serves as the legend.
type row struct {
	Style                             style
	Runs, Scene, Seeds, Steps, Reward string
	// Differences tell the line from the others. Those of More are folded away.
	Differences, More []string
}

// section holds the charts of one behaviour.
type section struct {
	Behavior   string
	Main, More []figure
}

type figure struct {
	Title, Note string
	SVG         template.HTML
}

// Write writes one self-contained HTML page that compares the runs in the given
// folders. Runs that differ only in their seeds are drawn as one band.
func Write(w io.Writer, runDirs []string) error { return Page{Runs: runDirs}.Write(w) }

// Write is the function [Write], with what the page adds.
func (p Page) Write(w io.Writer) error {
	dirs, notes, err := findRuns(p.Runs)
	if err != nil {
		return err
	}
	for _, note := range notes {
		if p.OnNotice != nil {
			p.OnNotice(note)
		}
	}
	groups, err := readGroups(dirs)
	if err != nil {
		return err
	}
	tags := tagsOf(groups)
	if len(tags) == 0 {
		return fmt.Errorf("%s has no figures yet; a run writes its first after summary_freq steps", strings.Join(dirs, ", "))
	}
	c := content{Page: p}
	c.Notes = slices.Concat(p.Notes, notes)
	for _, g := range groups {
		c.Rows = append(c.Rows, g.row(groups))
	}
	for _, behavior := range slices.Sorted(maps.Keys(tags)) {
		s, err := newSection(groups, behavior, slices.Sorted(maps.Keys(tags[behavior])))
		if err != nil {
			return err
		}
		c.Sections = append(c.Sections, s)
	}
	return template.Must(template.New("page").Parse(layout)).Execute(w, c)
}

// tagsOf returns the set of each behaviour's tags.
func tagsOf(groups []*group) map[string]map[string]bool {
	tags := map[string]map[string]bool{}
	for _, g := range groups {
		for _, r := range g.runs {
			for key := range r.curves {
				if tags[key.behavior] == nil {
					tags[key.behavior] = map[string]bool{}
				}
				tags[key.behavior][key.tag] = true
			}
		}
	}
	return tags
}

func newSection(groups []*group, behavior string, tags []string) (section, error) {
	place := func(tag string) int {
		if i := slices.IndexFunc(topics, func(t topic) bool { return strings.HasPrefix(tag, t.prefix) }); i >= 0 {
			return i
		}
		return len(topics)
	}
	slices.SortStableFunc(tags, func(a, b string) int { return place(a) - place(b) })
	s := section{Behavior: behavior}
	for _, tag := range tags {
		svg, err := chart(groups, series{behavior, tag})
		if err != nil {
			return s, fmt.Errorf("cannot plot %s: %w", tag, err)
		}
		i := place(tag)
		if i < len(topics) {
			s.Main = append(s.Main, figure{topics[i].title + strings.TrimPrefix(tag, topics[i].prefix), topics[i].note, svg})
		} else {
			s.More = append(s.More, figure{Title: tag, SVG: svg})
		}
	}
	return s, nil
}

// shownDifferences is how many the legend lists before it folds the rest away.
const shownDifferences = 4

func (g *group) row(all []*group) row {
	var names, seeds, rewards []string
	var steps float64
	for _, r := range g.runs {
		names = append(names, r.name)
		seeds = append(seeds, fmt.Sprint(r.Seed))
		rewards = append(rewards, r.lastRewards...)
		steps = max(steps, r.steps)
	}
	runs := strings.Join(names, ", ")
	folder := sharedFolder(names)
	if folder != "" && len(names) > 1 { // as the runs of a study do
		runs = fmt.Sprintf("%d in %s", len(names), folder)
	}
	differences := g.differences(all)
	shown := min(len(differences), shownDifferences)
	return row{
		Style:       g.style,
		Runs:        runs,
		Scene:       g.runs[0].Scene,
		Seeds:       strings.Join(seeds, ", "),
		Steps:       humanize.Commaf(steps),
		Reward:      strings.Join(rewards, ", "),
		Differences: differences[:shown],
		More:        differences[shown:],
	}
}
