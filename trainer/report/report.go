// Package report draws results: a page of plots for training runs, and a heat
// map for a tournament. docs/reference/metrics.md describes both.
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

const lessonPrefix = "Environment/Lesson Number/"

// topic gives a heading to the charts whose tags start with prefix.
type topic struct{ prefix, title, note string }

// topics are the charts that lead the page, in order. The others are folded away below them.
var topics = []topic{
	{trainer.RewardTag, "Reward", "Mean over training episodes. A dot marks a change of lesson."},
	{trainer.ScoreTag, "Evaluation", "The score that picks the best model: in a contest the share won, otherwise the mean reward."},
	{"Self-play/ELO", "Elo", "Rating against the run's own earlier selves."},
	{lessonPrefix, "Lesson: ", "Counted from 0."},
	{"Environment/Episode Length", "Episode length", "In decisions."},
	{"Policy/Entropy", "Entropy", "How undecided the policy is."},
	{"Losses/", "", ""},
}

// Table is text that leads a page. Its first row is the heading.
type Table struct {
	Notes []string
	Rows  [][]string
}

type page struct {
	Lead     Table
	Rows     []row
	Sections []section
}

// row is a group's line in the table that serves as the legend.
type row struct {
	Style                             style
	Runs, Scene, Seeds, Steps, Reward string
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
// folders. Runs of one scene with equal configs are drawn as one band.
func Write(w io.Writer, runDirs []string) error { return WriteUnder(w, Table{}, runDirs) }

// WriteUnder is Write with a table above the plots.
func WriteUnder(w io.Writer, lead Table, runDirs []string) error {
	groups, err := readGroups(runDirs)
	if err != nil {
		return err
	}
	p := page{Lead: lead}
	tags := map[string]map[string]bool{} // of each behaviour
	for _, g := range groups {
		p.Rows = append(p.Rows, g.row())
		for _, r := range g.runs {
			for key := range r.curves {
				if tags[key.behavior] == nil {
					tags[key.behavior] = map[string]bool{}
				}
				tags[key.behavior][key.tag] = true
			}
		}
	}
	if len(tags) == 0 {
		return fmt.Errorf("%s has no figures yet; a run writes its first after summary_freq steps", strings.Join(runDirs, ", "))
	}
	for _, behavior := range slices.Sorted(maps.Keys(tags)) {
		s, err := newSection(groups, behavior, slices.Sorted(maps.Keys(tags[behavior])))
		if err != nil {
			return err
		}
		p.Sections = append(p.Sections, s)
	}
	return template.Must(template.New("page").Parse(layout)).Execute(w, p)
}

func newSection(groups []*group, behavior string, tags []string) (section, error) {
	rank := func(tag string) int {
		if i := slices.IndexFunc(topics, func(t topic) bool { return strings.HasPrefix(tag, t.prefix) }); i >= 0 {
			return i
		}
		return len(topics)
	}
	slices.SortStableFunc(tags, func(a, b string) int { return rank(a) - rank(b) })
	s := section{Behavior: behavior}
	for _, tag := range tags {
		svg, err := chart(groups, series{behavior, tag})
		if err != nil {
			return s, fmt.Errorf("cannot plot %s: %w", tag, err)
		}
		if i := rank(tag); i < len(topics) {
			s.Main = append(s.Main, figure{topics[i].title + strings.TrimPrefix(tag, topics[i].prefix), topics[i].note, svg})
		} else {
			s.More = append(s.More, figure{Title: tag, SVG: svg})
		}
	}
	return s, nil
}

func (g *group) row() row {
	var names, seeds, rewards []string
	var steps float64
	for _, r := range g.runs {
		names, seeds, steps = append(names, r.name), append(seeds, fmt.Sprint(r.Seed)), max(steps, r.steps)
		if r.lastReward != "" {
			rewards = append(rewards, r.lastReward)
		}
	}
	runs := strings.Join(names, ", ")
	if folder := sharedFolder(names); folder != "" && len(names) > 1 { // as the runs of a study do
		runs = fmt.Sprintf("%d in %s", len(names), folder)
	}
	return row{g.style, runs, g.runs[0].Scene, strings.Join(seeds, ", "), humanize.Commaf(steps), strings.Join(rewards, ", ")}
}
