package httpapi

import (
	"mime"
	"net/http"
)

// attachment becomes a download at its first byte, so that an error before that is still an error.
type attachment struct {
	w       http.ResponseWriter
	name    string
	started bool
}

func (a *attachment) Write(data []byte) (int, error) {
	if !a.started {
		a.started = true
		setAttachment(a.w, a.name)
	}
	return a.w.Write(data)
}

// end returns the error of writing the file, if it can still be answered with.
func (a *attachment) end(err error) error {
	if err != nil && a.started {
		panic(http.ErrAbortHandler) // a broken connection, so that part of a file is not taken for all of it
	}
	return err
}

// setAttachment makes a browser save the answer, and never show it as a page.
func setAttachment(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", octetStream)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
