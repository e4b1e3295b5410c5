package change

import (
	"maps"
	"testing"
)

func TestMergeFiles(t *testing.T) {
	base := Files{"both": "a\nb\nc\n", "dropped": "x\n", "contested": "x\n"}
	ours := Files{"both": "A\r\nb\r\nc\r\n", "new": "n\n"}
	theirs := Files{"both": "a\nb\nC\n", "dropped": "x\n", "contested": "y\n"}
	merged, conflicts := MergeFiles(base, ours, theirs)
	if want := (Files{"both": "A\r\nb\r\nC\r\n", "new": "n\n", "contested": "y\n"}); !maps.Equal(merged, want) {
		t.Errorf("got %q", merged)
	}
	if len(conflicts) != 1 || conflicts[0].File != "contested" {
		t.Errorf("got %+v", conflicts)
	}
	if got := DescribeFiles(base, merged); got != "edits both, edits contested, removes dropped, adds new" {
		t.Errorf("got %q", got)
	}
}
