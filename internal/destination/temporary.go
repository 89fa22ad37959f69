package destination

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gqe/gqe/internal/fault"
)

// unsettled is read-locked for as long as a temporary exists.
var unsettled sync.RWMutex

// Settle waits until every temporary is gone, and lets no other be made. A process that has cancelled its work calls it before
// it exits without unwinding.
func Settle() { unsettled.Lock() }

// temporary is the hidden file or folder of a draft.
type temporary struct {
	ctx  context.Context
	name string // the destination, as the user knows it

	mu     sync.Mutex // keeps removal from overlapping a change
	path   string     // empty if there is none, or no longer
	keep   bool       // it holds files of the user's that could not be put back
	detach func() bool
	remove func() // takes the place of removing path, if the temporary is not on this machine
}

// start has create make the temporary in a folder. It is removed when the context ends, even if its owner is stuck.
func (t *temporary) start(folder string, create func(path string) error) error {
	unsettled.RLock()
	t.mu.Lock()
	defer t.mu.Unlock()
	// The leading dot keeps it out of globs and folders that are read meanwhile.
	path := filepath.Join(folder, ".gqe-"+rand.Text())
	if err := create(path); err != nil {
		unsettled.RUnlock()
		return err
	}
	t.path, t.detach = path, context.AfterFunc(t.ctx, t.Discard)
	return nil
}

// change works on the temporary, unless it has been removed.
func (t *temporary) change(work func() error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.path == "" || t.ctx.Err() != nil {
		return t.failed(fs.ErrClosed)
	}
	return t.failed(work())
}

func (t *temporary) Discard() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.path == "" {
		return
	}
	if t.detach(); t.remove != nil {
		t.remove()
	} else if !t.keep {
		_ = os.RemoveAll(t.path) // there is nothing more to try, and an earlier error to report
	}
	t.path = ""
	unsettled.RUnlock()
}

// failed names the user's path in err, in place of the temporary one.
func (t *temporary) failed(err error) error {
	switch {
	case err == nil || fault.KindOf(err) != 0:
		return err
	case t.ctx.Err() != nil:
		return t.ctx.Err()
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fault.New(fault.Resource, "cannot write %s: %w; check the path, its permissions and the free space", t.name, err)
}
