package connector

import (
	"cmp"
	"context"
	"encoding/json"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
	"headrace/server/internal/rest"
	"headrace/server/internal/spark"
	"headrace/shared/diag"
)

// IsConnection reports whether resources of a type can be tested.
func IsConnection(resourceType string) bool {
	return database.IsDatabase(resourceType) || resourceType == S3 || resourceType == rest.Type || resourceType == spark.Type
}

// Schema lists a database's tables. With fresh set, all that was kept of the connection is read anew.
func (a *Access) Schema(ctx context.Context, path string, fresh bool) ([]database.Table, error) {
	l, err := a.link(path)
	if err != nil {
		return nil, err
	}
	if fresh {
		a.hub.shelf.forget(l.id)
	}
	tables, err := kept(ctx, a, []string{l.id + "schema" + a.state(l)}, func(ctx context.Context, _ string) ([]database.Table, error) {
		conn, err := a.openDatabase(ctx, l, false)
		if err != nil {
			return nil, err
		}
		defer conn.Close()
		return conn.Schema(ctx)
	})
	return tables, a.Explain(err, diag.Textf("list the tables of %q", path))
}

// Test connects and signs in with a resolved value, which need not be saved.
func (a *Access) Test(ctx context.Context, resourceType string, value json.RawMessage) error {
	ctx, cancel := context.WithTimeout(ctx, 2*reach.Timeout)
	defer cancel()
	return a.Explain(a.test(ctx, link{kind: resourceType, value: value}), diag.Textf("connect"))
}

func (a *Access) test(ctx context.Context, l link) error {
	switch l.kind {
	case S3:
		bucket, err := a.openBucket(l, "")
		if err != nil {
			return err
		}
		defer bucket.Close()
		return bucket.Ping(ctx)
	case spark.Type:
		cluster, err := spark.FromResource(l.value)
		if err != nil {
			return err
		}
		return spark.Ping(ctx, cluster)
	case rest.Type:
		client, err := rest.Open(json.RawMessage(cmp.Or(string(l.value), "{}")))
		if err != nil {
			return err
		}
		defer client.Close()
		return client.Ping(ctx)
	default:
		conn, err := a.openDatabase(ctx, l, false)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// Cluster returns how to reach the Spark cluster that a resource names.
func (a *Access) Cluster(path string) (spark.Cluster, error) {
	l, err := a.link(path)
	if err != nil {
		return spark.Cluster{}, err
	}
	if l.kind != spark.Type {
		return spark.Cluster{}, &Error{Code: "wrong-connection", Message: diag.Textf("%q is a %s resource, and an engine is a spark one", path, l.kind)}
	}
	return spark.FromResource(l.value)
}
