package httpapi

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"headrace/server/internal/connect"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const octetStream = "application/octet-stream"

// FileRef is the part of a request that names a data file.
type FileRef struct {
	Name string `query:"name" required:"true"`
}

type fileList struct {
	Files []connect.File `json:"files"`
	Next  string         `json:"next,omitempty"`
}

type fileUses struct {
	Uses []workspace.FileUse `json:"uses"`
	Next string              `json:"next,omitempty"`
}

type breakList struct {
	Breaks []workspace.Break `json:"breaks"`
}

// FileBody is the part of a request that carries a file.
type FileBody struct {
	size    int64
	content io.Reader
}

type uploadRequest struct {
	FileRef
	FileBody
	Replace bool `query:"replace" doc:"Without it, a file of the same name is kept and the upload refused."`
}

type swapRequest struct {
	FileRef
	FileBody
	From string `query:"from" doc:"The new file's own name, which tells its format."`
}

type swapRef struct {
	Swap string `path:"swap" doc:"The swap's id."`
}

type fileRowsRequest struct {
	FileRef
	workspace.View
	Sheet string `query:"sheet" doc:"A sheet of a workbook; by default the one that a reader would choose."`
}

// Resolve takes the body as a stream; huma would read it into memory.
func (u *FileBody) Resolve(exchange huma.Context) []error {
	r, _ := humago.Unwrap(exchange)
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return []error{&huma.ErrorDetail{Location: "body", Message: "expected the file's own bytes, not a form"}}
	}
	u.size, u.content = r.ContentLength, r.Body
	return nil
}

func (s *server) fileRoutes() {
	route(s, operation("listFiles", http.MethodGet, "/api/files", "List the data files", mayView, showsStructure),
		func(_ context.Context, caller workspace.Caller, in *store.OptionalPaging) (fileList, error) {
			files, err := s.Workspace.Files(caller)
			files, next, pageErr := store.PageOf(files, *in, func(file connect.File) string { return file.Name })
			return fileList{files, next}, cmp.Or(err, pageErr)
		})
	upload := withoutData(withFile(operation("uploadFile", http.MethodPost, "/api/files", "Upload a data file, sent as the body", mayEdit, hidden)))
	route(s, upload, func(_ context.Context, caller workspace.Caller, in *uploadRequest) (connect.File, error) {
		return s.Workspace.Upload(caller, workspace.Upload{Name: in.Name, Replace: in.Replace, Size: in.size, Content: in.content})
	})
	upload = withoutData(withFile(operation("uploadSQLite", http.MethodPost, "/api/files/sqlite", "Upload a SQLite database, sent as the body", mayEdit, hidden)))
	action(s, upload, func(_ context.Context, caller workspace.Caller, in *uploadRequest) error {
		_, err := s.Workspace.Upload(caller, workspace.Upload{Name: in.Name, Replace: in.Replace, SQLite: true, Size: in.size, Content: in.content})
		return err
	})
	action(s, operation("deleteFile", http.MethodDelete, "/api/files", "Delete a data file", mayEdit, deletes),
		func(_ context.Context, caller workspace.Caller, in *FileRef) error {
			return s.Workspace.DeleteFile(caller, in.Name)
		})
	route(s, operation("describeFile", http.MethodGet, "/api/files/description", "Get a data file's columns and layout", mayView, showsData),
		func(ctx context.Context, caller workspace.Caller, in *FileRef) (workspace.FileDescription, error) {
			return s.Workspace.DescribeFile(ctx, caller, in.Name)
		})
	stream(s, download(operation("downloadFile", http.MethodGet, "/api/files/download", "Download a data file", mayView, hidden)),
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
	route(s, operation("previewFile", http.MethodGet, "/api/files/rows", "Get rows of a data file", mayView, showsData),
		func(ctx context.Context, caller workspace.Caller, in *fileRowsRequest) (workspace.Preview, error) {
			return s.Workspace.PreviewFile(ctx, caller, in.Name, in.Sheet, in.View)
		})
	route(s, operation("listFileUses", http.MethodGet, "/api/files/uses", "List the files that pipelines read and write; a page is of pipelines", mayView, showsStructure),
		func(ctx context.Context, caller workspace.Caller, in *store.OptionalPaging) (fileUses, error) {
			uses, next, err := s.Workspace.FileUses(ctx, caller, *in)
			return fileUses{uses, next}, err
		})
	route(s, operation("tryDeletingFile", http.MethodGet, "/api/files/dependents", "List the steps that deleting a data file would break", mayView, showsData),
		func(ctx context.Context, caller workspace.Caller, in *FileRef) (breakList, error) {
			breaks, err := s.Workspace.BrokenWithout(ctx, caller, in.Name)
			return breakList{breaks}, err
		})
}

func (s *server) swapRoutes() {
	const swapPath = "/api/files/swaps/{swap}"
	start := operation("startSwap", http.MethodPost, "/api/files/swaps", "Upload a file's replacement, and see what it would change; nothing is overwritten", mayEdit, hidden)
	route(s, withFile(start), func(ctx context.Context, caller workspace.Caller, in *swapRequest) (workspace.Swap, error) {
		return s.Workspace.StartSwap(ctx, caller, in.Name, workspace.Upload{Name: in.From, Size: in.size, Content: in.content})
	})
	route(s, operation("confirmSwap", http.MethodPost, swapPath, "Put an uploaded replacement in place", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *swapRef) (connect.File, error) {
			return s.Workspace.ConfirmSwap(caller, in.Swap)
		})
	action(s, operation("cancelSwap", http.MethodDelete, swapPath, "Drop an uploaded replacement", mayEdit, hidden),
		func(_ context.Context, caller workspace.Caller, in *swapRef) error {
			s.Workspace.CancelSwap(caller, in.Swap)
			return nil
		})
}

func withFile(op huma.Operation) huma.Operation {
	op.RequestBody = &huma.RequestBody{Required: true, Content: binaryContent()}
	return op
}

func binaryContent() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{octetStream: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

func download(op huma.Operation) huma.Operation {
	op.Responses = map[string]*huma.Response{"200": {Description: "The file", Content: binaryContent()}}
	return op
}
