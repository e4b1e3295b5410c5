package engine

import (
	"headrace/server/internal/database"
	"headrace/shared/types"
)

// childEnv marks a process as an engine. Its value is the folder for its temporary files.
const childEnv = "HEADRACE_ENGINE_DIR"

// request is what the parent writes, as gob, to the child's standard input.
type request struct {
	Verb verb
	SQL  string
	// Types say how to encode the columns of a query.
	Types []types.Type
	// Temporary are paths for the child to remove if the parent dies.
	Temporary []string
	// Args are bound to the placeholders of a statement.
	Args []database.Arg
	// Folder, if set, becomes the working folder.
	Folder string
}

type verb int

const (
	execute verb = iota
	query
	describe
	statement
)

// reply is part of the answer to a request. The last part has Done set.
type reply struct {
	// Progress is set on a part that carries nothing else.
	Progress float64
	// Rows holds JSON arrays, each followed by a line feed.
	Rows    []byte
	Done    bool
	Changed int64
	Columns []types.Column
	Err     *Error
}

// ErrorKind is the part of an Error that is free of data.
type ErrorKind int

// The kinds of error.
const (
	BadValue    ErrorKind = iota // a value could not be converted or computed
	BadQuery                     // the SQL does not parse or bind
	BadFile                      // a file is missing, unreadable or out of bounds
	OutOfMemory                  // the memory limit was reached by work that cannot spill
	Crashed                      // the process or its database is gone, and the session with it
)

// Error is a failure inside DuckDB. Its Message may quote cells.
type Error struct {
	Kind    ErrorKind
	Message string
}

func (e *Error) Error() string { return e.Message }
