package workspace

import (
	"io"
	"strings"

	"headrace/shared/change"
)

// MayWriteCode refuses all but admins where scripts run unconfined, since one could then read the whole data folder.
func (s *Service) MayWriteCode(caller Caller) error {
	if caller.Superadmin || caller.Role == Admin || s.Sandboxed() {
		return nil
	}
	return Refuse(Forbidden, "This server has no sandbox for scripts, so only admins may write code that it would run.")
}

// allowsPipeline goes by the text, since a step after one that does not check yet is not in the program.
func (s *Service) allowsPipeline(caller Caller, files change.Files) error {
	if text := files[change.CodeFile]; strings.Contains(text, "polars_code") || strings.Contains(text, "python_script") {
		return s.MayWriteCode(caller)
	}
	return nil
}

// SetLogs says where to keep what a run's code steps print. done adds the log's size to the run.
// It must be called before the service is used.
func (s *Service) SetLogs(open func(*Run, Secrets) (log io.Writer, done func())) { s.openLog = open }
