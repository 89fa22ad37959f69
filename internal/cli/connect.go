package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/remote"
)

// secretFlags name files, since a command's arguments are there for every user of the machine to see.
type secretFlags struct{ tokenFile, passwordFile, user string }

func (f *secretFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.tokenFile, "token-file", "", "read the server's token from `FILE` (default $GQE_TOKEN)")
	cmd.Flags().StringVar(&f.passwordFile, "password-file", "", "read the server's password from `FILE` (default $GQE_PASSWORD)")
	cmd.Flags().StringVar(&f.user, "user", remote.DefaultUser, "the `NAME` that goes with the password")
}

func (f *secretFlags) read() (token, password string, err error) {
	if token, err = readSecret(f.tokenFile, "GQE_TOKEN"); err != nil {
		return "", "", err
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", "", errors.New("a token must be one word of printable ASCII; make one with: openssl rand -hex 32")
	}
	password, err = readSecret(f.passwordFile, "GQE_PASSWORD")
	return token, password, err
}

func readSecret(file, variable string) (string, error) {
	if file == "" {
		return os.Getenv(variable), nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("cannot read the secret: %w", errors.Unwrap(err)) // without the path, which may be the secret by mistake
	}
	secret := strings.TrimRight(string(text), "\r\n")
	if secret == "" {
		return "", fmt.Errorf("%s is empty; put the secret in it", file)
	}
	return secret, nil
}

// connectFlags make a command the client of a server.
type connectFlags struct {
	address, caFile string
	secrets         secretFlags
}

func (f *connectFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.address, "connect", "", "send the query to the server at `HOST:PORT`, or grpc+tls://HOST:PORT")
	cmd.Flags().StringVar(&f.caFile, "tls-ca", "", "with --connect, use TLS and trust the certificates in `FILE`")
	f.secrets.add(cmd)
}

var (
	serverOnlyFlags = strings.Fields("device gpu-memory host-memory spill-limit spill-dir cache threads ranks rendezvous table data tpch")
	clientOnlyFlags = strings.Fields("tls-ca token-file password-file user")
)

// openEngine connects to a server, or else opens an engine with the tables that the flags name.
func (f *queryFlags) openEngine(ctx context.Context, cmd *cobra.Command, p *progress) (*gqe.Engine, error) {
	connecting := cmd.Flags().Changed("connect")
	misplaced, why := clientOnlyFlags, "needs --connect"
	if connecting {
		misplaced, why = serverOnlyFlags, "is the server's to set; give it to gqe serve, or leave out --connect"
	}
	for _, name := range misplaced {
		if cmd.Flags().Changed(name) {
			return nil, usageErrorf("--%s %s", name, why)
		}
	}
	if connecting {
		token, password, err := f.connect.secrets.read()
		if err != nil {
			return nil, err
		}
		return gqe.Connect(f.connect.address, gqe.ConnectOptions{Token: token, User: f.connect.secrets.user, Password: password, CAFile: f.connect.caFile})
	}
	e, err := gqe.Open(f.engine.options(p))
	if err != nil {
		return nil, err
	}
	if err := f.tables.register(ctx, e); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}
