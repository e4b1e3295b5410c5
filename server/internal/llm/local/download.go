package local

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	partSuffix = ".part"
	// stallLimit ends a connection that delivers nothing.
	stallLimit = time.Minute
)

// Progress is how far an installation has come.
type Progress struct {
	Stage string `json:"stage"`
	Done  int64  `json:"done" doc:"Bytes."`
	Total int64  `json:"total" doc:"Bytes; 0 if the stage has no measure."`
}

// brokenError is a connection that failed after it had been answered.
type brokenError struct{ error }

func (d Download) file() string { return path.Base(d.URL) }

// fetch brings the file to target, which exists only once it is whole and verified.
// It goes on from what an earlier attempt left. The caller holds the target's lock.
func (d Download) fetch(ctx context.Context, target, title string, report func(Progress)) error {
	part := target + partSuffix
	for {
		had := sizeOf(part)
		if had >= d.Size {
			break
		}
		err := d.extend(ctx, part, had, func(done int64) { report(Progress{"Downloading " + title, done, d.Size}) })
		_, broken := errors.AsType[brokenError](err)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && (!broken || sizeOf(part) <= had):
			return err
		}
	}
	err := d.verify(ctx, part, func(done int64) { report(Progress{"Checking " + title, done, d.Size}) })
	if err != nil {
		return err
	}
	return os.Rename(part, target)
}

// extend adds to part what one connection delivers.
func (d Download) extend(ctx context.Context, part string, from int64, report func(int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("nothing arrived for %s", stallLimit)) })
	defer stall.Stop()
	report(from)
	response, err := d.request(ctx, from)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	mode := os.O_APPEND
	if response.StatusCode == http.StatusOK { // the whole file, whatever was asked for
		mode, from = os.O_TRUNC, 0
	}
	file, err := os.OpenFile(part, os.O_WRONLY|os.O_CREATE|mode, 0o644)
	if err != nil {
		return d.unsaved(err)
	}
	defer file.Close()
	counted := &counter{ctx: ctx, done: from, report: func(done int64) {
		stall.Reset(stallLimit)
		report(done)
	}}
	_, err = io.CopyN(io.MultiWriter(file, counted), response.Body, d.Size-from)
	if err == nil {
		err = file.Sync()
	}
	if _, ours := errors.AsType[*fs.PathError](err); ours {
		return d.unsaved(err)
	}
	if err != nil {
		return brokenError{failf("The download of %s broke off after %s: %s. Try again, and it goes on from there.", d.file(), size(counted.done), err)}
	}
	return nil
}

func (d Download) request(ctx context.Context, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return nil, failf("The mirror's address for %s is not a URL.", d.file())
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	host := request.URL.Host
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failf("Cannot reach %s to download %s: %s. Check the connection, or use a file that you have.", host, d.file(), failure.Err)
	}
	switch {
	case response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent:
		err = failf("%s refused the download of %s (HTTP %d). Try again later, name a mirror, or use a file that you have.", host, d.file(), response.StatusCode)
	case response.StatusCode == http.StatusOK && response.ContentLength >= 0 && response.ContentLength != d.Size:
		err = failf("%s sent %s in place of %s, which has %s. A proxy or a sign-in page may be in the way.", host, size(response.ContentLength), d.file(), size(d.Size))
	default:
		return response, nil
	}
	response.Body.Close()
	return nil, err
}

func (d Download) unsaved(err error) error {
	return failf("Cannot save %s, which takes %s: %s. Make room, or set HEADRACE_CACHE_DIR to another folder; what has arrived is kept.", d.file(), size(d.Size), err)
}

// verify removes part if it is not the pinned file, so that the next attempt starts afresh.
func (d Download) verify(ctx context.Context, part string, report func(int64)) error {
	file, err := os.Open(part)
	if err != nil {
		return err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(hash, &counter{ctx: ctx, report: report}), file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != d.SHA256 {
		return errors.Join(failf("%s arrived with the wrong checksum, and was deleted. Try again; if it happens twice, the mirror or a proxy changes the file.", d.file()), os.Remove(part))
	}
	return nil
}

// counter reports the bytes that pass, and stops the copying once ctx ends.
type counter struct {
	ctx    context.Context
	done   int64
	report func(int64)
}

func (c *counter) Write(p []byte) (int, error) {
	c.done += int64(len(p))
	c.report(c.done)
	return len(p), context.Cause(c.ctx)
}

// sizeOf is 0 for a file that does not exist.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
