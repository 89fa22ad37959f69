package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/gqe/gqe/cluster/gossip"
	"github.com/gqe/gqe/cluster/launch"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/server"
	"github.com/gqe/gqe/shuffle/transport"
)

// workerFlags make a server one rank of a standing cluster.
type workerFlags struct {
	serveFlags
	join                                  []string
	gossip, advertise, secretFile, caFile string
	joinTimeout                           time.Duration
}

func newWorkerCommand() *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Be one rank of a cluster, and serve Arrow Flight SQL",
		Long: `Be one rank of a standing cluster. Any worker takes queries, as gqe serve does, and runs them on all.
On SIGTERM it finishes the work that it has begun, and leaves.`,
		Example: `  gqe worker --tpch 1
  gqe worker --listen 127.0.0.1:31338 --join 127.0.0.1:31337`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.with(cmd, f.work) },
	}
	f.engine.addOwn(cmd)
	f.add(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.join, "join", nil, "join the cluster of the worker that listens at `HOST:PORT` (repeatable)")
	flags.DurationVar(&f.joinTimeout, "join-timeout", 20*time.Second, "how long to keep trying --join at the start")
	flags.StringVar(&f.gossip, "gossip", "", "gossip at `HOST:PORT`, over TCP and UDP (default a free port on the host of --listen)")
	flags.StringVar(&f.advertise, "advertise", "", "the `HOST:PORT` that other workers reach --listen at (default this machine's address)")
	flags.StringVar(&f.secretFile, "secret-file", "", "read the cluster's secret from `FILE` (default $GQE_CLUSTER_SECRET); needed off loopback")
	flags.StringVar(&f.caFile, "tls-ca", "", "trust other workers' certificates by the PEM `FILE` (default --tls-cert)")
	return cmd
}

func (f *workerFlags) work(ctx context.Context, e *engine.Engine, o server.Options) error {
	secret, err := f.clusterSecret(o)
	if err != nil {
		return err
	}
	secure, err := f.peerTLS()
	if err != nil {
		return err
	}
	var member *engine.Member
	o.Exchange = func(stream grpc.ServerStream) error { return member.Exchange(stream) }
	o.GRPC = transport.ServerOptions()
	o.Peers = &server.Peers{
		Drain: func(ctx context.Context) error { return member.Drain(ctx) }, HangUp: func() { member.HangUp() },
	}
	s, err := listen(e, o)
	if err != nil {
		return err
	}
	g, err := f.addresses(s.Address())
	if err == nil {
		g.Secret, g.Changed = secret, func(address string, joined bool) { o.Log.Info("membership", "worker", address, "joined", joined) }
		member, err = e.Enlist(g, secure)
	}
	// The first try comes before any query, so that a worker which answers has its cluster.
	seeds := slices.DeleteFunc(slices.Clone(f.join), func(seed string) bool { return seed == g.Address })
	if err == nil {
		err = member.Join(ctx, seeds...)
	}
	if err != nil && fault.KindOf(err) != fault.Transient {
		return errors.Join(err, s.Close())
	}
	ctx, stop := context.WithCancel(ctx)
	var joining sync.WaitGroup
	var alone error
	joining.Go(func() {
		if alone = f.keepJoining(ctx, member, seeds, err); alone != nil {
			stop()
			return
		}
		o.Log.Info("joined", "address", g.Address, "gossip", member.Gossip(), "workers", len(member.Members()))
		member.Rejoin(ctx, seeds...)
	})
	served := s.Serve(ctx)
	stop()
	joining.Wait()
	return errors.Join(alone, served)
}

// keepJoining tries again after err, since the workers of a cluster may start in any order.
func (f *workerFlags) keepJoining(ctx context.Context, member *engine.Member, seeds []string, err error) error {
	if len(seeds) < len(f.join) && fault.KindOf(err) == fault.Transient {
		return nil // it is one of those that the others join, so it may be the first
	}
	for started := time.Now(); fault.KindOf(err) == fault.Transient && time.Since(started) < f.joinTimeout; {
		time.Sleep(100 * time.Millisecond)
		err = member.Join(ctx, seeds...)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// clusterSecret is needed wherever the streams between workers would otherwise be a way round the clients' own.
func (f *workerFlags) clusterSecret(o server.Options) (string, error) {
	for _, address := range slices.Concat(f.join, []string{cmp.Or(f.advertise, ":0"), cmp.Or(f.gossip, ":0")}) {
		_, port, err := net.SplitHostPort(address)
		if _, notNumber := strconv.ParseUint(port, 10, 16); err != nil || notNumber != nil {
			return "", usageErrorf("%q is not an address; write HOST:PORT", address)
		}
	}
	secret, err := readSecret(f.secretFile, "GQE_CLUSTER_SECRET")
	if err != nil || secret != "" {
		return secret, err
	}
	const how = "give every worker the same secret, with --secret-file or GQE_CLUSTER_SECRET"
	for _, address := range []string{o.Listen, cmp.Or(f.gossip, o.Listen)} {
		if at, err := net.ResolveTCPAddr("tcp", address); err == nil && !at.IP.IsLoopback() {
			return "", usageErrorf("other machines can reach %s; %s", address, how)
		}
	}
	if o.Token != "" || o.Password != "" {
		return "", usageErrorf("a worker that checks its clients must check other workers too; %s", how)
	}
	return "", nil
}

func (f *workerFlags) peerTLS() (*tls.Config, error) {
	if f.server.CertFile == "" {
		if f.caFile != "" {
			return nil, usageErrorf("--tls-ca needs --tls-cert and --tls-key, since either all workers use TLS or none does")
		}
		return nil, nil
	}
	file, roots := cmp.Or(f.caFile, f.server.CertFile), x509.NewCertPool()
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the certificates to trust: %w", err)
	}
	if !roots.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no certificate; give a PEM file", file)
	}
	return &tls.Config{RootCAs: roots}, nil
}

// addresses works out where the others find a worker that listens at an address.
func (f *workerFlags) addresses(listening string) (g gossip.Options, err error) {
	host, port, err := net.SplitHostPort(listening)
	if err != nil {
		return g, err
	}
	g.Listen, g.Advertise = cmp.Or(f.gossip, net.JoinHostPort(host, "0")), host
	if net.ParseIP(host).IsUnspecified() {
		g.Advertise, err = launch.OwnHost()
	} else if named, _, _ := net.SplitHostPort(f.server.Listen); f.server.CertFile != "" {
		host = named // which the certificate is more likely to have
	}
	if net.ParseIP(host).IsUnspecified() {
		host = g.Advertise
	}
	g.Address = cmp.Or(f.advertise, net.JoinHostPort(host, port))
	return g, err
}
