package gqe

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

func init() { sql.Register("gqe", Driver{}) }

// Driver is the database/sql driver "gqe". A data source name is either settings for an embedded engine, which all the
// connections of one sql.DB share, or a server's URL:
//
//	tpch=0.1&host-memory=2GiB&table=trips=trips.parquet
//	grpc://localhost:31337
//	grpc+tls://USER:PASSWORD@HOST:PORT?tls-ca=FILE
//	grpc+tls://HOST:PORT?token=TOKEN
//
// The settings are named after the command line's flags: device, threads, ranks, max-queries, gpu-memory, host-memory,
// spill-limit, spill-dir, cache, tpch, data and table. There are no transactions. SET and PREPARE hold for one connection,
// so use them on a sql.Conn.
type Driver struct{}

// DB offers the engine through database/sql. Closing it leaves the engine open.
func (e *Engine) DB() *sql.DB { return sql.OpenDB(connector{engine: e}) }

// Open makes a connection with an engine of its own. database/sql uses OpenConnector instead.
func (Driver) Open(name string) (driver.Conn, error) {
	e, err := openSource(name)
	if err != nil {
		return nil, err
	}
	return connection{connector{e, true}, &engine.Session{}}, nil
}

// OpenConnector opens the engine that name describes, until the sql.DB is closed.
func (Driver) OpenConnector(name string) (driver.Connector, error) {
	e, err := openSource(name)
	if err != nil {
		return nil, err
	}
	return connector{e, true}, nil
}

// badSource never repeats the name, which may hold a secret.
func badSource(format string, args ...any) error {
	return describe(fault.New(fault.Query, "bad data source name: "+format, args...), "")
}

func openSource(name string) (*Engine, error) {
	if scheme, _, ok := strings.Cut(name, "://"); ok && !strings.Contains(scheme, "=") {
		return connectSource(name)
	}
	settings, err := url.ParseQuery(strings.TrimPrefix(name, "?"))
	if err != nil {
		return nil, badSource("write it as KEY=VALUE&KEY=VALUE")
	}
	var o Options
	var scale float64
	sizes := map[string]*int64{"gpu-memory": &o.GPUMemory, "host-memory": &o.HostMemory, "spill-limit": &o.SpillLimit}
	counts := map[string]*int{"threads": &o.Threads, "ranks": &o.Ranks, "max-queries": &o.MaxQueries}
	for key := range settings {
		switch value := settings.Get(key); {
		case sizes[key] != nil:
			*sizes[key], err = memory.ParseBytes(value)
		case counts[key] != nil:
			*counts[key], err = strconv.Atoi(value)
		case key == "tpch":
			scale, err = strconv.ParseFloat(value, 64)
		case key == "device":
			o.Device = Device(value)
		case key == "spill-dir":
			o.SpillDir = value
		case key == "cache":
			if o.Cache = value == "on"; !o.Cache && value != "off" {
				err = errors.New("choose on or off")
			}
		case key == "table":
			if slices.ContainsFunc(settings[key], func(table string) bool { return strings.Index(table, "=") < 1 }) {
				err = errors.New("write table=NAME=PATH")
			}
		case key != "data":
			return nil, badSource("it has an unknown setting; see the documentation of gqe.Driver, and start a server's URL with grpc://")
		}
		if err != nil {
			return nil, badSource("%s: %w", key, err)
		}
	}
	e, err := Open(o)
	if err != nil {
		return nil, err
	}
	if err := e.registerSettings(scale, settings); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Engine) registerSettings(scale float64, settings url.Values) (err error) {
	if settings.Has("tpch") {
		err = e.RegisterTPCH(scale)
	}
	for _, dir := range settings["data"] {
		err = errors.Join(err, e.RegisterFolder(context.Background(), dir))
	}
	for _, table := range settings["table"] {
		name, path, _ := strings.Cut(table, "=")
		err = errors.Join(err, e.RegisterFiles(context.Background(), name, path))
	}
	return err
}

func connectSource(name string) (*Engine, error) {
	u, err := url.Parse(name)
	if err != nil {
		return nil, badSource("it is not a URL; escape any special characters in it")
	}
	settings := u.Query()
	o := ConnectOptions{Token: settings.Get("token"), CAFile: settings.Get("tls-ca"), User: u.User.Username()}
	o.Password, _ = u.User.Password()
	settings.Del("token")
	if settings.Del("tls-ca"); len(settings) > 0 {
		return nil, badSource("a server's URL takes only token and tls-ca; its operator sets the rest")
	}
	return Connect(u.Scheme+"://"+u.Host, o)
}

type connector struct {
	engine *Engine
	owned  bool
}

func (c connector) Connect(context.Context) (driver.Conn, error) {
	return connection{connector{engine: c.engine}, &engine.Session{}}, nil
}

func (connector) Driver() driver.Driver { return Driver{} }

func (c connector) Close() error {
	if c.owned {
		return c.engine.Close()
	}
	return nil
}
