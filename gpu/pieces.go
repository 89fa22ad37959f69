package gpu

import "github.com/gqe/gqe/pipeline"

const (
	// snappyPiece and pieceSize are SNAPPY_PIECE and the size of a Piece, in the device's code.
	snappyPiece, pieceSize = 1 << 16, 16
	// leastCutPage is just above gqe's own pages, whose pieces depend on each other. DuckDB's have a whole row group, and one warp
	// would still be at work on such a page long after the rest of the card had finished.
	leastCutPage = 576 << 10
)

// placePieces gives each large Snappy page room for the pieces that it may be cut into, and gives the first of all and their count.
func (j *job) placePieces(pages []page) (first uint64, count int64) {
	piecesOf := func(p *page) int64 {
		if p.codec != uint64(pipeline.Snappy) || p.bodySize < leastCutPage {
			return 0
		}
		return ceilDiv(p.bodySize, snappyPiece)
	}
	for i := range pages {
		count += piecesOf(&pages[i])
	}
	if count == 0 {
		return 0, 0
	}
	first = address(j.zeros(count * pieceSize))
	for i, next := 0, first; i < len(pages); i++ {
		if n := piecesOf(&pages[i]); n > 0 {
			pages[i].pieces, next = next, next+uint64(n*pieceSize)
		}
	}
	return first, count
}
