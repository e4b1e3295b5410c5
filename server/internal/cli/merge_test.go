package cli

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMergeAsAGitDriver(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("HEADRACE_NO_SKIP") != "1" {
		t.Skip("git is not installed")
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/git"})
}
