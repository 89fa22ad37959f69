// Package catalog turns sources of rows into tables that queries can plan over and scan, and keeps them by name.
// It is one of the engine's insides.
//
// A Source is plain columns cut into parts. A resident Table loads each column of its Source once, into one narrow
// contiguous column on the GPU or the host, and owns it until Close or until memory runs short; a scan uploads or decodes,
// batch by batch, the columns that lie elsewhere. A streaming Table decodes the parts that a scan needs and keeps nothing.
// Either way, the consumer of a scan owns the batches that it is handed.
// Tables and Catalogs are safe to use concurrently.
package catalog
