package assets

import "embed"

// A browser fetches models when it needs them.
//
//go:embed */presets */level.yaml
var sceneFiles embed.FS
