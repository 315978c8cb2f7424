package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// recipe is a shipped model, and the arguments of train that make it. A ladder is
// the three models easy, medium and hard, which train difficulty picks from the run.
type recipe struct{ model, args string }

// A model comes after those that it is trained against.
var recipes = []recipe{
	{"cartpole/best", "cartpole"},
	{"cartpole-rigid/best", "cartpole-rigid"},
	{"cartpole-rigid/sac", "cartpole-rigid --preset sac"},
	{"flag-solo/best", "flag-solo"},
	{"flag/v0", "flag-solo --preset v0"},
	{"flag/v1", "flag --preset v1"},
	{"flag/v2", "flag --preset v2"},
	{"flag/selfplay", "flag --preset selfplay"},
	{"flag/best", "flag --preset best"},
	{"flag-void/best", "flag-void"},
	{"flag-walls/best", "flag-walls --preset best"},
	{"flag-button/best", "flag-button"},
	{"flag-button/unaware", "flag-button --preset unaware"},
	{"flag/ladder", "flag --max-steps 2000000"},
	{"flag-void/ladder", "flag-void --max-steps 2000000"},
	{"flag-walls/ladder", "flag-walls --max-steps 6000000"},
	{"flag-button/ladder", "flag-button --max-steps 2000000"},
	{"kaz/best", "kaz"},
	{"kaz-rays/best", "kaz-rays"},
	{"pong/best", "pong"},
	{"pong-pixels/best", "pong-pixels --method rainbow"},
	{"pong-versus/best", "pong-versus"},
	{"pong-versus/ladder", "pong-versus --max-steps 250000"},
	{"frozenlake/best", "frozenlake --method q_learning"},
	{"frozenlake-8x8/best", "frozenlake-8x8 --method q_learning"},
}

// inBFloat16 is the one model that the avx512-bf16 kernels made. The avx512 kernels made the others.
const inBFloat16 = "pong-pixels/best"

type modelsCommand struct {
	Models []string `arg:"" optional:"" name:"scene/name" help:"The models to remake (default: all)."`
}

func (c *modelsCommand) Run(l *lab) error {
	chosen, err := choose("model", recipes, c.Models, func(r recipe) string { return r.model })
	if err != nil {
		return err
	}
	header("Model", "Steps", "Kept from step", "CPU seconds")
	for _, recipe := range chosen {
		scene, name, _ := strings.Cut(recipe.model, "/")
		maker := l
		if kernel.HasPairs() && recipe.model != inBFloat16 {
			maker = l.onKernel("avx512")
		}
		t, err := maker.train(scene+"-"+name, strings.Fields(recipe.args)...)
		if err != nil {
			return err
		}
		folder := filepath.Join("assets", scene, "models")
		if name == "ladder" {
			err = maker.shipLadder(scene, filepath.Dir(t.Model), folder)
		} else {
			err = ship(t.Model, filepath.Join(folder, name+".safetensors"))
		}
		if err != nil {
			return err
		}
		row(recipe.model, thousands(float64(t.Steps)), thousands(float64(t.ModelSteps)), fmt.Sprintf("%.0f", t.cpu.Seconds()))
		if err := l.build("./cmd/train"); err != nil { // so that the next may play against it
			return err
		}
	}
	return nil
}

func (l *lab) shipLadder(scene, run, folder string) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	var ladder struct{ Fair bool }
	if err := decode(l.command("difficulty", scene, run, "--episodes", "50", "-o", folder), &ladder); err != nil {
		return err
	}
	if !ladder.Fair {
		return fmt.Errorf("in %s, one of easy, medium and hard takes under 70%% from the one below", scene)
	}
	return nil
}

func ship(model, path string) error {
	data, err := os.ReadFile(model)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
