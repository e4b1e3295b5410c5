package httpapi

import (
	"context"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"headrace/server/internal/connect"
	"headrace/server/internal/workspace"
)

const octetStream = "application/octet-stream"

// FileRef is the part of a request that names a data file.
type FileRef struct {
	Name string `query:"name" required:"true"`
}

type fileList struct {
	Files []connect.File `json:"files"`
}

type uploadRequest struct {
	FileRef
	Replace bool `query:"replace" doc:"Without it, a file of the same name is kept and the upload refused."`

	size    int64
	content io.Reader
}

// Resolve takes the body as a stream; huma would read it into memory.
func (u *uploadRequest) Resolve(exchange huma.Context) []error {
	r, _ := humago.Unwrap(exchange)
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return []error{&huma.ErrorDetail{Location: "body", Message: "expected the file's own bytes, not a form"}}
	}
	u.size, u.content = r.ContentLength, r.Body
	return nil
}

func (s *server) fileRoutes() {
	route(s, operation("listFiles", http.MethodGet, "/api/files", "List the data files"),
		func(_ context.Context, caller workspace.Caller, _ *struct{}) (fileList, error) {
			files, err := s.Workspace.Files(caller)
			return fileList{files}, err
		})
	upload := operation("uploadFile", http.MethodPost, "/api/files", "Upload a data file, sent as the body")
	upload.RequestBody = &huma.RequestBody{Required: true, Content: binaryContent()}
	route(s, upload, func(_ context.Context, caller workspace.Caller, in *uploadRequest) (connect.File, error) {
		return s.Workspace.Upload(caller, workspace.Upload{Name: in.Name, Replace: in.Replace, Size: in.size, Content: in.content})
	})
	action(s, operation("deleteFile", http.MethodDelete, "/api/files", "Delete a data file"),
		func(_ context.Context, caller workspace.Caller, in *FileRef) error {
			return s.Workspace.DeleteFile(caller, in.Name)
		})
	route(s, operation("describeFile", http.MethodGet, "/api/files/description", "Get a data file's columns and layout"),
		func(ctx context.Context, caller workspace.Caller, in *FileRef) (workspace.FileDescription, error) {
			return s.Workspace.DescribeFile(ctx, caller, in.Name)
		})
	stream(s, download(operation("downloadFile", http.MethodGet, "/api/files/download", "Download a data file")),
		func(w http.ResponseWriter, r *http.Request, caller workspace.Caller, in *FileRef) error {
			file, err := s.Workspace.OpenFile(caller, in.Name)
			if err != nil {
				return err
			}
			defer file.Close()
			setAttachment(w, path.Base(in.Name))
			http.ServeContent(w, r, "", time.Time{}, file)
			return nil
		})
}

func binaryContent() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{octetStream: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

func download(op huma.Operation) huma.Operation {
	op.Responses = map[string]*huma.Response{"200": {Description: "The file", Content: binaryContent()}}
	return op
}

// setAttachment makes a browser save the answer, and never show it as a page.
func setAttachment(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", octetStream)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
