package destination

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/internal/parallel"
)

// s3 keeps drafts as uploads that have not been completed.
type s3 struct{}

// uploads is the temporary of a draft in S3.
type uploads struct {
	temporary
	all []*objects.Upload
}

func (u *uploads) open(ctx context.Context, path string) {
	u.ctx, u.name = ctx, path
	u.remove = func() {
		// Nothing fails: it is only a way to work in parallel.
		_ = parallel.For(context.WithoutCancel(ctx), objects.InFlight, len(u.all), func(_, i int) error {
			u.all[i].Discard()
			return nil
		})
	}
	_ = u.start("", func(string) error { return nil }) // there is nothing to make yet
}

func (u *uploads) add(path string) (s3Member, error) {
	m := s3Member{uploads: u}
	err := u.change(func() (err error) {
		if m.out, err = objects.Create(u.ctx, path); err == nil {
			u.all = append(u.all, m.out)
		}
		return err
	})
	return m, err
}

type s3Member struct {
	*uploads
	out *objects.Upload
}

func (m s3Member) Write(p []byte) (n int, err error) {
	err = m.change(func() (err error) {
		n, err = m.out.Write(p)
		return err
	})
	return n, err
}

func (m s3Member) Close() error { return m.change(m.out.Close) }

type s3File struct{ s3Member }

func (s3) File(ctx context.Context, path string) (File, error) {
	u := &uploads{}
	u.open(ctx, path)
	m, err := u.add(path)
	if err != nil {
		u.Discard()
		return nil, err
	}
	return s3File{m}, nil
}

func (s3File) Device() *os.File { return nil }

func (f s3File) Commit() error { return f.change(func() error { return f.out.Commit(f.ctx) }) }

type s3Folder struct {
	uploads
	ending   string
	existing Existing
	names    []string // of the uploads
}

func (s3) Folder(ctx context.Context, path, ending string, existing Existing) (Folder, error) {
	f := &s3Folder{ending: ending, existing: existing}
	f.open(ctx, path)
	if _, _, err := f.survey(); err != nil { // now, so that a refusal does not cost a long query
		f.Discard()
		return nil, err
	}
	return f, nil
}

// survey lists, in order, what the folder has, and which of that Commit must remove or replace.
func (f *s3Folder) survey() (present, outdated []string, err error) {
	present, err = objects.Below(f.ctx, f.name)
	for _, name := range present {
		first, _, isFolder := strings.Cut(name, "/")
		if remove, err := f.existing.removes(f.name, f.ending, first, isFolder); err != nil {
			return nil, nil, err
		} else if remove {
			outdated = append(outdated, name)
		}
	}
	return present, outdated, err
}

func (f *s3Folder) Create(name string) (io.WriteCloser, error) {
	if !fs.ValidPath(name) {
		return nil, f.failed(fs.ErrInvalid)
	}
	m, err := f.add(objects.Join(f.name, name))
	if err == nil {
		f.names = append(f.names, name)
	}
	return m, err
}

// Commit removes old files only once all the new ones are there, since S3 cannot put anything back.
func (f *s3Folder) Commit() error {
	committing.Lock()
	defer committing.Unlock()
	return f.change(func() error {
		present, outdated, err := f.survey()
		if err != nil {
			return err
		}
		// Stopping now would leave a mixture, and it takes only a request for each file.
		ctx := context.WithoutCancel(f.ctx)
		err = parallel.For(ctx, objects.InFlight, len(f.all), func(_, i int) error { return f.all[i].Commit(ctx) })
		if err != nil {
			if f.removeAll(ctx, f.names, present) != nil || len(without(f.names, present)) < len(f.names) {
				return fault.New(fault.Resource, "%w; %s may now have both old and new files, so write it again with OVERWRITE", err, f.name)
			}
			return err
		}
		if err := f.removeAll(ctx, outdated, slices.Sorted(slices.Values(f.names))); err != nil {
			return fault.New(fault.Resource, "%w; %s has all its new files but old ones too, so write it again with OVERWRITE", err, f.name)
		}
		return nil
	})
}

func (f *s3Folder) removeAll(ctx context.Context, names, kept []string) error {
	names = without(names, kept)
	return parallel.For(ctx, objects.InFlight, len(names), func(_, i int) error { return objects.Remove(ctx, objects.Join(f.name, names[i])) })
}

func without(names, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return found
	})
}
