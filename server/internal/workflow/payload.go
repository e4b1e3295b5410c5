package workflow

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"headrace/server/internal/expr"
	"headrace/server/internal/store"
)

// inlineBytes is the size up to which a value is kept in its record.
const inlineBytes = 4 << 10

// payload is a stored value. A large one is a file named by its content, so a run holds it once
// however many steps pass it on.
type payload struct {
	Text    string   `json:",omitempty"`
	File    string   `json:",omitempty"`
	Secrets []splice `json:",omitempty"`
}

func keep(dir, text string) (*payload, error) {
	if len(text) <= inlineBytes {
		return &payload{Text: text}, nil
	}
	p := &payload{File: digest(text)}
	if _, err := os.Stat(filepath.Join(dir, p.File)); err == nil {
		return p, nil
	}
	if err := store.WriteDurably(filepath.Join(dir, p.File), strings.NewReader(text)); err != nil {
		return nil, fmt.Errorf("saving a large value: %w", err)
	}
	return p, nil
}

// text returns the value as it is stored, with markers for secrets; "" if there is none.
func (p *payload) text(dir string) (string, error) {
	if p == nil {
		return "", nil
	}
	if p.File == "" {
		return p.Text, nil
	}
	data, err := os.ReadFile(filepath.Join(dir, p.File))
	return string(data), err
}

func (p *payload) remove(dir string) error {
	if p == nil || p.File == "" {
		return nil
	}
	return removeIfThere(filepath.Join(dir, p.File))
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// pack stores a value in dir. Only a value that is too large gives an error: any other trouble halts the run.
func (r *run) pack(dir string, value *expr.Value) (*payload, error) {
	text, err := value.Text()
	if err != nil {
		return nil, err
	}
	if len(text) > MaxValueBytes {
		return nil, errTooLarge()
	}
	text, splices := r.secrets.conceal(text)
	p, err := keep(dir, text)
	if err != nil {
		r.halt(err)
		return nil, nil
	}
	p.Secrets = splices
	return p, nil
}

func errTooLarge() error {
	return fmt.Errorf("a step's arguments and its result may each be at most %d MiB; pass large data as a file", MaxValueBytes>>20)
}

func (r *run) unpack(dir string, p *payload) (*expr.Value, error) {
	text, err := p.text(dir)
	if err == nil && p != nil {
		text, err = r.secrets.reveal(text, p.Secrets)
	}
	return expr.JSON(text), err
}

// load returns one of the run's own values, without which it cannot go on.
func (r *run) load(p *payload) *expr.Value {
	value, err := r.unpack(r.dir, p)
	if err != nil {
		r.halt(fmt.Errorf("reading an earlier step's data: %w", err))
	}
	return value
}
