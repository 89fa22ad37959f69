package transport

import (
	"context"

	"github.com/gqe/gqe/internal/fault"
)

// Call has the node at an address Answer a request, which must not change meanwhile. An error from there keeps its kind and
// its text. Any other is the context's, or wraps ErrRefused or a LostError.
func (n *Node) Call(ctx context.Context, address string, request []byte) ([]byte, error) {
	l, reply := n.dial(address), make(chan letter, 1)
	l.mu.Lock()
	l.lastCall++
	number := l.lastCall
	l.calls[number] = reply
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.calls, number)
	}()
	l.post(letter{kind: asked, channel: number, header: request})
	var e letter
	select {
	case e = <-reply:
	case <-ctx.Done():
		l.post(letter{kind: dropped, channel: number})
		return nil, ctx.Err()
	case <-l.ctx.Done():
		if len(reply) == 0 {
			return nil, lost(-1, address, context.Cause(l.ctx))
		}
		e = <-reply
	}
	if e.kind == declined {
		return nil, unpackError(e.header)
	}
	return e.header, nil
}

// converse deals with a letter about a call.
func (l *link) converse(e letter) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch reply, cancel := l.calls[e.channel], l.answers[e.channel]; {
	case e.kind == asked:
		ctx, cancel := context.WithCancel(l.ctx)
		l.answers[e.channel] = cancel
		l.node.running.Go(func() {
			defer cancel()
			l.post(l.answer(ctx, e))
		})
	case e.kind == dropped && cancel != nil:
		cancel()
	case e.kind != dropped && reply != nil:
		delete(l.calls, e.channel)
		reply <- e
	}
}

func (l *link) answer(ctx context.Context, question letter) letter {
	reply, err := func() (_ []byte, err error) {
		defer fault.Recover(&err)
		if l.node.options.Answer == nil {
			return nil, fault.New(fault.Unsupported, "this rank answers no calls")
		}
		return l.node.options.Answer(ctx, question.header)
	}()
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.answers, question.channel); err != nil {
		return letter{kind: declined, channel: question.channel, header: packError(err)}
	}
	return letter{kind: answered, channel: question.channel, header: reply}
}
