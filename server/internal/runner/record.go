package runner

import (
	"time"

	"headrace/shared/diag"
)

// Status is how far a run has come.
type Status string

// The statuses. All but Running are final.
const (
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Record is what is kept of one run, whatever kind of item ran.
type Record struct {
	Status  Status    `json:"status"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Stages  []Stage   `json:"stages"`
	// Steps is filled by a profiled run.
	Steps []StepProfile `json:"steps,omitempty"`
	// Written lists the files that the run saved.
	Written []Written `json:"written,omitempty"`
	Failure *Failure  `json:"error,omitempty"`
}

// Stage is a timed part of a run: checking, a writer's query, the result's.
type Stage struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// StepRef says which step of the text that ran is meant.
type StepRef struct {
	Index int       `json:"index"`
	Op    string    `json:"op"`
	Line  int       `json:"line"`
	Span  diag.Span `json:"span"`
}

// StepProfile is what one step gave and cost when it ran on its own.
type StepProfile struct {
	Step    StepRef `json:"step"`
	Rows    int64   `json:"rows"`
	Seconds float64 `json:"seconds"`
}

// Written is a file, an object or a table that a run saved.
type Written struct {
	// Connection is empty for a file of the data folder.
	Connection string `json:"connection,omitempty"`
	Path       string `json:"path"`
	Rows       int64  `json:"rows"`
}

// Failure is why a run ended early.
type Failure struct { //nolint:errname // first of all a part of the record
	// Class is free of data, so a model may see it: one of the constants below, or the
	// code of a guard in the compiled query, such as "cast".
	Class string `json:"class"`
	// Step is nil if no step is to blame.
	Step *StepRef `json:"step,omitempty"`
	// Message is for the user. Cell values and DuckDB's own words are marked as data.
	Message diag.Text `json:"message"`
	Hint    diag.Text `json:"hint,omitempty"`
}

// The classes of failure that do not come from a guard.
const (
	ClassCheck      = "check" // the program has errors; see its diagnostics
	ClassNoResult   = "no-result"
	ClassNoColumn   = "no-column" // a question names a column that the frame lacks
	ClassCancelled  = "cancelled" // the context ended
	ClassMemory     = "out-of-memory"
	ClassCrash      = "crash"      // the engine's process died
	ClassFile       = "file"       // a file could not be read or written
	ClassConnection = "connection" // a database, a bucket or an API failed
	ClassData       = "data"       // DuckDB refused a value
	ClassCluster    = "cluster"    // Spark failed, for another reason than a value or a file
	ClassTooLarge   = "too-large"  // more rows than come back from a cluster
	ClassInternal   = "internal"
)

// Error returns the message with its data, so it is for the user alone.
func (f *Failure) Error() string { return f.Message.String() }

// Progress says what a run is doing.
type Progress struct {
	Stage string `json:"stage"`
	// Fraction is how much of the stage is done, from 0 to 1, or negative if that is not known.
	Fraction float64 `json:"fraction"`
}
