package cli

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/server"
)

type serveFlags struct {
	engine     engineFlags
	tables     tableFlags
	secrets    secretFlags
	server     server.Options
	folders    []string
	writable   []string
	maxQueries int
	logLevel   string
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve Arrow Flight SQL",
		Long: `Serve Arrow Flight SQL until SIGTERM or Ctrl-C, logging JSON lines to standard error.
Clients read the tables that are named here or that they ingest, and files only within --allow-dir.
COPY writes only within --allow-write-dir.`,
		Example: `  gqe serve --tpch 1
  gqe serve --data warehouse --listen :31337 --token-file token --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.with(cmd, serve) },
	}
	f.engine.add(cmd)
	f.add(cmd)
	return cmd
}

func (f *serveFlags) add(cmd *cobra.Command) {
	f.logLevel = "info"
	f.tables.add(cmd)
	f.secrets.add(cmd)
	flags, o := cmd.Flags(), &f.server
	flags.StringVar(&o.Listen, "listen", server.DefaultAddress, "serve at `HOST:PORT`; any but loopback needs a secret and TLS")
	flags.StringVar(&o.Metrics, "metrics", "", "serve /metrics and /healthz over HTTP at `HOST:PORT`")
	flags.StringVar(&o.CertFile, "tls-cert", "", "use TLS, with the certificate in this PEM `FILE`")
	flags.StringVar(&o.KeyFile, "tls-key", "", "the certificate's key, in a PEM `FILE`")
	flags.BoolVar(&o.Insecure, "insecure", false, "listen on any address, even without a secret or TLS")
	flags.DurationVar(&o.StopTimeout, "stop-timeout", 25*time.Second, "how long running queries have to finish after SIGTERM")
	flags.StringArrayVar(&f.folders, "allow-dir", nil, "let queries read the files in `DIR`, a folder or a URL (repeatable)")
	flags.StringArrayVar(&f.writable, "allow-write-dir", nil, "let COPY write and replace files in `DIR`, a folder or an s3:// URL (repeatable)")
	flags.IntVar(&f.maxQueries, "max-queries", 0, "run at most `N` queries at once (default 8, or fewer under a small budget)")
	flags.Var(choiceFlag(&f.logLevel, "debug", "info", "warn", "error"), "log-level", "the least that is logged; info has a line for each call")
}

// with opens the engine and its tables for work.
func (f *serveFlags) with(cmd *cobra.Command, work func(context.Context, *engine.Engine, server.Options) error) (err error) {
	if f.maxQueries < 0 || f.server.StopTimeout < 0 {
		return usageErrorf("--max-queries and --stop-timeout cannot be negative")
	}
	o := f.server
	o.User = f.secrets.user
	if o.Token, o.Password, err = f.secrets.read(); err != nil {
		return err
	}
	var level slog.Level
	if err := level.UnmarshalText([]byte(f.logLevel)); err != nil {
		return err
	}
	o.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))

	options := f.engine.engineOptions(nil)
	options.Progress, options.Notice = nil, func(message string) { o.Log.Warn(message) }
	options.ConfineFiles, options.Folders, options.WriteFolders, options.MaxQueries = true, f.folders, f.writable, f.maxQueries
	options.Bind = options.Bind || cmd.Name() == "worker"
	e, err := engine.Open(options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	if err := f.tables.register(cmd.Context(), e); err != nil {
		return err
	}
	extraGrace.Store(int64(o.StopTimeout + 10*time.Second))
	return work(cmd.Context(), e, o)
}

func serve(ctx context.Context, e *engine.Engine, o server.Options) error {
	s, err := listen(e, o)
	if err != nil {
		return err
	}
	return s.Serve(ctx)
}

func listen(e *engine.Engine, o server.Options) (*server.Server, error) {
	s, err := server.Listen(e, o)
	if errors.Is(err, server.ErrUnsafe) {
		err = usageError{err}
	}
	return s, err
}
