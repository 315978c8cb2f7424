//go:build !amd64 || noasm

package physics

import "github.com/gymkhana/gymkhana/geom"

// castInBulk reports that this platform has no vector code for fans.
func castInBulk(*Ray, []target, []geom.Vec, []Hit) bool { return false }
