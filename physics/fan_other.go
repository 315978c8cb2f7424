//go:build !amd64 || noasm

package physics

// castInBulk reports that this platform has no vector code for fans.
func (*Fan) castInBulk(*Ray, []target) bool { return false }
