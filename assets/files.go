//go:build !js

package assets

import "embed"

//go:embed */presets */level.yaml */models
var sceneFiles embed.FS
