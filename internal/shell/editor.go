package shell

import (
	"fmt"
	"os"
	"strings"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"

	"github.com/gqe/gqe/internal/screen"
)

const (
	prompt, nextPrompt = "gqe> ", "...> "
	listedLines        = 8 // of candidates
)

// editor reads entries from the process's terminal.
type editor struct {
	*readline.Shell
	tables func() []table
	width  func() int
	row    int // of the cursor in the entry, when that was last drawn
}

func newEditor(h *history, tables func() []table, width func() int) *editor {
	e := &editor{readline.NewShell(inputrc.WithApp("gqe")), tables, width, 0}
	e.Prompt.Primary(func() string { return prompt })
	e.SyntaxHighlighter = func(entry []rune) string {
		e.makeRoom()
		return string(entry)
	}
	e.History.Add("history", h)
	e.AcceptMultiline = func(entry []rune) bool { return finished(string(entry)) }
	e.PasteTransformer = editable
	for name, value := range map[string]any{
		"enable-bracketed-paste": true, "convert-meta": false, "input-meta": true, "output-meta": true, // the last three for UTF-8
		"multiline-column":      false, // whose marks land on the text if a line wraps
		"cursor-position-probe": false, // which loses the keys that arrive with the terminal's answer
	} {
		e.Config.Vars[name] = value
	}
	for keys, action := range map[string]string{
		`\M-[A`: "up-line-or-history", `\M-OA`: "up-line-or-history", `\M-[B`: "down-line-or-history", `\M-OB`: "down-line-or-history",
	} {
		_ = e.Config.Bind("emacs", inputrc.Unescape(keys), action, false) // it cannot fail
	}
	e.Keymap.Register(map[string]func(){"abort": e.abortWith(e.Keymap.Commands()["abort"])})
	// The library counts cells as it inserts and bytes as it completes, where both should be characters.
	insert := e.Keymap.Commands()["self-insert"]
	e.Keymap.Register(map[string]func(){"complete": e.complete, "menu-complete": e.complete, "self-insert": func() {
		following := e.Line().Len() - e.Cursor().Pos()
		insert()
		e.Cursor().Set(e.Line().Len() - following)
	}})
	return e
}

// makeRoom scrolls until the entry and one more row fit, before they are drawn. The library does so only if it may ask the
// terminal where the cursor is.
func (e *editor) makeRoom() {
	rowOf := func(text []rune) (row int) {
		for line := range strings.SplitSeq(strings.ReplaceAll(string(text), "\t", "     "), "\n") {
			row += 1 + (len(prompt)+screen.Width(line))/e.width()
		}
		return row - 1
	}
	line := *e.Line()
	below := max(1, rowOf(line)-e.row+1)
	e.row = rowOf(line[:min(len(line), e.Cursor().Pos())])
	_, _ = fmt.Fprintf(os.Stdout, "%s\x1b[%dA", strings.Repeat("\x1bD", below), below)
}

// read waits for one entry.
func (e *editor) read() (string, error) {
	e.row = 0
	return e.Readline()
}

// abortWith makes Ctrl-C clear the entry even if more keys wait behind it, which the library's command would look at.
func (e *editor) abortWith(abort func()) func() {
	return func() {
		if e.Keymap.Local() != "" || string(e.Keys.Caller()) != "\x03" {
			abort()
			return
		}
		e.Display.AcceptLine()
		e.History.Accept(false, false, readline.ErrInterrupt)
	}
}

// editable makes pasted or saved text safe for the editor, which shows it as it is.
func editable(text string) string {
	return screen.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}

// complete extends the word at the cursor as far as its candidates agree, and lists them if there are several.
func (e *editor) complete() {
	line, at := *e.Line(), e.Cursor().Pos()
	word, candidates := complete(string(line[:at]), string(line[at:]), e.tables)
	if len(candidates) == 0 {
		return
	}
	if shared, typed := sharedStart(candidates), len([]rune(word)); len(shared) >= typed {
		e.Line().Set([]rune(string(line[:at-typed]) + string(shared) + string(line[at:]))...)
		e.Cursor().Set(at - typed + len(shared))
	}
	if len(candidates) > 1 {
		e.Hint.SetTemporary(inColumns(candidates, e.width()))
	}
}

func inColumns(names []string, width int) string {
	widest := 0
	for _, name := range names {
		widest = max(widest, min(screen.Width(name), width/2))
	}
	columns := max(1, (width-1)/(widest+2))
	var b strings.Builder
	for i, name := range names {
		if i > 0 && i%columns == 0 {
			b.WriteString("\r\n")
		}
		if i == columns*listedLines {
			fmt.Fprintf(&b, "and %d more", len(names)-i)
			break
		}
		name = screen.Cut(name, widest)
		b.WriteString(name + strings.Repeat(" ", max(0, widest+2-screen.Width(name))))
	}
	return b.String()
}
