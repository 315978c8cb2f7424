package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/trainer"
)

type listCommand struct{}

type listedScene struct {
	Name    string        `json:"name"`
	About   string        `json:"about"`
	Players []string      `json:"players"`
	Presets []string      `json:"presets"`
	Params  []listedParam `json:"parameters"`
}

type listedParam struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Values  string `json:"values"`
	About   string `json:"about"`
}

func (listCommand) Run(a *app) error {
	var listed []listedScene
	for _, d := range a.scenes {
		scene := listedScene{
			Name:    d.Name,
			About:   d.About,
			Players: slices.Concat([]string{"random"}, d.Scripts(), d.Models()),
			Presets: append(d.Presets(), trainer.AutoPreset),
			Params:  []listedParam{},
		}
		for _, p := range d.Params {
			scene.Params = append(scene.Params, listedParam{p.Name, p.Format(p.Default), describeValues(p), p.About})
		}
		listed = append(listed, scene)
	}
	return a.print(map[string]any{"scenes": listed}, func(w io.Writer) {
		for _, s := range listed {
			fmt.Fprintf(w, "%s: %s\n  players: %s\n  presets: %s\n", s.Name, s.About, strings.Join(s.Players, ", "), strings.Join(s.Presets, ", "))
			for _, p := range s.Params {
				fmt.Fprintf(w, "  --set %s=%s (%s): %s\n", p.Name, p.Default, p.Values, p.About)
			}
			fmt.Fprintln(w)
		}
	})
}

func describeValues(p scenes.Param) string {
	switch {
	case p.Choices != nil:
		return strings.Join(p.Choices, ", ")
	case p.Min == 0 && p.Max == 0:
		return "any number"
	}
	return fmt.Sprintf("%g to %g", p.Min, p.Max)
}
