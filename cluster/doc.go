// Package cluster runs one query on several ranks: it sends each the stages and a description of the tables, gathers the
// statistics that planning needs, and runs the query again when a rank is lost. It is one of the engine's insides.
//
// A Node is one rank. Any Node may coordinate a query, and is rank 0 of it. What the ranks do with the stages is up to their
// Host; how they find and reach each other is up to their Network. Subpackage gossip keeps the membership of a standing
// cluster, and subpackage launch starts or meets the ranks of a fixed job.
//
// A Node owns the tables that it opens for other coordinators, until Close. It is safe to use concurrently.
package cluster
