package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	files "github.com/gqe/gqe/internal/destination"
)

// destination is where output goes: standard output, or a file that appears only once it is committed.
type destination struct {
	w    io.Writer
	file files.File // nil for standard output
}

// openDestination opens path for writing, or standard output if path is empty or "-". Call discard when done.
func openDestination(cmd *cobra.Command, path string) (*destination, error) {
	if path == "" || path == "-" {
		return &destination{w: cmd.OutOrStdout()}, nil
	}
	file, err := files.Create(cmd.Context(), path)
	if err != nil {
		return nil, err
	}
	return &destination{file, file}, nil
}

// hidden reports whether nobody sees what is written until commit.
func (d *destination) hidden() bool { return d.file != nil && d.file.Device() == nil }

// terminal is nil unless d is one.
func (d *destination) terminal() *os.File {
	device, _ := d.w.(*os.File)
	if d.file != nil {
		device = d.file.Device()
	}
	if device == nil || !isTerminal(device) {
		return nil
	}
	return device
}

func (d *destination) Write(p []byte) (int, error) {
	n, err := d.w.Write(p)
	if err != nil && d.file == nil {
		err = fmt.Errorf("cannot write the output: %w", cmp.Or(errors.Unwrap(err), err))
	}
	return n, err
}

func (d *destination) commit() error {
	if d.file == nil {
		return nil
	}
	return d.file.Commit()
}

// discard cleans up whatever was not committed.
func (d *destination) discard() {
	if d.file != nil {
		d.file.Discard()
	}
}
