package cli

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"headrace/server/internal/testprog"
)

func TestMergeAsAGitDriver(t *testing.T) {
	testprog.Need(t, "git")
	testscript.Run(t, testscript.Params{Dir: "testdata/git"})
}
