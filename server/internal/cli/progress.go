package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"

	"headrace/server/internal/runner"
)

// progressDelay keeps a quick run from flickering; it is also the time between redraws.
const progressDelay = 300 * time.Millisecond

// progressLine keeps one line of a terminal up to date. Elsewhere it writes nothing.
type progressLine struct {
	// stop erases the line. It may be called more than once.
	stop func()

	mu     sync.Mutex
	latest runner.Progress
}

func startProgress(w io.Writer) *progressLine {
	p := &progressLine{stop: func() {}}
	width := terminalWidth(w)
	if width == 0 {
		return p
	}
	quit := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		start, ticker, drawn := time.Now(), time.NewTicker(progressDelay), 0
		defer ticker.Stop()
		draw := func(text string) {
			fmt.Fprint(w, "\r", text, strings.Repeat(" ", max(drawn-uniseg.StringWidth(text), 0)), "\r")
			drawn = uniseg.StringWidth(text)
		}
		for {
			select {
			case <-ticker.C:
				draw(clip(p.text(time.Since(start)), width-1))
			case <-quit:
				if drawn > 0 {
					draw("")
				}
				return
			}
		}
	})
	p.stop = sync.OnceFunc(func() {
		close(quit)
		drawing.Wait()
	})
	return p
}

func (p *progressLine) update(latest runner.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = latest
}

func (p *progressLine) text(elapsed time.Duration) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	text := fmt.Sprintf("%.0fs  %s", elapsed.Seconds(), printable(p.latest.Stage))
	if p.latest.Fraction >= 0 {
		text += fmt.Sprintf("  %.0f%%", 100*p.latest.Fraction)
	}
	return text
}
