package spark

import (
	"errors"
	"reflect"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func TestFromAddress(t *testing.T) {
	none := map[string]string{}
	for address, want := range map[string]Cluster{
		"sc://localhost":                             {Host: "localhost", Token: "default", Headers: none},
		"sc://spark.invalid:443/;token=YQ==":         {Host: "spark.invalid", Port: "443", Token: "YQ==", TLS: true, Headers: none},
		"sc://[::1]/;use_ssl=true;user_id=a%20b;x=y": {Host: "::1", Token: "default", TLS: true, User: "a b", Headers: map[string]string{"x": "y"}},
	} {
		if got, err := FromAddress(address, "default"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", address, got, err)
		}
	}
	for _, address := range []string{"sc://", "sc://host:port", "sc://host/path", "sc://host/;token"} {
		if _, err := FromAddress(address, ""); err == nil {
			t.Errorf("%s was taken", address)
		}
	}
}

func TestProgressIsUnknownBetweenStages(t *testing.T) {
	if none, some, all := fractionDone(0, 0), fractionDone(1, 4), fractionDone(4, 4); none >= 0 || some != 0.25 || all >= 0 {
		t.Errorf("got %v, %v and %v", none, some, all)
	}
}

func TestExplain(t *testing.T) {
	for said, want := range map[string]Error{
		"[USER_RAISED_EXCEPTION] HR:cast:2:two\nlines SQLSTATE: P0001":                                        {BadValue, "USER_RAISED_EXCEPTION", "HR:cast:2:two\nlines"},
		"[ARITHMETIC_OVERFLOW] long overflow. Use 'try_add' to tolerate overflow. SQLSTATE: 22003\n== SQL ==": {BadValue, "ARITHMETIC_OVERFLOW", "long overflow."},
		"[PATH_NOT_FOUND] Path does not exist: file:/a. SQLSTATE: 42K03":                                      {BadFile, "PATH_NOT_FOUND", "Path does not exist: file:/a."},
		"Job aborted due to stage failure: ExecutorLostFailure\nDriver stacktrace:":                           {Failed, "", "Job aborted due to stage failure: ExecutorLostFailure"},
	} {
		if got, ok := errors.AsType[*Error](explain(status.Error(codes.Internal, said))); !ok || *got != want {
			t.Errorf("%q: got %+v", said, got)
		}
	}
}
