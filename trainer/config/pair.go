package config

import (
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/internal/settings"
	"github.com/gymkhana/gymkhana/internal/suggest"
)

// pairFlag is how the command line gives Sources.Pairs.
const pairFlag = "--behavior"

// pair returns the sections to read, under the names of the scene's behaviours.
// shared is the file's section of defaults, or nil.
//
// Sections for other games are passed over only where none can be a
// misspelling: when the user has paired some, or when a legacy file, which
// served all of a user's games, has one for each of the scene's behaviours.
func (r *reader) pair(sections, shared *settings.Node, pairs []string, legacy bool) []*settings.Node {
	if len(sections.Children) > maxBehaviors {
		r.Fail(sections.Children[maxBehaviors], "the file has more than %d behaviors", maxBehaviors)
		return nil
	}
	if r.scene == nil {
		return sections.Children
	}
	if len(pairs) == 0 && len(sections.Children) == 1 && len(r.behaviors) == 1 {
		only := sections.Children[0]
		r.assume(only, only.Key)
		return []*settings.Node{only.As(r.behaviors[0])}
	}
	mistakes := r.Mistakes()
	paired := r.readPairs(sections.With(shared), pairs)
	if r.Mistakes() > mistakes {
		return nil
	}
	var own, foreign []*settings.Node
	for _, section := range sections.Children {
		switch {
		case r.renamed[section.Key] != "":
		case slices.Contains(r.behaviors, section.Key) && paired.Get(section.Key) == nil:
			own = append(own, section)
		default:
			foreign = append(foreign, section)
		}
	}
	own = append(own, paired.Children...)
	switch {
	case len(foreign) == 0:
	case len(pairs) > 0, legacy && len(own) == len(r.behaviors):
		r.Notice(foreign[0], "%s and any other behavior that %s lacks are passed over", foreign[0].Key, r.scene.Name)
	default:
		r.failUnpaired(foreign, own, legacy)
		if !legacy {
			return sections.Children // so that their other mistakes are reported too
		}
		return append(own, foreign[0])
	}
	return own
}

// assume takes a name, written at n, to mean the scene's only behaviour.
func (r *reader) assume(n *settings.Node, name string) {
	only := r.behaviors[0]
	if name != only && r.renamed[name] == "" {
		r.renamed[name] = only
		r.Notice(n, "%s is taken to be %s, the only behavior of %s", name, only, r.scene.Name)
	}
}

// readPairs returns a block of the sections that the user paired, under the scene's names.
func (r *reader) readPairs(sections *settings.Node, pairs []string) *settings.Node {
	paired := settings.NewBlock(sections.Place, "")
	for _, pair := range pairs {
		at := &settings.Node{Place: settings.Place{Source: pairFlag + " " + pair}}
		from, to, both := strings.Cut(pair, "=")
		from, to = strings.TrimSpace(from), strings.TrimSpace(to)
		if !both && len(r.behaviors) == 1 {
			to = r.behaviors[0]
		}
		switch {
		case to == "":
			r.Fail(at, "say which behavior of %s it is, as in %s=%s", r.scene.Name, from, r.behaviors[0])
		case sections.Get(from) == nil:
			r.FailUnknown(at, "behavior of the file", from, keysIn(sections))
		case !slices.Contains(r.behaviors, to):
			r.FailUnknown(at, "behavior of "+r.scene.Name, to, r.behaviors)
		case paired.Get(to) != nil:
			r.Fail(at, "%s is paired twice", to)
		default:
			r.renamed[from] = to
			paired = paired.With(sections.Get(from).As(to))
		}
	}
	return paired
}

// failUnpaired refuses sections that the scene lacks, and gives the flags that would pair them.
func (r *reader) failUnpaired(foreign, own []*settings.Node, legacy bool) {
	open := slices.DeleteFunc(slices.Clone(r.behaviors), func(name string) bool {
		return slices.ContainsFunc(own, func(section *settings.Node) bool { return section.Key == name })
	})
	likely := foreign
	if legacy {
		likely = slices.DeleteFunc(slices.Clone(foreign), isStock)
	}
	if len(open) == 0 { // pairing one with itself passes over the others
		open, likely = []string{own[0].Key}, own
	}
	var flags []string
	for i, name := range open {
		from := "NAME"
		if i < len(likely) {
			from = likely[i].Key
		}
		flags = append(flags, pairFlag+" "+suggest.ShellWord(from+"="+name))
	}
	remedy := "To pair the file's behaviors with the scene's and pass over the rest, add " + strings.Join(flags, " ")
	if len(likely) == 0 {
		r.Fail(foreign[0], "the file has no section for %s, only those of Unity's examples. %s, where NAME is a section or %s",
			strings.Join(open, " or "), remedy, legacyDefaultKey)
		return
	}
	first := foreign[max(slices.Index(foreign, likely[0]), 0)]
	r.Fail(first, "%v. %s", suggest.Unknown("behavior", first.Key, r.behaviors), remedy)
}

// stockSections name the example games in the trainer_config.yaml that ML-Agents
// shipped, which users added their own sections to.
var stockSections = strings.Fields(`
	3DBall 3DBallHard Ball3D Ball3DHard Banana Basic BigWallJump Bouncer Crawler CrawlerDynamic CrawlerStatic
	FoodCollector Goalie GridWorld Hallway LargeCubeSoldier PushBlock Pyramid Pyramids Reacher SmallCubeSoldier SmallWallJump
	Soccer SoccerTwos Striker Student StudentRecurrent Tennis VisualBanana VisualFoodCollector VisualHallway VisualPushBlock
	VisualPyramid VisualPyramids Walker WalkerDynamic WalkerStatic WallJump WormDynamic WormStatic`)

func isStock(section *settings.Node) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(section.Key, "Brain"), "Learning")
	return slices.Contains(stockSections, name)
}
