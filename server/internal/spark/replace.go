package spark

import (
	"context"
	"path"
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/sparksql"
)

// Spark deletes an output before it writes the new one, and Spark Connect cannot rename a folder.
// So the new rows are first saved beside it, and one whole version is in storage at every moment.

// WriteSpare saves a sink's rows beside the target. Close discards them, unless Replace has begun.
func (s *Session) WriteSpare(ctx context.Context, sink sparksql.Sink, target plan.Target) error {
	folder, name := path.Split(strings.TrimRight(target.Path, "/"))
	if strings.HasSuffix(folder, "://") || strings.Trim(name, ".") == "" {
		return &Error{Kind: BadFile, Message: "an output is replaced by way of a copy beside it, so its path has to end in a folder's name"}
	}
	s.spares = append(s.spares, sparksql.SpareOf(target))
	_, err := s.Write(ctx, sink, sparksql.SpareOf(target))
	return err
}

// Replace follows WriteSpare. If it fails the spare stays, since the target may be gone.
func (s *Session) Replace(ctx context.Context, sink sparksql.Sink, target plan.Target) (rows int64, err error) {
	spare := sparksql.SpareOf(target)
	s.spares = slices.DeleteFunc(s.spares, func(other plan.Target) bool { return other.Path == spare.Path })
	if rows, err = s.Write(ctx, sink, target); err == nil {
		s.discard(ctx, spare)
	}
	return rows, err
}

// discard drops a spare table, and empties a spare folder, which Spark has no way to delete.
// If that fails no harm is done, and the next spare overwrites this one.
func (s *Session) discard(ctx context.Context, spare plan.Target) {
	if spare.Format == plan.Catalog {
		_ = s.exec(ctx, "DROP TABLE IF EXISTS "+sparksql.Table(spare.Path))
	} else {
		_, _ = s.Write(ctx, sparksql.Sink{Query: "SELECT '' AS line LIMIT 0", Format: "text"}, spare)
	}
}
