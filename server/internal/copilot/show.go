package copilot

import (
	"context"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"headrace/server/internal/llm"
	"headrace/server/internal/pause"
)

// htmlDelta is the kind of a TurnDelta that replaces the end of a turn's HTML.
const htmlDelta llm.EventKind = "html"

const (
	// leastPause is between two renderings. A long answer waits longer, to keep their share of a core small.
	leastPause     = 50 * time.Millisecond
	pausePerRender = 5
)

// showing returns an Order.Show that renders only the latest of what it is given, now and then,
// and a function that ends it.
func (a *activeTurn) showing() (show func(render func() string), end func()) {
	ctx, stop := context.WithCancel(context.Background())
	latest, ended := make(chan func() string, 1), make(chan struct{})
	go func() {
		defer close(ended)
		for render := range latest {
			start := time.Now()
			a.setHTML(render())
			if pause.For(ctx, max(leastPause, pausePerRender*time.Since(start))) != nil {
				return
			}
		}
	}()
	show = func(render func() string) {
		select {
		case <-latest:
		default:
		}
		latest <- render
	}
	return show, func() {
		stop()
		close(latest)
		<-ended
	}
}

// setHTML sends only what follows the part that is as it was, so an answer costs traffic in line with its length.
func (a *activeTurn) setHTML(html string) {
	a.own.Lock()
	defer a.own.Unlock()
	old := a.turn.HTML
	if html == old {
		return
	}
	a.turn.HTML = html
	delta := TurnDelta{Kind: htmlDelta, Text: html}
	for old != "" {
		r, size := utf8.DecodeRuneInString(old)
		if len(delta.Text) < size || delta.Text[:size] != old[:size] {
			break
		}
		old, delta.Text, delta.Keep = old[size:], delta.Text[size:], delta.Keep+utf16.RuneLen(r)
	}
	a.publish(delta)
}
