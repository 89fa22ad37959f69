package shuffle_test

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle"
)

// Two ranks exchange words, so that those of even length end on the first and the others on the second.
func Example() {
	words := [][]string{{"to", "see", "a"}, {"grain", "of", "sand"}}
	got := make([][]string, len(words))
	var ranks sync.WaitGroup
	for rank, communicator := range shuffle.InProcess(len(words)) {
		ranks.Go(func() {
			var err error
			if got[rank], err = exchange(context.Background(), communicator, words[rank]); err != nil {
				log.Fatal(err)
			}
		})
	}
	ranks.Wait()
	fmt.Println(got)
	// Output: [[to of sand] [see a grain]]
}

func exchange(ctx context.Context, c shuffle.Communicator, words []string) (mine []string, err error) {
	disk, err := memory.NewSpillFile("", 1<<30)
	if err != nil {
		return nil, err
	}
	tiers := memory.NewTiers(memory.NewHostPool(64<<20), nil, disk)
	s, err := shuffle.New(tiers, shuffle.Options{Partitions: c.Size(), Communicator: c})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	for _, word := range words {
		buffer, err := memory.Upload(tiers.Top(), "words", []byte(word))
		if err != nil {
			return nil, err
		}
		if err := s.Insert(len(word)%c.Size(), shuffle.Chunk{Buffers: []*memory.Buffer{buffer}}); err != nil {
			return nil, err
		}
	}
	if err := s.Finish(ctx); err != nil {
		return nil, err
	}
	pieces, err := s.Extract(ctx, c.Rank())
	if err != nil {
		return nil, err
	}
	err = shuffle.Drain(ctx, pieces, memory.Host, func(chunk shuffle.Chunk) error {
		defer chunk.Release()
		mine = append(mine, string(chunk.Buffers[0].Bytes()))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return mine, s.Wait(ctx) // the other rank may still need this one
}
