package sqltest

import (
	"sync/atomic"
	"testing"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
)

// card is a real or emulated GPU that counts what is asked of it.
type card struct {
	cuda.Driver
	launches, bytes atomic.Int64
}

// openCard closes the card when the test ends, and fails the test if it was not used or not emptied.
func openCard(t *testing.T, on hardware) *card {
	c := &card{}
	if on == onEmulator {
		c.Driver = emulator.ForTest(t)
	} else {
		driver, err := cuda.Open(0)
		if err != nil {
			t.Fatalf("GQE_TEST_GPU is set, but %v", err)
		}
		c.Driver = driver
		t.Cleanup(func() {
			if err := driver.Close(); err != nil {
				t.Errorf("closing the GPU: %v", err)
			}
		})
	}
	t.Cleanup(func() {
		if c.launches.Load() == 0 {
			t.Error("the mode did not take effect: no kernel was launched")
		}
		if bytes := c.bytes.Load(); bytes != 0 {
			t.Errorf("%d bytes are left on the GPU", bytes)
		}
	})
	return c
}

func (c *card) Allocate(size int64) (uintptr, error) {
	addr, err := c.Driver.Allocate(size)
	if err == nil {
		c.bytes.Add(size)
	}
	return addr, err
}

func (c *card) Free(addr uintptr, size int64) {
	c.bytes.Add(-size)
	c.Driver.Free(addr, size)
}

func (c *card) Launch(k cuda.Kernel, blocks, threads, sharedBytes int, params []byte) error {
	c.launches.Add(1)
	return c.Driver.Launch(k, blocks, threads, sharedBytes, params)
}
