package conformance

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"headrace/server/internal/connector"
	"headrace/server/internal/database"
	"headrace/server/internal/database/sqlite"
	"headrace/server/internal/servertest"
)

// exampleDrivers stand behind the reference's connections: a SQLite file, and a folder as the bucket.
var exampleDrivers = connector.Drivers{
	Database: func(ctx context.Context, _ string, value json.RawMessage, options database.Options) (database.Conn, error) {
		return sqlite.Open(ctx, value, options)
	},
	Bucket: func(value json.RawMessage, _ string) (connector.Bucket, error) {
		var dir string
		err := json.Unmarshal(value, &dir)
		return folderBucket{dir: dir}, err
	},
}

func exampleResources(t *testing.T) servertest.Resources {
	t.Helper()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pages := map[string]string{"1": `{"id": 1}, {"id": 2}`, "2": `{"id": 3}`}
		fmt.Fprintf(w, `{"data": [%s]}`, pages[r.FormValue("page")])
	}))
	t.Cleanup(api.Close)
	return servertest.Resources{
		"f/shop/db":   {Type: database.SQLite, Value: map[string]any{"path": "shop.db"}},
		"f/shop/lake": {Type: connector.S3, Value: t.TempDir()},
		"f/shop/api":  {Type: "rest", Value: map[string]any{"base_url": api.URL}},
	}
}

type folderBucket struct {
	connector.Bucket
	dir string
}

func (folderBucket) Close() {}

func (b folderBucket) List(_ context.Context, prefix string) iter.Seq2[connector.Object, error] {
	return database.Sequence(func(yield func(connector.Object) bool) error {
		keys, err := fs.Glob(os.DirFS(b.dir), prefix+"*")
		for _, key := range keys {
			if !yield(connector.Object{Key: key}) {
				break
			}
		}
		return err
	})
}

func (b folderBucket) Get(_ context.Context, key string) (io.ReadCloser, connector.Object, error) {
	data, err := os.ReadFile(filepath.Join(b.dir, key))
	return io.NopCloser(strings.NewReader(string(data))), connector.Object{Key: key, Size: int64(len(data))}, err
}

func (b folderBucket) Put(_ context.Context, key string, body io.Reader, _ int64, _ string) error {
	data, err := io.ReadAll(body)
	if err != nil || os.MkdirAll(filepath.Dir(filepath.Join(b.dir, key)), 0o700) != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.dir, key), data, 0o600)
}
