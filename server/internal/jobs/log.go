package jobs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"
	"unicode/utf8"

	"headrace/server/internal/pause"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
)

const (
	logsDir = "run-logs"
	// logChunk is the most of a log that one answer holds.
	logChunk = 256 << 10
	logPoll  = 50 * time.Millisecond
)

func (s *Service) logPath(run string) string { return s.config.Store.Path(logsDir, run+".log") }

func (s *Service) logBytes(run string) int64 {
	info, err := os.Stat(s.logPath(run))
	if err != nil {
		return 0
	}
	return info.Size()
}

func (s *Service) removeLog(run string) {
	if err := os.Remove(s.logPath(run)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("removing a log", "error", err)
	}
}

// logFile is made at the first write. A script goes on if its log cannot be written, and Close says why.
type logFile struct {
	path string
	file *os.File
	err  error
}

func (l *logFile) Write(text []byte) (int, error) {
	if l.file == nil && l.err == nil && len(text) > 0 {
		l.file, l.err = os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if l.file != nil && l.err == nil {
		_, l.err = l.file.Write(text)
	}
	return len(text), nil
}

func (l *logFile) Close() error {
	if l.file == nil {
		return l.err
	}
	return errors.Join(l.err, l.file.Close())
}

// openLog returns a run's log, which hides secrets if there are any. done notes on the run what it takes, or why it is cut short.
func (s *Service) openLog(run *workspace.Run, secrets workspace.Secrets) (log io.Writer, done func()) {
	file := &logFile{path: s.logPath(run.ID)}
	log, flush := file, func() error { return nil }
	if secrets != nil {
		masked := secrets.Masking(file)
		log, flush = masked, masked.Close
	}
	return log, func() {
		if err := errors.Join(flush(), file.Close()); err != nil {
			run.Reason = "Its log could not be saved whole: " + workspace.Plainly(err).Error() + "."
		}
		run.Bytes += s.logBytes(run.ID)
	}
}

// LogRequest picks a part of a log.
type LogRequest struct {
	Step   string `query:"step" doc:"The key of a workflow's step. A workflow has no log but its steps'."`
	Offset int64  `query:"offset" minimum:"0" doc:"In bytes; the offset of the answer before."`
	Tail   int64  `query:"tail" minimum:"0" doc:"Skips to the log's last so many bytes, if more follow the offset."`
	Wait   bool   `query:"wait" doc:"Waits up to 25 seconds for more text, or for the end."`
}

// LogPart is some of a log, with secrets masked.
type LogPart struct {
	Text   string `json:"text"`
	Offset int64  `json:"offset" doc:"Where the next part starts."`
	Ended  bool   `json:"ended" doc:"This is the last part."`
	Cut    bool   `json:"cut,omitempty" doc:"Text before this part was skipped."`
}

// Log returns what a script, a pipeline's code steps or a workflow's step has printed.
func (s *Service) Log(ctx context.Context, caller workspace.Caller, id string, request LogRequest) (LogPart, error) {
	for {
		// Whether it has ended is asked first, so that no text can come between the last read and the end.
		path, ended, err := s.logOf(caller, id, request.Step)
		if err != nil {
			return LogPart{}, err
		}
		part, err := readLog(path, request, ended)
		if err != nil || part.Text != "" || part.Ended || !request.Wait {
			return part, err
		}
		if pause.For(ctx, logPoll) != nil {
			return part, nil //nolint:nilerr // a wait that ends is an empty answer
		}
	}
}

func (s *Service) logOf(caller workspace.Caller, id, key string) (path string, ended bool, err error) {
	run, err := s.space.FindRun(caller, id)
	if err != nil || key == "" || run.Kind != workspace.WorkflowKind {
		return s.logPath(run.ID), workspace.Ended(run.Status), err
	}
	step, err := s.engine.Step(id, key)
	if errors.Is(err, workflow.ErrNotFound) { // it may yet start
		err = nil
	}
	return s.engine.LogPath(id, key), workspace.Ended(run.Status) || step.Status.Finished(), err
}

func readLog(path string, request LogRequest, ended bool) (LogPart, error) {
	offset := request.Offset
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return LogPart{Offset: offset, Ended: ended}, nil
	} else if err != nil {
		return LogPart{}, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return LogPart{}, err
	}
	cut := request.Tail > 0 && size-request.Tail > offset
	if cut {
		offset = size - request.Tail
	}
	text, err := io.ReadAll(io.NewSectionReader(file, offset, logChunk))
	if ended = ended && len(text) < logChunk; !ended {
		text = wholeRunes(text)
	}
	offset += int64(len(text))
	for cut && len(text) > 0 && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return LogPart{Text: string(text), Offset: offset, Ended: ended, Cut: cut}, err
}

// wholeRunes leaves out a last character that is not all there.
func wholeRunes(text []byte) []byte {
	for start := len(text) - 1; start >= max(0, len(text)-utf8.UTFMax); start-- {
		if utf8.RuneStart(text[start]) {
			if !utf8.FullRune(text[start:]) {
				return text[:start]
			}
			break
		}
	}
	return text
}
