package workflow

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// LogPath returns the file of a step's log. There is none until the step prints something.
func (e *Engine) LogPath(run, key string) string {
	return filepath.Join(e.runDir(run), "logs", digest(key))
}

// stepLog appends one try's output to the step's log. Trouble with the file does not fail the step.
type stepLog struct {
	run   *run
	key   string
	retry int

	mu   sync.Mutex
	file *os.File
	err  error
}

func (l *stepLog) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(data) == 0 {
		return 0, nil
	}
	text := string(data)
	if l.file == nil && l.err == nil {
		path := l.run.LogPath(l.run.id, l.key)
		if l.err = os.MkdirAll(filepath.Dir(path), 0o700); l.err == nil {
			l.file, l.err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		}
		if l.retry > 0 {
			text = fmt.Sprintf("--- retry %d ---\n%s", l.retry, text)
		}
	}
	if l.err == nil {
		_, l.err = l.file.WriteString(text)
	}
	if logged := l.run.config.Logged; logged != nil {
		logged(l.run.id, l.key, text)
	}
	return len(data), nil
}

func (l *stepLog) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return l.err
	}
	return errors.Join(l.err, l.file.Close())
}
