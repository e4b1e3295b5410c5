package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// keyboard returns what a person types, or nil if there is none to see a question and answer it.
func keyboard() *bufio.Reader {
	if terminalWidth(os.Stderr) == 0 || !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil
	}
	return bufio.NewReader(os.Stdin)
}

func (a *app) canAsk() bool { return a.keyboard != nil }

// confirm asks a question at a terminal. Elsewhere the answer is no.
func (a *app) confirm(ctx context.Context, question string) bool {
	return a.canAsk() && slices.Contains([]string{"y", "yes"}, strings.ToLower(a.askLine(ctx, question+" [y/N] ")))
}

// askLine returns "" if no answer comes.
func (a *app) askLine(ctx context.Context, prompt string) string {
	fmt.Fprint(a.stderr, prompt)
	answers := make(chan string, 1)
	go func() {
		answer, _ := a.keyboard.ReadString('\n')
		answers <- strings.TrimSpace(answer)
	}()
	select {
	case <-ctx.Done():
		return ""
	case answer := <-answers:
		return answer
	}
}
