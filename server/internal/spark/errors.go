package spark

import (
	"regexp"
	"strings"
	"sync"

	"github.com/apache/spark-connect-go/spark/sparkerrors"
	"google.golang.org/grpc/codes"

	"headrace/server/internal/reach"
)

// Kind says what sort of thing went wrong on a cluster.
type Kind int

// The kinds.
const (
	Failed   Kind = iota // the cluster itself, as when it loses more workers than it can bear
	BadValue             // a value was refused, by Spark or by a guard in the query
	BadFile              // a file or a table is missing, or cannot be read or written
	BadQuery
)

// Error is Spark's refusal of a statement. Its Message may hold cell values.
type Error struct {
	Kind Kind
	// Class is Spark's name for the error, such as CAST_OVERFLOW.
	Class   string
	Message string
}

func (e *Error) Error() string { return e.Message }

// IsMissing reports whether a path or a table does not exist.
func (e *Error) IsMissing() bool {
	return e.Class == "PATH_NOT_FOUND" || e.Class == "TABLE_OR_VIEW_NOT_FOUND"
}

// innermost finds the error that a message is about, inside any that only say which task met it.
var innermost = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\[([A-Z][A-Z0-9_]+)[A-Z0-9_.]*\] (.*?) ?SQLSTATE: (\w\w)`)
})

// advice matches the sentences that tell a user of Spark what to type, which is of no use to ours.
var advice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?s)\\s(Use [`']try_|If necessary set|Correct the value as per|Verify the spelling|Choose a different name).*")
})

func explain(err error) error {
	said := sparkerrors.FromRPCError(err)
	switch said.Code {
	case codes.Unauthenticated, codes.PermissionDenied:
		return reach.Errorf(reach.BadLogin, "%s", said.Message)
	case codes.Unavailable, codes.DeadlineExceeded, codes.Canceled:
		// gRPC keeps only the text of what failed.
		if strings.Contains(said.Message, "x509: ") {
			return reach.Errorf(reach.BadCertificate, "%s", innerText(said.Message))
		}
		return reach.Errorf(reach.Unreachable, "%s", innerText(said.Message))
	}
	failure := &Error{}
	failure.Message, _, _ = strings.Cut(said.Message, "\n")
	parts := innermost().FindStringSubmatch(said.Message)
	if parts == nil {
		return failure
	}
	failure.Class, failure.Message = parts[1], advice().ReplaceAllString(parts[2], "")
	switch state := parts[3]; {
	case state == "22" || state == "P0":
		failure.Kind = BadValue
	case state == "KD" || state == "58" || failure.IsMissing():
		failure.Kind = BadFile
	case state == "42":
		failure.Kind = BadQuery
	}
	return failure
}

func innerText(message string) string {
	return strings.Trim(strings.NewReplacer("connection error: desc = ", "", "transport: ", "").Replace(message), `"`)
}
