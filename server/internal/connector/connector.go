// Package connector lets pipelines read and write databases, buckets and APIs. It brings their
// rows to local files for the engine, and keeps those for a while, so that previews need not ask again.
package connector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"headrace/server/internal/connect"
	"headrace/server/internal/database"
	"headrace/server/internal/fingerprint"
	"headrace/server/internal/reach"
	"headrace/server/internal/rest"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// S3 is the type of a bucket's resource.
const S3 = "s3"

// Resources are those that one caller may use.
type Resources interface {
	// Resource returns a resource with its references resolved.
	Resource(path string) (resourceType string, value json.RawMessage, err error)
	// Mask hides the secrets that Resource has handed out.
	Mask(text string) string
}

// Drivers are the vendors' clients. The zero value has none.
type Drivers struct {
	Database database.Opener
	// Bucket opens the named bucket, or for "" the resource's own.
	Bucket func(value json.RawMessage, name string) (Bucket, error)
}

// Bucket is a bucket of S3-compatible storage.
type Bucket interface {
	// Ping checks the address, the keys and the bucket.
	Ping(ctx context.Context) error
	// List yields the objects whose keys start with prefix, in order.
	List(ctx context.Context, prefix string) iter.Seq2[Object, error]
	// Get fails with fs.ErrNotExist for a missing object.
	Get(ctx context.Context, key string) (io.ReadCloser, Object, error)
	// GetFrom reads an object from an offset to its end.
	GetFrom(ctx context.Context, key string, offset int64) (io.ReadCloser, error)
	// Put replaces an object whole, or not at all. size is -1 if it is not known.
	Put(ctx context.Context, key string, body io.Reader, size int64, contentType string) error
	Delete(ctx context.Context, key string) error
	Close()
}

// Object is a file in a Bucket.
type Object struct {
	Key, ETag, ContentType string
	Size                   int64
}

// Hub is what the pipelines of one process share. It is safe for concurrent use.
type Hub struct {
	drivers Drivers
	shelf   *shelf
}

// NewHub returns a Hub that keeps rows below dir, or for "" in the system's temporary folder.
func NewHub(drivers Drivers, dir string) *Hub { return &Hub{drivers, newShelf(dir)} }

// Close stops the loads that are under way, and removes what was kept.
func (h *Hub) Close() { h.shelf.close() }

// Access is one caller's use of a Hub, for one goroutine. What it has read stays as it is until Close.
type Access struct {
	hub       *Hub
	folder    connect.Folder
	resources Resources
	cleanups  []func()
	txs       map[string]*transaction // by link
}

// Access starts a use. With nil resources, only APIs that need no connection can be read.
func (h *Hub) Access(folder connect.Folder, resources Resources) *Access {
	return &Access{hub: h, folder: folder, resources: resources, txs: map[string]*transaction{}}
}

// Close undoes the writes that were not committed, and lets go of what was read.
func (a *Access) Close() {
	a.EndWrites()
	for _, cleanup := range slices.Backward(a.cleanups) {
		cleanup()
	}
	a.cleanups = nil
}

// Error is a failure to use a connection. What the other side said is marked as data, and holds no secret.
type Error struct {
	// Code holds no data: a reach.Reason, or the like of "unknown-connection".
	Code          string
	Message, Hint diag.Text
	// Param names the argument to blame, if one is.
	Param string
}

func (e *Error) Error() string { return e.Message.String() }

const connectionParam = "connection_name"

// link is a resolved resource.
type link struct {
	path, kind string
	value      json.RawMessage
	// id is the same for all who have the same login to the same system, and for nobody else.
	id string
}

func (a *Access) link(path string) (link, error) {
	l := link{path: path, kind: rest.Type}
	if path != "" {
		err := errors.New("there are no resources here")
		if a.resources != nil {
			l.kind, l.value, err = a.resources.Resource(path)
		}
		if err != nil {
			return l, &Error{Code: "unknown-connection", Param: connectionParam, Message: diag.Textf("cannot use the connection %q: %s", path, a.Mask(err.Error()))}
		}
	}
	l.id = fingerprint.OfValues(a.folder.Dir, l.kind, l.value)
	return l, nil
}

// linkFor returns the link of a source or target in a format, if it is of the right type.
func (a *Access) linkFor(remote *plan.Remote, format string) (link, error) {
	l, err := a.link(remote.Connection)
	fits, wanted := l.kind == S3, "an s3 one"
	switch format {
	case plan.Database:
		fits, wanted = database.ServesPipelines(l.kind), "a postgresql, mysql, ms_sql_server or sqlite one"
	case plan.API:
		fits, wanted = l.kind == rest.Type, "a rest one"
	}
	if err == nil && !fits {
		err = &Error{Code: "wrong-connection", Param: connectionParam, Message: diag.Textf("%q is a %s resource, and this step needs %s", l.path, l.kind, wanted)}
	}
	return l, err
}

var errNoDrivers = errors.New("this program was built without drivers")

func (a *Access) openDatabase(ctx context.Context, l link, writing bool) (database.Conn, error) {
	if a.hub.drivers.Database == nil {
		return nil, errNoDrivers
	}
	options := database.Options{Resolve: a.folder.Resolve, ReadOnly: true}
	if writing {
		options = database.Options{Resolve: a.folder.ResolveWritable}
	}
	return a.hub.drivers.Database(ctx, l.kind, l.value, options)
}

func (a *Access) openDriver(ctx context.Context, l link, writing bool) (database.Driver, error) {
	conn, err := a.openDatabase(ctx, l, writing)
	driver, _ := conn.(database.Driver) // linkFor has seen to that
	return driver, err
}

func (a *Access) openBucket(l link, name string) (Bucket, error) {
	if a.hub.drivers.Bucket == nil {
		return nil, errNoDrivers
	}
	return a.hub.drivers.Bucket(l.value, name)
}

// state changes when a SQLite file does. Of other systems that cannot be known.
func (a *Access) state(l link) (state string) {
	var file struct{ Path string }
	if l.kind != database.SQLite || json.Unmarshal(l.value, &file) != nil {
		return ""
	}
	path, _ := a.folder.Resolve(file.Path) // opening it will say what is wrong
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err == nil && info.Size() > 0 {
			state += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return state
}

// Mask hides the secrets of the resources that have been used.
func (a *Access) Mask(text string) string {
	if a.resources == nil {
		return text
	}
	return a.resources.Mask(text)
}

var hints = map[reach.Reason]string{
	reach.Unreachable:     "check the host and port, and that the server is running",
	reach.BadCertificate:  "give the resource the certificate of the authority that signed the server's",
	reach.BadLogin:        "check the resource's user and password, or its key or token",
	reach.UnknownDatabase: "check the name in the resource, and that the login has rights to it",
}

// Explain makes an Error of what went wrong while doing something.
func (a *Access) Explain(err error, doing diag.Text) error {
	const longest = 600
	if _, known := errors.AsType[*Error](err); known || err == nil || errors.Is(err, connect.ErrStale) {
		return err
	}
	said, reason := []rune(a.Mask(err.Error())), reach.ReasonOf(err)
	if len(said) > longest {
		said = append(said[:longest], '…')
	}
	explained := &Error{Code: string(reason), Message: diag.Textf("cannot %s: %s", doing, diag.Data(string(said)))}
	if hint, ok := hints[reason]; ok {
		explained.Hint, explained.Param = diag.Textf("%s", hint), connectionParam
	}
	return explained
}
