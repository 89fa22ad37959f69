package gpu

import (
	"testing"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline/devicetest"
)

func TestIndexLayouts(t *testing.T) {
	d, _ := underTest(t)
	devicetest.RunIndexes(t, d, memory.NewHostPool(1<<30), 5000)
}
