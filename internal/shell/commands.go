package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/output"
	"github.com/gqe/gqe/internal/screen"
)

const (
	deepestRead = 16      // a file that reads itself must end
	mostRows    = 100_000 // that .maxrows may have a table hold back
)

// errArgument makes a command answer with its usage.
var errArgument = errors.New("a wrong argument")

// command is a dot command. If its argument has a "|", it is one of those words.
type command struct {
	name, argument, help string
	run                  func(s *Shell, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{".help", "", "Show this", (*Shell).help},
		{".tables", "", "List the tables and views", func(s *Shell, ctx context.Context, _ string) error { return s.Print(ctx, "show tables", nil) }},
		{".schema", "[TABLE]", "List the columns of a table, or of all", (*Shell).schema},
		{".timer", "on|off", "Show each statement's time", func(s *Shell, _ context.Context, state string) error {
			s.timed = state == "on"
			return nil
		}},
		{".mode", "table|line|csv|json", "Choose how results are written", func(s *Shell, _ context.Context, format string) error {
			s.options.Format = output.Format(format)
			return nil
		}},
		{".maxrows", "N", fmt.Sprintf("Show up to N rows of a table (at most %d); 0 is all", mostRows), (*Shell).maxRows},
		{".read", "FILE", "Run a script", (*Shell).read},
		{".quit", "", "Leave, as .exit and Ctrl-D do", func(*Shell, context.Context, string) error { return errQuit }},
	}
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func (c command) choices() []string {
	if !strings.Contains(c.argument, "|") {
		return nil
	}
	return strings.Split(c.argument, "|")
}

func (c command) usage() string { return strings.TrimSpace(c.name + " " + c.argument) }

func (s *Shell) command(ctx context.Context, line string) error {
	line = strings.TrimRight(line, "; \t") // a semicolon comes by habit
	name := strings.Fields(line)[0]
	argument := strings.TrimSpace(line[len(name):])
	if n := len(argument); n > 1 && argument[0] == argument[n-1] && strings.ContainsAny(argument[:1], `'"`) {
		argument = argument[1 : n-1]
	}
	if name == ".exit" {
		name = ".quit"
	}
	i := slices.Index(commandNames(), name)
	if i < 0 {
		return fmt.Errorf("no command %q%s", name, cmp.Or(fault.DidYouMean(name, commandNames()), "; .help lists them"))
	}
	c, err := commands()[i], errArgument
	if choices := c.choices(); (choices == nil || slices.Contains(choices, argument)) && (c.argument != "" || argument == "") {
		err = c.run(s, ctx, argument)
	}
	if errors.Is(err, errArgument) {
		return fmt.Errorf("write %q; .help says more", c.usage())
	}
	return err
}

func (s *Shell) help(context.Context, string) error {
	var b strings.Builder
	for _, c := range commands() {
		fmt.Fprintf(&b, "%-26s%s\n", c.usage(), c.help)
	}
	b.WriteString("\nA statement runs when it has its semicolon. Tab completes names, Up and Ctrl-R\n" +
		"find earlier entries, and Ctrl-C stops a query or clears the entry.\n")
	_, err := io.WriteString(s.out, b.String())
	return err
}

func (s *Shell) schema(ctx context.Context, name string) error {
	tables, err := listTables(ctx, s.engine)
	if err != nil {
		return err
	}
	var names, blocks []string
	for _, t := range tables {
		if names = append(names, t.name); name != "" && !strings.EqualFold(name, t.name) {
			continue
		}
		block, widest := screen.Line(t.name)+"\n", 0
		for _, column := range t.columns {
			widest = max(widest, screen.Width(screen.Line(column)))
		}
		for i, column := range t.columns {
			column = screen.Line(column)
			block += "  " + column + strings.Repeat(" ", widest-screen.Width(column)+2) + screen.Line(t.types[i]) + "\n"
		}
		blocks = append(blocks, block)
	}
	if name != "" && blocks == nil {
		return fmt.Errorf("no table %q%s", name, cmp.Or(fault.DidYouMean(name, names), "; .tables lists them"))
	}
	_, err = io.WriteString(s.out, strings.Join(blocks, "\n"))
	return err
}

func (s *Shell) maxRows(_ context.Context, count string) error {
	n, err := strconv.Atoi(count)
	if err != nil || n < 0 || n > mostRows {
		return errArgument
	}
	s.options.MaxRows = n
	return nil
}

func (s *Shell) read(ctx context.Context, path string) error {
	if path == "" {
		return errArgument
	}
	if s.depth == deepestRead {
		return fmt.Errorf("files read each other more than %d deep; see that %s does not read itself", deepestRead, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read the SQL: %w", err)
	}
	script, err := ReadScript(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	s.depth++
	defer func() { s.depth-- }()
	if err = s.run(ctx, script); err == nil || errors.As(err, new(fileError)) {
		return err
	}
	return fileError{fmt.Errorf("%s: %w", path, err)}
}

// fileError names the innermost file that was being read.
type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }
