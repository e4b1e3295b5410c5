package agent

import (
	"headrace/server/internal/llm"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/types"
)

// Scene is what a task is about. It may hold cell values, marked as such; a model gets none of them.
type Scene struct {
	Tables []Table
	// Connections are those that the task may be about. A database's tables are among Tables.
	Connections []Connection
	// NoFiles leaves out the list of files, for a task that reads none.
	NoFiles bool
	// Pipeline may be nil.
	Pipeline *change.Pipeline
	// Pinned are the ids of the steps that the task is about. If there are any, only they and their upstream are shown.
	Pinned []string
	// Excerpts are the texts that the task is about, other than a pipeline.
	Excerpts []Excerpt
	// History is the chat so far, oldest first.
	History []Exchange
	// Shared is set if the user has shared data or a file's text, which the history may quote.
	Shared bool
	// Details are further lines about the pipeline, such as its runs, the most important first.
	Details []diag.Text
	// Restored are the texts from the data that earlier replies put into the pipeline. They stay
	// hidden after the step or the value that they came from has gone.
	Restored []string
	// Failure is set if the task is about a failed run.
	Failure *Failure
	// Trial is set if it is about a run that has ended.
	Trial *Trial
	// Request and Images are the user's own, and are sent as they are.
	Request string
	Images  []llm.Image
	// Attachments are named, and read through tools.
	Attachments []Attachment
}

// Attachment is a text file that the user gave to the chat, or a folder of so many Files.
type Attachment struct {
	Name         string
	Bytes, Files int
}

// Table is a data file, one sheet of a workbook, or a database's table.
type Table struct {
	// Connection and Schema say where a database's table is. File is then its name.
	Connection, Schema string
	File               string
	Format             string
	Sheet              string
	// HasHeaderRow means that the columns are named after a row of the file.
	HasHeaderRow bool
	// Columns is empty if they are not known.
	Columns []types.Column
}

// Failure is what a model may know of a failed run.
type Failure struct {
	// StepID is the step to blame, if there is one.
	StepID string
	// StepName names it if it is no longer in the pipeline.
	StepName string
	Class    string
	// SharedText is the error in full, data included. Only the user's own act may set it.
	SharedText string
}
