// Package objects reads, lists and writes what s3:// URLs name, and reads what http:// and https:// URLs name. It is one of
// the engine's insides.
//
// Every request is tried again, with back-off, after a failure that may pass. No error holds a key, a password or a URL's
// query. S3's settings come from the environment and the AWS profile.
//
// Reads go straight into the caller's buffer. An Upload copies what it is given and belongs to one goroutine; everything
// else may be used concurrently.
package objects
