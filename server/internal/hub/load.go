package hub

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/reach"
)

const (
	maxArchiveBytes = 20 << 20
	maxDepth        = 20
	downloadTime    = 30 * time.Second
)

func isAddress(location string) bool {
	return strings.HasPrefix(location, "https://") || strings.HasPrefix(location, "http://")
}

// load reads the scripts in a folder, or in the ZIP archive at an address.
func load(ctx context.Context, location string) (Scripts, error) {
	if isAddress(location) {
		folder, err := download(ctx, location)
		if err != nil {
			return nil, err
		}
		return read(folder, Added)
	}
	if !filepath.IsAbs(location) {
		return nil, errors.New("give a folder's full path, or an address that starts with https://")
	}
	root, err := os.OpenRoot(location)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return read(root.FS(), Added)
}

func download(ctx context.Context, address string) (fs.FS, error) {
	transport, err := reach.Transport("")
	if err != nil {
		return nil, err
	}
	defer transport.CloseIdleConnections()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("the address is not valid")
	}
	if request.URL.User != nil {
		return nil, errors.New("the address may hold no user or password, since it is not kept as a secret")
	}
	response, err := (&http.Client{Transport: transport, Timeout: downloadTime}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // without the address, which only admins see
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("its server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxArchiveBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxArchiveBytes {
		return nil, fmt.Errorf("it is over %d MB", maxArchiveBytes>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, errors.New("the address must give a ZIP archive of scripts")
	}
	if len(archive.File) > maxEntries {
		return nil, errTooManyFiles
	}
	// Each folder in a name costs memory, and macOS adds a folder of its own at the top.
	archive.File = slices.DeleteFunc(archive.File, func(file *zip.File) bool {
		return strings.Count(file.Name, "/")+strings.Count(file.Name, `\`) > maxDepth || strings.HasPrefix(file.Name, "__MACOSX")
	})
	// An archive of a repository has all in one folder, whose name changes with each version.
	if top, _ := fs.ReadDir(archive, "."); len(top) == 1 && top[0].IsDir() {
		return fs.Sub(archive, top[0].Name())
	}
	return archive, nil
}
