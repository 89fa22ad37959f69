package gpu

import (
	"os"
	"testing"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline/devicetest"
)

// underTest is the real card if GQE_TEST_GPU=1, and otherwise the emulator.
func underTest(t *testing.T) (d *Device, seeds int) {
	t.Helper()
	if os.Getenv("GQE_TEST_GPU") == "1" {
		d, err := Open(Options{Limit: 1 << 30})
		check(t, err)
		t.Cleanup(func() { check(t, d.Close()) })
		return d, 60
	}
	if d, _ = emulated(t, 1<<30); os.Getenv("GQE_FULL") == "1" {
		return d, 100
	}
	return d, 8
}

func TestDeviceContract(t *testing.T) {
	d, seeds := underTest(t)
	devicetest.Run(t, d, memory.NewHostPool(1<<30), devicetest.Options{Seeds: seeds})
}
