package launch

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

const (
	meetPatience = time.Minute
	pollInterval = 10 * time.Millisecond
)

// The ranks meet in a folder that only their user can read. Each leaves a card; rank 0 collects them and leaves a roll; each
// takes its card back when it finds it on the roll; and rank 0 removes the folder. A job that was killed may have left files,
// so rank 0 starts by emptying the folder, and a card has a number that no old roll can hold.
type card struct{ Address, Host, Nonce string }

type roll struct {
	Cards   []card
	Welcome Welcome
}

func (r roll) placeOf(rank int) (p Place) {
	for i, c := range r.Cards {
		if c.Host == r.Cards[rank].Host {
			if p.Count++; i < rank {
				p.Index++
			}
		}
	}
	return p
}

func (j *Job) path(file string) string {
	base := j.Folder
	if base == "" {
		base, _ = os.UserCacheDir() // without one, the working folder serves
	}
	return filepath.Join(base, fmt.Sprintf("gqe-job-%.8x", sha256.Sum256([]byte(j.Name))), file)
}

func newCard(address string) card {
	host, _ := os.Hostname() // nameless ranks only take smaller budgets than they need
	return card{address, host, rand.Text()}
}

// Lead meets the other ranks as rank 0, and gives all ranks' addresses and its own place.
func (j *Job) Lead(ctx context.Context, w Welcome) (addresses []string, _ Place, err error) {
	_ = os.RemoveAll(j.path(""))                    // it fails if a card arrives meanwhile, and that one is fresh
	defer func() { _ = os.RemoveAll(j.path("")) }() // the next job of this name would do so
	r := roll{Cards: make([]card, j.Size), Welcome: w}
	r.Cards[0] = newCard(w.Leader)
	for rank := 1; rank < j.Size && err == nil; rank++ {
		err = j.await(ctx, rank, func() (bool, error) { return read(j.path(strconv.Itoa(rank)), &r.Cards[rank]) })
	}
	if err == nil {
		err = write(j.path("roll"), r)
	}
	for rank := 1; rank < j.Size && err == nil; rank++ {
		err = j.await(ctx, rank, func() (bool, error) {
			there, err := read(j.path(strconv.Itoa(rank)), new(card))
			return !there, err
		})
	}
	for _, c := range r.Cards {
		addresses = append(addresses, c.Address)
	}
	return addresses, r.placeOf(0), err
}

// Follow meets rank 0 as any other rank. Rank 0 goes on once ready has been called.
func (j *Job) Follow(ctx context.Context, address string) (_ Welcome, ready func() error, _ error) {
	own, path := newCard(address), j.path(strconv.Itoa(j.Rank))
	var r roll
	err := j.await(ctx, 0, func() (bool, error) {
		if _, err := read(j.path("roll"), &r); err != nil || slices.Index(r.Cards, own) == j.Rank {
			return true, err
		}
		var left card
		_, err := read(path, &left)
		if err == nil && left != own {
			err = write(path, own)
		}
		if errors.Is(err, fs.ErrNotExist) { // rank 0 was emptying the folder
			err = nil
		}
		return false, err
	})
	if err != nil {
		_, _ = os.Remove(path), os.Remove(j.path("")) // the last to give up finds the folder empty
		return Welcome{}, nil, err
	}
	r.Welcome.Place = r.placeOf(j.Rank)
	return r.Welcome, func() error { return os.Remove(path) }, nil
}

func (j *Job) await(ctx context.Context, rank int, done func() (bool, error)) error {
	for started := time.Now(); time.Since(started) < meetPatience; time.Sleep(pollInterval) {
		switch ok, err := done(); {
		case err != nil:
			return fault.New(fault.Resource, "the ranks cannot meet: %w; give --rendezvous a folder that all of them can write", err)
		case ok || ctx.Err() != nil:
			return ctx.Err()
		}
	}
	return fault.New(fault.Resource, "rank %d of %d did not come to %s within %v; give --rendezvous a folder that every host sees, "+
		"or --ranks 1 to run each process by itself", rank, j.Size, j.path(""), meetPatience)
}

func read(path string, value any) (there bool, _ error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, json.Unmarshal(data, value)
}

// write makes a file appear whole.
func write(path string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "new")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
