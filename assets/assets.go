// Package assets embeds the built-in scenes' files: each scene's folder holds
// its presets, its trained models and, for an arena, its level.
//
//	preset, err := fs.ReadFile(assets.Scene("flag"), "presets/ppo.yaml")
package assets

import "io/fs"

// Scene returns the files of a built-in scene.
func Scene(name string) fs.FS {
	folder, err := fs.Sub(sceneFiles, name)
	if err != nil {
		panic(err) // the name is a constant of the caller's
	}
	return folder
}
