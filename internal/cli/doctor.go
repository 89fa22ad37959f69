package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/discover"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

func newDoctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show which GPUs, driver and NVRTC were found, and how to mend what is missing",
		Long: "Show which GPUs, driver and NVRTC were found, run a trial kernel on each card, and say how to mend what is missing.\n" +
			"The exit code is 1 if there is a GPU that gqe cannot use, and 0 if it works or there is none.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report := discover.Survey(cmd.Context())
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			return diagnose(cmd.OutOrStdout(), report)
		},
	}
}

// findings is the doctor's output: a label, and its lines in a second column.
type findings struct{ strings.Builder }

func (f *findings) add(label, format string, args ...any) {
	fmt.Fprintf(&f.Builder, "%-8s%s\n", label, fmt.Sprintf(format, args...))
}

// problem gives each clause of an error its own line, so that the next step stands out.
func (f *findings) problem(label string, err error) {
	for clause := range strings.SplitSeq(err.Error(), "; ") {
		f.add(label, "%s", clause)
		label = ""
	}
}

func (f *findings) card(ordinal int, card discover.Card, compilerErr error) {
	f.add(fmt.Sprint("GPU ", ordinal), "%s, compute capability %d.%d, %d multiprocessors",
		card.Name, card.Major, card.Minor, card.Multiprocessors)
	f.add("", "%s", card.UUID)
	f.add("", "memory: %s free of %s", memory.FormatBytes(card.FreeMemory), memory.FormatBytes(card.TotalMemory))
	for _, reading := range card.Readings {
		f.add("", "%s: %s", reading.Name, reading.Value)
	}
	switch {
	case card.Err == nil:
		f.add("", "trial kernel: ran correctly")
	case compilerErr != nil && card.Err.Error() == compilerErr.Error():
		f.add("", "trial kernel: needs NVRTC")
	default:
		f.problem("", fmt.Errorf("trial kernel: %w", card.Err))
	}
}

// diagnose prints a report, and fails if the machine has a GPU that queries cannot use.
func diagnose(w io.Writer, r discover.Report) error {
	var f findings
	if r.DriverErr != nil {
		f.problem("Driver", r.DriverErr)
	} else {
		f.add("Driver", "supports CUDA %s, at %s", r.Driver.Version, r.Driver.Path)
	}
	if r.NVMLErr != nil {
		f.problem("NVML", fmt.Errorf("optional: %w", r.NVMLErr))
	} else {
		f.add("NVML", "driver release %s", r.DriverRelease)
	}
	if r.CompilerErr != nil {
		f.problem("NVRTC", r.CompilerErr)
	} else {
		f.add("NVRTC", "%s, at %s", r.Compiler.Version, r.Compiler.Path)
	}
	if r.CacheErr != nil {
		f.problem("Cache", fmt.Errorf("optional: %w", r.CacheErr))
	} else {
		f.add("Cache", "%s", r.CacheDir)
	}
	for ordinal, card := range r.Cards {
		f.card(ordinal, card, r.CompilerErr)
	}

	var verdict error
	switch {
	case errors.Is(r.DriverErr, cuda.ErrNoGPU):
		f.WriteString("\nThere is no GPU, so queries run on the CPU.\n")
	case len(r.Cards) > 0 && r.Cards[0].Err == nil:
		f.WriteString("\nQueries run on GPU 0.\n")
	default:
		verdict = fault.New(fault.Resource, "the GPU cannot be used until the above is mended; meanwhile queries run on the CPU")
	}
	_, err := io.WriteString(w, f.String())
	return errors.Join(err, verdict)
}
