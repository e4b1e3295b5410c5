package connector

import (
	"context"
	"errors"
	"mime"
	"os"
	"path"
	"path/filepath"
	"strings"

	"headrace/server/internal/connect"
	"headrace/server/internal/database"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// Output is a write to a connection. The engine runs Copy, Finish does all that can
// still be undone, and Commit the rest.
type Output interface {
	Copy(query string) string
	Finish(ctx context.Context) error
	Commit(ctx context.Context) error
}

// Create prepares a node whose Op is a *plan.Write with a Remote. The engine writes in scratch.
func (a *Access) Create(node *plan.Node, scratch string) (Output, error) {
	write, _ := node.Op.(*plan.Write)
	w := writing{access: a, node: node, target: write.Target}
	var err error
	if w.link, err = a.linkFor(w.target.Remote, w.target.Format); err != nil {
		return nil, err
	}
	if w.target.Format == plan.Database {
		return &tableOutput{writing: w, Departure: connect.NewDeparture(scratch, node.Columns)}, nil
	}
	name, key := splitAddress(w.target.Path)
	if key == "" || strings.HasSuffix(key, "/") {
		return nil, w.Explain(errors.New("it is a folder, not an object"))
	}
	o, local := &objectOutput{writing: w, key: key}, w.target
	if o.bucket, err = a.openBucket(w.link, name); err != nil {
		return nil, w.Explain(err)
	}
	a.cleanups = append(a.cleanups, o.bucket.Close)
	local.Remote, local.Path = nil, newVersion()+path.Ext(key)
	o.path = filepath.Join(scratch, local.Path)
	o.Output, err = connect.Folder{Dir: scratch}.Create(&plan.Node{Op: &plan.Write{Target: local}, Columns: node.Columns})
	return o, w.Explain(err)
}

type writing struct {
	access *Access
	node   *plan.Node
	target plan.Target
	link   link
}

func (w writing) Explain(err error) error {
	return w.access.Explain(err, diag.Textf("write %q to %q", w.target.Path, w.link.path))
}

// commit runs the step that makes a write visible. Names that are cell values must stay hidden when they are read back.
func (w writing) commit(step func() error) error {
	if err := w.access.folder.NoteWithheld(w.node.Columns); err != nil {
		return w.Explain(err)
	}
	defer w.access.hub.shelf.forget(w.link.id)
	return w.Explain(step())
}

// transaction holds all of a run's writes to one database.
type transaction struct {
	*database.Tx
	committed bool
}

type tableOutput struct {
	writing
	*connect.Departure
}

func (o *tableOutput) Finish(ctx context.Context) error {
	a, remote := o.access, o.target.Remote
	if a.txs[o.link.id] == nil {
		db, err := a.openDriver(ctx, o.link, true)
		if err != nil {
			return o.Explain(err)
		}
		tx, err := database.Begin(ctx, db)
		if err != nil {
			return o.Explain(err)
		}
		a.txs[o.link.id] = &transaction{Tx: tx}
	}
	return o.Explain(a.txs[o.link.id].Write(ctx, database.Write{
		Table: database.Name{Schema: remote.Schema, Table: o.target.Path}, Columns: o.node.Columns,
		IfExists: remote.IfExists, Keys: remote.Keys, Rows: o.Rows(),
	}))
}

func (o *tableOutput) Commit(ctx context.Context) error {
	return o.commit(func() error {
		tx := o.access.txs[o.link.id]
		if tx.committed {
			return nil
		}
		tx.committed = true
		return tx.Commit(context.WithoutCancel(ctx)) // cut off, it would leave the outcome unknown
	})
}

// EndWrites closes the databases that were written to, which undoes what was not committed.
func (a *Access) EndWrites() {
	for _, tx := range a.txs {
		_ = tx.Close() // nothing is left to lose
	}
	clear(a.txs)
}

type objectOutput struct {
	writing
	*connect.Output
	bucket    Bucket
	key, path string
}

func (o *objectOutput) Finish(ctx context.Context) error { return o.Explain(o.Output.Commit(ctx)) }

func (o *objectOutput) Commit(ctx context.Context) error {
	return o.commit(func() error {
		file, err := os.Open(o.path)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		return o.bucket.Put(ctx, o.key, file, info.Size(), mime.TypeByExtension(path.Ext(o.key)))
	})
}
