package cli

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"
)

const passphraseVariable = "HEADRACE_PASSPHRASE"

func (a *app) newPassphrase() (string, error) {
	first, err := a.askPassphrase("Passphrase: ")
	if err != nil {
		return "", err
	}
	second, err := a.askPassphrase("The same again: ")
	if err == nil && (first != second || first == "") {
		err = errors.New("the two passphrases differ, or are empty")
	}
	return first, err
}

func (a *app) askPassphrase(prompt string) (string, error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		return "", usagef("a passphrase is needed, and there is no terminal to ask in; set %s", passphraseVariable)
	}
	fmt.Fprint(a.stderr, prompt)
	defer fmt.Fprintln(a.stderr)
	typed, err := term.ReadPassword(input)
	return string(typed), err
}
