package cli

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/bench"
	"github.com/gqe/gqe/internal/bench/joinsweep"
	"github.com/gqe/gqe/internal/bench/shuffling"
	"github.com/gqe/gqe/internal/remote"
	"github.com/gqe/gqe/plan/explain"
)

// These tests hold the program to the listings in api/, where each line is a promise.

var update = flag.Bool("update", false, "add what is newly offered to api/")

func listing(t *testing.T, name string) []string {
	return strings.FieldsFunc(fileText(t, "../../api/"+name), func(r rune) bool { return r == '\n' })
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(line string) bool { return slices.Contains(some, line) })
}

// holdTo compares what is offered with a listing. Updating only ever adds lines, so it cannot hide a removal.
func holdTo(t *testing.T, name string, offered []string) {
	t.Helper()
	listed := listing(t, name)
	if gone := without(listed, offered); len(gone) > 0 {
		t.Errorf("api/%s promises these, which are gone or changed:\n%s", name, strings.Join(gone, "\n"))
	}
	if fresh := without(offered, listed); *update {
		putFile(t, "../../api/"+name, strings.Join(slices.Compact(slices.Sorted(slices.Values(append(listed, fresh...)))), "\n")+"\n")
	} else if len(fresh) > 0 {
		t.Errorf("api/%s lacks these; `make api` adds them, if they are to be kept for good:\n%s", name, strings.Join(fresh, "\n"))
	}
}

func TestOfferedCommands(t *testing.T) {
	root := newRootCommand()
	root.InitDefaultCompletionCmd()
	holdTo(t, "commands.txt", commandLines(root))
}

func commandLines(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		name := cmd.CommandPath() + " --" + f.Name
		switch choices := choicesOf(f); {
		case f.Hidden:
			return
		case f.NoOptDefVal != "":
			lines = append(lines, name)
		case choices == nil:
			lines = append(lines, name+" VALUE")
		default:
			for _, choice := range choices {
				lines = append(lines, name+" "+choice)
			}
		}
		if f.Shorthand != "" {
			lines = append(lines, name+", or -"+f.Shorthand)
		}
	})
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			lines = append(lines, commandLines(sub)...)
		}
	}
	return lines
}

func TestOfferedJSON(t *testing.T) {
	var lines []string
	for name, document := range map[string]any{
		"--stats": gqe.Stats{}, "explain": explain.Document{}, "bench tpch|sql": bench.Report{}, "bench shuffle": shuffling.Report{},
		"bench join": joinsweep.Report{}, remote.ExplainAction: remote.ExplainRequest{},
	} {
		lines = append(lines, fieldLines(name+": ", reflect.TypeOf(document), nil)...)
	}
	holdTo(t, "json.txt", lines)
}

// fieldLines gives the path and kind of each value within a type, as encoding/json writes it. A map's keys are spelt "*".
func fieldLines(path string, of reflect.Type, within []reflect.Type) (lines []string) {
	switch of.Kind() {
	case reflect.Pointer:
		return fieldLines(path, of.Elem(), within)
	case reflect.Slice, reflect.Array:
		return fieldLines(path+"[]", of.Elem(), within)
	case reflect.Map:
		return fieldLines(path+".*", of.Elem(), within)
	case reflect.Bool, reflect.String, reflect.Interface:
		return []string{fmt.Sprint(path, " ", of.Kind())}
	case reflect.Struct:
	default:
		return []string{path + " number"}
	}
	if slices.Contains(within, of) {
		return []string{path + " like its parent"}
	}
	for f := range of.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous:
			lines = append(lines, fieldLines(path, f.Type, append(within, of))...)
		case name == "-" || !f.IsExported():
		case name == "":
			name = f.Name
			fallthrough
		default:
			lines = append(lines, fieldLines(path+"."+name, f.Type, append(within, of))...)
		}
	}
	return lines
}
