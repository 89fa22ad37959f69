package cpu

import (
	"testing"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline/devicetest"
)

func TestIndexLayouts(t *testing.T) {
	host := memory.NewHostPool(1 << 30)
	devicetest.RunIndexes(t, New(host, Options{Threads: 3, VectorRows: 16}), host, 10_000)
}
