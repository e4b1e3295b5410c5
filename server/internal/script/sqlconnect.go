package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/database"
	"headrace/shared/openflow"
)

func (s *Session) connect(ctx context.Context, job Job, path string, resource json.RawMessage) (_ Querier, err error) {
	config, kind := s.runtime.config, dialects[job.Language].resourceType
	switch {
	case job.Language == DuckDB && config.OpenDuckDB != nil:
		return s.openDuckDB(ctx, job)
	case job.Language == DuckDB || config.OpenDatabase == nil:
		return nil, errors.New("SQL scripts cannot run here")
	case path != "" && job.Resource == nil:
		return nil, fmt.Errorf("there is no resource %s", path)
	case path != "":
		if datatable, ok := openflow.DatatableResource(path); ok {
			path = datatable
		}
		if resource, err = job.Resource(path); err != nil {
			return nil, err
		}
	}
	if !gjson.ParseBytes(resource).IsObject() {
		return nil, fmt.Errorf("the argument %s must be a %s resource, such as \"$res:f/folder/name\"", databaseParam, kind)
	}
	var options database.Options
	if files := s.options.Files; files.Dir != "" {
		options.Resolve = files.ResolveWritable
		if kind == database.SQLite && files.IsReadOnly(gjson.GetBytes(resource, "path").String()) {
			options = database.Options{Resolve: files.Resolve, ReadOnly: true}
		}
	}
	return config.OpenDatabase(ctx, kind, resource, options)
}

var duckDBWrites = pattern(`(?i)\b(copy|export)\b`)

func (s *Session) openDuckDB(ctx context.Context, job Job) (Querier, error) {
	files, open := s.options.Files, s.runtime.config.OpenDuckDB
	if s.options.Branched && duckDBWrites().MatchString(job.Code) {
		if err := files.Unshare(); err != nil {
			return nil, fmt.Errorf("copying the files that a fork shares: %w", err)
		}
	}
	if len(files.Mounts) == 0 {
		return open(ctx, absolute(files.Dir), "")
	}
	// DuckDB may write wherever it may read, so it gets copies of the mounted files that the job names.
	copies, err := os.MkdirTemp("", "headrace-mounts-")
	if err != nil {
		return nil, err
	}
	conn := copyingQuerier{copies: copies}
	if err = files.CopyMounted(textsOf(job), copies); err == nil {
		conn.Querier, err = open(ctx, absolute(files.Dir), copies)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(copies))
	}
	return conn, nil
}

// textsOf returns whatever a SQL job has between quotes, or is given as an argument or a default.
func textsOf(job Job) []string {
	texts := strings.FieldsFunc(job.Code, func(c rune) bool { return c == '\'' || c == '"' })
	for _, each := range parseSQL(job.Language, job.Code).params {
		texts = append(texts, string(each.Default))
	}
	for _, value := range gjson.GetBytes(job.Args, "@values|@flatten").Array() {
		texts = append(texts, value.String())
	}
	return texts
}

type copyingQuerier struct {
	Querier
	copies string
}

func (q copyingQuerier) Close() error { return errors.Join(q.Querier.Close(), os.RemoveAll(q.copies)) }
