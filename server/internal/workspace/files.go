package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"headrace/server/internal/connect"
	"headrace/shared/plan"
)

// MaxUploadBytes is the size of the largest data file that can be uploaded.
const MaxUploadBytes = 10 << 30

const maxFileNameBytes = 200

// Folder returns the folder of the workspace's data files, which its pipelines cannot leave.
func (s *Service) Folder(caller Caller) *connect.Folder {
	return &connect.Folder{Dir: s.db.Path(workspacesDir, caller.Workspace, "files"), Mounts: caller.Mounts}
}

// Files lists the data files, those that runs wrote included.
func (s *Service) Files(caller Caller) ([]connect.File, error) {
	files, err := s.Folder(caller).List()
	return append([]connect.File{}, files...), err
}

// Upload is a data file on its way in.
type Upload struct {
	// Name has no folder: an upload always lands at the top of the workspace's files.
	Name    string
	Replace bool
	// SQLite means a database, which is not listed among the data files.
	SQLite bool
	// Size is what the sender announced, or negative.
	Size    int64
	Content io.Reader
}

var errUploadTooLarge = Refuse(TooLarge, "A file can be at most %d GB.", MaxUploadBytes>>30)

// Upload adds a data file. It appears whole or not at all.
func (s *Service) Upload(caller Caller, upload Upload) (connect.File, error) {
	name := upload.Name
	switch {
	case strings.ContainsAny(name, `/\`):
		return connect.File{}, Refuse(Invalid, "%q is not a plain file name; an upload cannot choose its folder.", name)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return connect.File{}, Refuse(Invalid, "%q holds characters that a file name cannot.", name)
	case len(name) > maxFileNameBytes:
		return connect.File{}, Refuse(Invalid, "A file's name can be at most %d bytes long.", maxFileNameBytes)
	case upload.Size > MaxUploadBytes:
		return connect.File{}, errUploadTooLarge
	}
	content, save := &meter{Reader: upload.Content}, s.Folder(caller).Save
	if upload.SQLite {
		save = s.Folder(caller).SaveSQLite
	}
	if err := save(name, content, upload.Replace); err != nil {
		return connect.File{}, explainFileError(name, err)
	}
	saved := connect.File{Name: name, Size: content.size, Format: plan.FormatOf(name), Modified: s.now()}
	return saved, s.fileChanged(caller, "upload file", name)
}

func (s *Service) fileChanged(caller Caller, action, name string) error {
	s.Broadcast(caller.Workspace, "", "files", struct{}{})
	return s.Record(caller, action, name)
}

// KeepFile stores a script's file, which may be of any kind and in a folder.
func (s *Service) KeepFile(caller Caller, name string, content io.Reader) error {
	if !isPlainPath(name) || len(path.Base(name)) > maxFileNameBytes {
		return Refuse(Invalid, "%q cannot name a file among the workspace's.", name)
	}
	if err := s.Folder(caller).Keep(name, &meter{Reader: content}); err != nil {
		return explainFileError(name, err)
	}
	if caller.Via != ViaScript { // whose run is in the audit log
		return s.fileChanged(caller, "upload file", name)
	}
	s.Broadcast(caller.Workspace, "", "files", struct{}{})
	return nil
}

// meter counts an upload's bytes, and fails past the limit.
type meter struct {
	io.Reader
	size int64
}

func (m *meter) Read(data []byte) (int, error) {
	n, err := m.Reader.Read(data)
	if m.size += int64(n); m.size > MaxUploadBytes {
		return n, errUploadTooLarge
	}
	return n, err
}

// explainFileError turns the caller's own mistakes into refusals.
func explainFileError(name string, err error) error {
	switch {
	case errors.Is(err, connect.ErrOutside), errors.Is(err, connect.ErrBadName), errors.Is(err, connect.ErrHiddenName),
		errors.Is(err, connect.ErrReadOnly), errors.Is(err, connect.ErrUnmounted), errors.Is(err, connect.ErrNotSQLite), errors.Is(err, connect.ErrInUse):
		return Refuse(Invalid, "%s.", err)
	case errors.Is(err, fs.ErrExist):
		return Refuse(Exists, "There is already a file named %q; replace it or choose another name.", name)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG), errors.Is(err, syscall.EINVAL):
		return Refuse(NotFound, "There is no file %q.", name)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return Refuse(Invalid, "The upload of %q was cut off, so nothing was saved.", name)
	}
	return err
}

// OpenFile opens a data file for reading.
func (s *Service) OpenFile(caller Caller, name string) (*os.File, error) {
	file, err := s.Folder(caller).OpenFile(name)
	return file, explainFileError(name, err)
}

// DeleteFile removes a data file.
func (s *Service) DeleteFile(caller Caller, name string) error {
	if err := s.Folder(caller).Remove(name); err != nil {
		return explainFileError(name, err)
	}
	return s.fileChanged(caller, "delete file", name)
}
