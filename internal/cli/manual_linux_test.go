package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/objects/s3test"
)

var (
	// commandLine finds gqe in a line of shell: what leads up to it, and its arguments.
	commandLine = regexp.MustCompile(`(?m)^((?:curl .*\| |mpirun .*? |srun .*? |compute-sanitizer .*? )?)(?:go run \./cmd/)?gqe ((?:"[^"]*"|[^"#&>\n])*)`)
	shellWord   = regexp.MustCompile(`"[^"]*"|\S+`)
	// onlyParsed are the examples that need another program, a second card or somebody else's server.
	onlyParsed = regexp.MustCompile(`^(mpirun|srun|compute-sanitizer) |gqe .*(://|--plans |-C ipc|--data small)`)
	slow       = regexp.MustCompile(`gqe (bench|gen|worker) |--ranks |:31338`)
	// scaledDown has values that take the place of the manual's.
	scaledDown = map[string]string{"--tpch": "0.01", "--sf": "0.01", "-n": "65536", "--device": "cpu"}
	address    = regexp.MustCompile(`127\.0\.0\.1:\d+`)
)

// TestTheManualsExamplesRun runs each page's commands and SQL in a folder that has the files which they name.
func TestTheManualsExamplesRun(t *testing.T) {
	s3test.Point(t, "") // no example that names a URL is run, but none must find keys either
	parts, ran := strings.Split(fileText(t, "testdata/manual.sql"), "-- page: "), 0
	pages := manual(t)
	t.Chdir(t.TempDir())
	for _, folder := range []string{"trips", "warehouse", "exports/sales", "visits"} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	expectOutput(t, "", "", "sql", parts[0])
	expectOutput(t, "", "", "explain", "--data", "warehouse", "--as", "substrait", "-o", "plan.pb", "from trips")
	putFile(t, "report.sql", "select 42 as answer")
	for _, p := range pages {
		t.Run(p.name(), func(t *testing.T) {
			servers := map[string]string{}
			for _, m := range commandLine.FindAllStringSubmatch(strings.Join(p.blocks("sh"), ""), -1) {
				if args := parseExample(t, m[2]); !onlyParsed.MatchString(m[0]) && (os.Getenv("GQE_FULL") == "1" || !slow.MatchString(m[0])) {
					runExample(t, args, m[1] != "", servers)
					ran++
				}
			}
			if script := strings.Join(p.blocks("sql"), ";\n"); script != "" {
				if at := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, p.name()) }); at > 0 {
					script = "--" + parts[at] + script
				}
				args := []string{"sql", script, "--data", "warehouse"}
				if strings.Contains(script, "lineitem") {
					args = append(args, "--tpch", "0.01")
				}
				runExample(t, args, false, nil)
				ran++
			}
		})
	}
	if ran < 25 {
		t.Errorf("only %d examples were run", ran)
	}
}

// parseExample fails t unless a command would accept the arguments as they are written.
func parseExample(t *testing.T, line string) []string {
	args := shellWord.FindAllString(line, -1)
	for i := range args {
		args[i] = strings.Trim(args[i], `"`)
	}
	root := newRootCommand()
	root.InitDefaultCompletionCmd()
	cmd, rest, err := root.Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err == nil {
		err = cmd.ValidateArgs(cmd.Flags().Args())
	}
	if err != nil {
		t.Fatalf("gqe %s: %v", line, err)
	}
	return args
}

// runExample puts each server on a free port. servers has their addresses, by the manual's ports.
func runExample(t *testing.T, args []string, piped bool, servers map[string]string) {
	port := "31337"
	for i := 1; i < len(args); i++ {
		switch _, named, _ := strings.Cut(args[i], ":"); args[i-1] {
		case "--listen":
			port = named
		case "--connect", "--join":
			if args[i] = servers[named]; args[i] == "" {
				t.Fatalf("%q: the page has started no server at port %s", args, named)
			}
		default:
			if small, ok := scaledDown[args[i-1]]; ok {
				args[i] = small
			}
		}
	}
	if args[0] == "serve" || args[0] == "worker" {
		servers[port] = serveExample(t, append(args, "--listen", "127.0.0.1:0"))
		return
	}
	if args[0] == "bench" && args[1] == "tpch" && !slices.Contains(args, "--data") {
		args = append(args, "--sf", "0.01")
	}
	if piped { // the table "-" is the process's own standard input
		self, _ := os.Executable()
		cmd := exec.CommandContext(t.Context(), self, args...)
		cmd.Env, cmd.Stdin = append(os.Environ(), "GQE_TEST_AS_COMMAND=1"), strings.NewReader(`{"user": {"id": 7}}`)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%q: %v\n%s", args, err, out)
		}
	} else if got := invoke(t, "", args...); got.code != exitDone {
		t.Errorf("%q: exit code %d\n%s", args, got.code, got.stderr)
	}
}

func serveExample(t *testing.T, args []string) string {
	ctx, stop := context.WithCancel(t.Context())
	log, stderr := io.Pipe()
	code := make(chan int, 1)
	go func() {
		code <- run(ctx, args, strings.NewReader(""), io.Discard, stderr)
		_ = stderr.Close()
	}()
	t.Cleanup(func() {
		if stop(); <-code != exitDone {
			t.Errorf("%q did not end well", args)
		}
	})
	first, _ := bufio.NewReader(log).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	if !address.MatchString(first) {
		t.Fatalf("%q: %s", args, first)
	}
	return address.FindString(first)
}
