// Package version says which release of gqe this is, and which commit. It is one of the engine's insides, and has no state.
package version

import "runtime/debug"

// Release is the number of this release. python/gqe/__init__.py repeats it, for the wheel.
const Release = "0.1.0"

const module = "github.com/gqe/gqe"

// Build is Release, followed by the module's own version if that says more, as it does of a commit between releases.
func Build() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Release
	}
	// The main module is another in a program that embeds gqe.
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path == module && m.Version != "" && m.Version != "(devel)" && m.Version != "v"+Release {
			return Release + " (" + m.Version + ")"
		}
	}
	return Release
}
