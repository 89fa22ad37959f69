package tpch

import (
	"context"
	"sync"

	"github.com/gqe/gqe/memory"
)

const (
	// proseBytes is the length of the random sentences that every comment is cut from.
	proseBytes = 300 << 20
	// proseSlack holds the rest of the last sentence, and the padding of its last word.
	proseSlack = 1024
)

// writeProse fills text, but for its last proseSlack bytes. One stream decides everything, so the work is serial.
func writeProse(ctx context.Context, text []byte) error {
	var words [128][]word
	words['N'], words['V'] = newWords(nouns.expand(), " "), newWords(verbs.expand(), " ")
	words['J'], words['K'] = newWords(adjectives.expand(), " "), newWords(adjectives.expand(), ", ")
	words['D'], words['X'] = newWords(adverbs.expand(), " "), newWords(auxiliaries.expand(), " ")
	words['P'], words['T'] = newWords(prepositions.expand(), " the "), newWords(terminators.expand(), " ")
	phrases := [128][]string{'n': nounShapes.expand(), 'v': verbShapes.expand()}
	sentences := sentenceShapes.expand()

	state := uint64(933588178)
	choose := func(n int) uint64 {
		state = mulMod(state, multiplier)
		return pick(state, uint64(n))
	}
	for at, count := 0, 0; at < len(text)-proseSlack; count++ {
		if count%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		sentence := sentences[choose(len(sentences))]
		for i := range len(sentence) - 1 {
			phrase := sentence[i : i+1]
			if shapes := phrases[sentence[i]]; shapes != nil {
				phrase = shapes[choose(len(shapes))]
			}
			for j := range len(phrase) {
				from := words[phrase[j]]
				at = from[choose(len(from))].put(text, at)
			}
		}
		at = words['T'][choose(len(words['T']))].put(text, at-1) // over the last word's space
	}
	return nil
}

// proseCache makes the prose when it is first needed, and keeps it until it is dropped.
type proseCache struct {
	host   *memory.Pool
	making chan struct{} // holds a token while someone makes the prose; unlike a mutex, it lets those who wait give up

	mu   sync.Mutex
	text *memory.Buffer
}

func newProseCache(host *memory.Pool) *proseCache {
	return &proseCache{host: host, making: make(chan struct{}, 1)}
}

// get returns a reference to the prose.
func (p *proseCache) get(ctx context.Context) (*memory.Buffer, error) {
	select {
	case p.making <- struct{}{}:
		defer func() { <-p.making }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p.mu.Lock()
	text := p.text.Retain()
	p.mu.Unlock()
	if text != nil {
		return text, nil
	}
	text, err := p.host.Reserve("the text of TPC-H's comments").Alloc(proseBytes + proseSlack)
	if err != nil {
		return nil, err
	}
	if err := writeProse(ctx, text.Bytes()); err != nil {
		text.Release()
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = text.Retain()
	return text, nil
}

// drop releases the prose unless it is being read, and reports whether it did.
func (p *proseCache) drop() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.text == nil || p.text.Shared() {
		return false
	}
	p.text.Release()
	p.text = nil
	return true
}

// Spare implements memory.Reclaimer.
func (p *proseCache) Spare() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.text == nil || p.text.Shared() {
		return 0
	}
	return p.text.Size()
}

// Reclaim implements memory.Reclaimer.
func (p *proseCache) Reclaim(int64) (bool, error) { return p.drop(), nil }

// sharedProse is set between ShareText and its release.
var sharedProse struct {
	sync.Mutex
	cache *proseCache
	users int
}

// ShareText lets all Generators made from now on use one copy of the 300 MiB that comments are cut from, made when first
// needed and charged to none of their budgets. It is for processes that open many engines, as tests do. Call release
// after closing those Generators.
func ShareText() (release func()) {
	s := &sharedProse
	s.Lock()
	defer s.Unlock()
	if s.users++; s.users == 1 {
		s.cache = newProseCache(memory.NewHostPool(2 * proseBytes))
	}
	return sync.OnceFunc(func() {
		s.Lock()
		defer s.Unlock()
		if s.users--; s.users == 0 {
			s.cache.drop()
			_ = s.cache.host.Close() // fails only if a Generator still reads the text, which then stays valid
			s.cache = nil
		}
	})
}
