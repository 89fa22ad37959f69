// Package device embeds the hand-written CUDA C++ that gqe's kernels are made of: the library that generated pipelines
// call, and the fixed kernels that index, sort and pack. It is one of the engine's insides, and holds only text.
package device

import (
	"embed"
	"strings"
	"sync"

	"github.com/gqe/gqe/functions"
)

//go:embed *.cuh *.cu
var files embed.FS

var sources sync.Map

// Source is base.cuh followed by the named files, each of which may use those before it.
func Source(names ...string) string {
	key := strings.Join(names, " ")
	if text, ok := sources.Load(key); ok {
		return text.(string)
	}
	text := functions.Header("base.cuh")
	for _, name := range names {
		data, err := files.ReadFile(name)
		if err != nil {
			panic(err)
		}
		text += string(data)
	}
	sources.Store(key, text)
	return text
}
