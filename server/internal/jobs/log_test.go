package jobs

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTailOfALog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.log")
	if err := os.WriteFile(path, []byte("first\né last"), 0o600); err != nil {
		t.Fatal(err)
	}
	for request, want := range map[LogRequest]LogPart{
		{Tail: 13}:           {Text: "first\né last"},
		{Tail: 7}:            {Text: "é last", Cut: true},
		{Tail: 6}:            {Text: " last", Cut: true},
		{Tail: 7, Offset: 6}: {Text: "é last"},
		{Tail: 7, Offset: 9}: {Text: "last"},
	} {
		want.Offset, want.Ended = 13, true
		if got, err := readLog(path, request, true); got != want || err != nil {
			t.Errorf("%+v gives %+v, %v", request, got, err)
		}
	}
}
