package spark

import (
	"context"
	"errors"
	"fmt"

	"headrace/shared/plan"
	"headrace/shared/sparksql"
)

var saveModes = map[string]string{"": "OVERWRITE", "overwrite": "OVERWRITE", "append": "APPEND", "error": "ERROR_IF_EXISTS"}

// Replaces reports whether saving to a target would delete rows. Spark empties a folder before it
// writes there, so it is an error if the folder holds anything but an earlier output.
func (s *Session) Replaces(ctx context.Context, target plan.Target) (bool, error) {
	var files, others int64
	var err error
	if target.Format == plan.Catalog {
		_, err = s.fields(ctx, sparksql.Table(target.Path))
	} else {
		all := sparksql.Files("binaryFile", Literally(target.Path), sparksql.Setting{Name: "recursiveFileLookup", Value: "true"})
		err = s.Scan(ctx, fmt.Sprintf("SELECT count(*) || ' ' || count_if(NOT startswith(_metadata.file_name, 'part-') AND NOT endswith(url_decode(replace(path, '+', '%%2B')), %s)) FROM %s",
			sparksql.Quote(target.Path), all), &files, &others)
	}
	switch missing, ok := errors.AsType[*Error](err); {
	case ok && missing.IsMissing():
		return false, nil
	case err != nil:
		return false, err
	case others > 0:
		return false, &Error{Kind: BadFile, Message: "the folder holds files that Spark did not write, and writing there would delete them"}
	case target.WriteMode == "error":
		return false, &Error{Kind: BadFile, Message: `the table exists; pass write_mode="overwrite" or "append"`}
	default:
		return target.WriteMode == "overwrite" || files > 0, nil
	}
}

// Hold computes a sink's rows now, onto the workers' disks, and returns a sink that saves those.
func (s *Session) Hold(ctx context.Context, sink sparksql.Sink) (sparksql.Sink, error) {
	table := fmt.Sprint("held_", len(s.held))
	s.held = append(s.held, table)
	err := s.exec(ctx, "CACHE TABLE "+table+" OPTIONS ('storageLevel' 'DISK_ONLY') AS "+sink.Query)
	sink.Query = "SELECT * FROM " + table
	return sink, err
}

// Write saves a sink's rows at the target, and returns how many there were. They appear only once all are written.
func (s *Session) Write(ctx context.Context, sink sparksql.Sink, target plan.Target) (rows int64, err error) {
	counted := object{"input": query(sink.Query), "name": "written", "metrics": []object{{"expressionString": object{"expression": "count(1) AS n"}}}}
	write := object{"input": object{"collectMetrics": counted, "common": object{"planId": 1}}, "mode": "SAVE_MODE_" + saveModes[target.WriteMode]}
	if target.Format == plan.Catalog {
		write["table"] = object{"tableName": sparksql.Table(target.Path), "saveMethod": "TABLE_SAVE_METHOD_SAVE_AS_TABLE"}
	} else {
		options := object{}
		for _, option := range sink.Options {
			options[option.Name] = option.Value
		}
		write["path"], write["source"], write["options"] = target.Path, sink.Format, options
	}
	err = s.execute(ctx, object{"command": object{"writeOperation": write}}, func(reply response) error {
		for _, metrics := range reply.ObservedMetrics {
			for _, value := range metrics.Values {
				rows = value.Long
			}
		}
		return nil
	})
	return rows, err
}
