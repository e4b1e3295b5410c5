package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"

	"headrace/server/internal/connect"
	"headrace/server/internal/connector"
	"headrace/server/internal/engine"
	"headrace/server/internal/spark"
	"headrace/shared/check"
	"headrace/shared/clip"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/sparksql"
	"headrace/shared/sqlgen"
)

// longestQuoted is the most characters of a cell, or of DuckDB's words, that a message holds.
const longestQuoted = 500

const locatingStage = "find the failing step"

// blamed is an error that arose while node, or something before it, was computed.
type blamed struct {
	node *plan.Node
	error
}

func (b *blamed) Unwrap() error { return b.error }

func blame(node *plan.Node, err error) error {
	if err == nil {
		return nil
	}
	return &blamed{node, err}
}

// located is an error that is known to be a step's own.
type located struct {
	step *check.Step
	error
}

func (l *located) Unwrap() error { return l.error }

// fileError is a failure to create or save an output.
type fileError struct{ error }

func (f fileError) Unwrap() error { return f.error }

// RecoverInto is deferred so that a bug in the checker, the compiler or a reader ends one run, and not the server.
func RecoverInto(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("recovered from a panic", "cause", cause, "stack", string(debug.Stack()))
		*err = fmt.Errorf("a fault in Headrace: %v", cause)
	}
}

// guardFault matches what a compiled query raises itself. It is anchored, so a cell that
// DuckDB quotes in another error cannot pass for one.
var guardFault = regexp.MustCompile(`(?s)^(?:Invalid Input Error: )?` + sqlgen.FaultPrefix + `([a-z_-]+):(\d*):?(.*)$`)

// locate runs the steps in turn.
func (j local) locate(ctx context.Context, err error) error {
	kind, fromEngine := engine.KindOf(err)
	culprit, isBlamed := errors.AsType[*blamed](err)
	_, isLocated := errors.AsType[*located](err)
	if !fromEngine || !isBlamed || isLocated || kind == engine.Crashed {
		return err
	}
	if fault := j.fault(err); fault != nil && fault.Step != nil {
		return err
	}
	var stepErr error
	_ = j.stage(locatingStage, func() error {
		defer RecoverInto(&stepErr)
		_, stepErr = j.runSteps(ctx, []*plan.Node{culprit.node})
		return stepErr
	})
	// Alone, a step may run out of memory on rows that the whole query never held.
	if stepKind, ok := engine.KindOf(stepErr); ok && stepKind == kind {
		return stepErr
	}
	return err
}

// explain turns any error into what the user, and in part a model, is told.
func (j *job) explain(ctx context.Context, err error) *Failure {
	if ctx.Err() != nil && !j.unstoppable {
		return &Failure{Class: ClassCancelled, Message: diag.Textf("the run was stopped")}
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	failure := j.classify(err)
	if failure.Step != nil || failure.Class == ClassCrash {
		return failure
	}
	if known, ok := errors.AsType[*located](err); ok {
		failure.Step = j.ref(known.step)
	} else if culprit, ok := errors.AsType[*blamed](err); ok {
		failure.Step = j.ref(j.stepOf(culprit.node))
	}
	return failure
}

func (j *job) classify(err error) *Failure {
	if outside, ok := errors.AsType[*connector.Error](err); ok {
		return &Failure{Class: ClassConnection, Message: outside.Message, Hint: outside.Hint}
	}
	if said, ok := errors.AsType[*spark.Error](err); ok {
		return j.sparkFailure(said)
	}
	if refusal, ok := errors.AsType[*sparksql.Refusal](err); ok {
		return &Failure{Class: ClassCheck, Message: refusal.Message("a step")}
	}
	said := diag.Data(plainly(err.Error()))
	kind, fromEngine := engine.KindOf(err)
	if !fromEngine {
		_, isOutput := errors.AsType[fileError](err)
		_, isPath := errors.AsType[*fs.PathError](err)
		switch {
		case errors.Is(err, connect.ErrStale):
			return fileChanged()
		case isOutput || isPath:
			return &Failure{Class: ClassFile, Message: said}
		default:
			return &Failure{Class: ClassInternal, Message: said}
		}
	}
	if failure := j.fault(err); failure != nil {
		return failure
	}
	switch kind {
	case engine.OutOfMemory:
		return &Failure{
			Class:   ClassMemory,
			Message: diag.Textf("the run needs more memory than its limit allows"),
			Hint:    diag.Textf("raise --memory-limit, or keep fewer rows or columns before this step"),
		}
	case engine.Crashed:
		return &Failure{
			Class:   ClassCrash,
			Message: diag.Textf("the engine stopped unexpectedly (%s)", said),
			Hint:    diag.Textf("if the machine ran out of memory, a lower --memory-limit makes the run spill to disk sooner"),
		}
	case engine.BadFile:
		return &Failure{Class: ClassFile, Message: said}
	case engine.BadQuery:
		return &Failure{Class: ClassInternal, Message: diag.Textf("the engine refused the query: %s", said)}
	default:
		failure := &Failure{Class: ClassData, Message: said}
		if text := said.String(); strings.HasPrefix(text, "Overflow in") && !strings.Contains(text, " INT64") {
			failure.Hint = diag.Textf("the result does not fit its integer type; date parts and counts are narrow, so .cast(ff.Int64) them first")
		}
		return failure
	}
}

// fault explains an error that a guard raised, and returns nil for any other.
func (j *job) fault(err error) *Failure {
	parts := guardFault.FindStringSubmatch(err.Error())
	if parts == nil {
		return nil
	}
	code, step, value := parts[1], parts[2], shorten(parts[3])
	failure := &Failure{Class: code, Message: ops.FaultMessage(code, value)}
	switch {
	case code == "guess": // the whole file was found to fit before it was scanned
		failure = fileChanged()
	case code == "nanoseconds":
		failure.Message = diag.Textf("a Parquet column holds %s, which is finer than a microsecond", diag.Data(value))
		failure.Hint = diag.Textf("pass cut_nanoseconds=True to read_parquet")
	case failure.Message == nil:
		return nil
	}
	if index, err := strconv.Atoi(step); err == nil && j.checked.Program != nil && index < len(j.checked.Program.Steps) {
		failure.Step = j.ref(j.checked.Program.Steps[index])
	}
	return failure
}

func fileChanged() *Failure {
	return &Failure{Class: ClassFile, Message: diag.Textf("a file changed while it was being read"), Hint: diag.Textf("run again")}
}

var (
	errorPrefix = regexp.MustCompile(`^[A-Za-z ]+ Error: `)
	// queryExcerpt shows generated SQL and its column names, which mean nothing to the user.
	queryExcerpt = regexp.MustCompile(`(?s)( when casting from source column \w+)?\s*\nLINE \d+:.*`)
)

// plainly trims a message of DuckDB's to what helps the user, on one line.
func plainly(message string) string {
	message = queryExcerpt.ReplaceAllString(errorPrefix.ReplaceAllString(message, ""), "")
	return shorten(strings.Join(strings.Fields(message), " "))
}

func shorten(text string) string { return clip.Runes(text, longestQuoted) }
