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

// confirm asks a question at a terminal. Elsewhere the answer is no.
func (a *app) confirm(ctx context.Context, question string) bool {
	if terminalWidth(a.stderr) == 0 || !term.IsTerminal(int(os.Stdin.Fd())) {
		return false
	}
	fmt.Fprint(a.stderr, question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
		return false
	case answer := <-answers:
		return slices.Contains([]string{"y", "yes"}, answer)
	}
}
