// Package s3test starts a real S3 server on loopback, behind a proxy that can be told to fail. It is one of the engine's
// insides, and only tests import it. Start sets variables of the process, so its test cannot be a parallel one.
package s3test
