package emulator

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/gqe/gqe/internal/fault"
)

func TestMisuseOfMemoryIsReported(t *testing.T) {
	d := ForTest(t)
	addr, got := must(d.Allocate(100)), make([]byte, 100)
	defer d.Free(addr, 100)
	if check(t, d.Read(got, addr)); !bytes.Equal(got, bytes.Repeat([]byte{poison}, 100)) {
		t.Errorf("fresh memory holds %x", got)
	}
	wantError(t, d.Write(addr+1, got), fault.Internal, "not within an allocation")
	wantError(t, d.Fill(addr-1, 0, 2), fault.Internal, "not within an allocation")
	wantError(t, d.Copy(addr+10, addr, 20), fault.Internal, "overlaps")

	other := must(Open(Options{}))
	other.Free(addr, 100)
	wantError(t, other.Close(), fault.Internal, "no allocation")
	wantError(t, other.Synchronize(), fault.Internal, "after it was closed")
}

func TestBadLaunchesAreRefused(t *testing.T) {
	d := ForTest(t)
	k := load(t, d, source(""), 0)
	wantError(t, d.Launch(k, 1, 512, 0, params(0, 0)), fault.Internal, "512 threads")
	wantError(t, d.Launch(k, 1, 32, 0, nil), fault.Internal, "16 bytes of parameters")
	wantError(t, ForTest(t).Launch(k, 1, 32, 0, params(0, 0)), fault.Internal, "not loaded by this driver")
	if d.Launches() != 0 {
		t.Errorf("%d launches", d.Launches())
	}
}

func TestWhatOnlyNVRTCRefusesIsRefused(t *testing.T) {
	d := ForTest(t)
	if _, err := findNVRTC(); err != nil {
		t.Skip(err)
	}
	_, err := d.Load(t.Context(), source("__builtin_add_overflow(p.n, p.n, p.out);"))
	wantError(t, err, fault.Internal, "NVRTC refused")
}

func TestNVRTCIsFoundWhereMakePutsIt(t *testing.T) {
	fetched := must(filepath.Glob("../../.tools/cuda/*/*/lib/libnvrtc.so.*"))
	if len(fetched) == 0 || os.Getenv("GQE_NVRTC") != "" {
		t.Skip("NVRTC comes from elsewhere")
	}
	compiler, err := findNVRTC()
	check(t, err)
	if !os.SameFile(must(os.Stat(compiler.Path)), must(os.Stat(fetched[0]))) {
		t.Errorf("found %s, want %s", compiler.Path, fetched[0])
	}
}
