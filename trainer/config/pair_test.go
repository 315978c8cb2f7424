package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/trainer/config"
)

var puddle = &config.Scene{Name: "puddle", Behaviors: behaviors("Duck"), Params: pond.Params}

func paired(text string, scene *config.Scene, pairs ...string) config.Sources {
	s := sources(text, scene)
	s.Pairs = pairs
	return s
}

func TestOneBehaviorMeansTheScenesOnlyOne(t *testing.T) {
	zombies := strings.ReplaceAll(current, "Duck", "Zombie")
	c := mustLoad(t, sources(zombies, puddle, "Zombie.time_horizon=7"))
	same(t, "the changes", config.Diff(c, mustLoad(t, sources(current, puddle, "time_horizon=7"))), nil)
	same(t, "the notices", c.Notices, []string{"c.yaml:9: Zombie is taken to be Duck, the only behavior of puddle"})

	c = mustLoad(t, sources("default: {trainer: ppo}\nZombie: {beta: 0.5}", puddle))
	same(t, "a legacy file's beta", strings.Contains(string(c.YAML()), "beta: 0.5\n"), true)

	c = mustLoad(t, sources(strings.ReplaceAll(legacyCurriculum, "Duck", "Zombie"), puddle))
	same(t, "a curriculum's behaviour", c.Parameters[0].Lessons[0].Criteria.Behavior, "Duck")
}

const twoGames = "behaviors:\n  Zombie: {max_steps: 1}\n  Hero Ant: {max_steps: 2}\n  Duck: {max_steps: 3}\n"

func TestPairsChooseTheSections(t *testing.T) {
	for pairs, want := range map[string][2]int64{
		"Zombie=Pike":               {3, 1},
		"Zombie=Duck,Hero Ant=Pike": {1, 2},
		"Zombie=Duck,Zombie=Pike":   {1, 1},
		"Duck=Pike,Zombie=Duck":     {1, 3},
	} {
		c := mustLoad(t, paired(twoGames, pond, strings.Split(pairs, ",")...))
		same(t, pairs, [2]int64{c.Behaviors["Duck"].MaxSteps, c.Behaviors["Pike"].MaxSteps}, want)
	}
	same(t, "a name alone", mustLoad(t, paired(twoGames, puddle, "Hero Ant")).Behaviors["Duck"].MaxSteps, 2)
	mustRefuse(t, paired(twoGames, puddle, "Zombi"), `--behavior Zombi: unknown behavior of the file "Zombi"; did you mean "Zombie"?`)
	mustRefuse(t, paired(twoGames, puddle, "Zombie=Duk"), `--behavior Zombie=Duk: unknown behavior of puddle "Duk"`)
	mustRefuse(t, paired(twoGames, puddle, "Zombie", "Duck"), `--behavior Duck: Duck is paired twice`)
}

func TestTheErrorGivesFlagsThatWork(t *testing.T) {
	const stock = "default: {trainer: ppo}\nPushBlockLearning: {beta: 1}\n3DBall: {beta: 2}\n"
	for _, c := range []struct {
		text  string
		scene *config.Scene
		flags string
		pairs []string
	}{
		{twoGames, pond, "add --behavior Zombie=Pike", []string{"Zombie=Pike"}},
		{twoGames, puddle, "add --behavior Duck=Duck", []string{"Duck=Duck"}},
		{strings.Replace(twoGames, "Duck", "Elk", 1), pond, "add --behavior Zombie=Duck --behavior 'Hero Ant=Pike'", []string{"Zombie=Duck", "Hero Ant=Pike"}},
		{stock + "Zombie: {beta: 3}", puddle, "add --behavior Zombie=Duck", []string{"Zombie=Duck"}},
		{stock, puddle, "add --behavior NAME=Duck, where NAME is a section or default", []string{"default=Duck"}},
	} {
		_, err := config.Load(sources(c.text, c.scene))
		if message := fmt.Sprint(err); !strings.HasSuffix(message, c.flags) || strings.Contains(message, "PushBlock") {
			t.Errorf("got %v, want %q", err, c.flags)
		}
		mustLoad(t, paired(c.text, c.scene, c.pairs...))
	}
}
