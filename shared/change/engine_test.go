package change

import (
	"testing"

	"headrace/shared/check"
)

func TestSetEngine(t *testing.T) {
	const local = "import flowfile as ff  # kept\n\n# Orders\norders = ff.from_dict({\"n\": [1]})\n"
	files := Files{CodeFile: local}
	for _, resource := range []string{"f/team/spark", "f/team/other", ""} {
		files = Open(files, check.Options{}).SetEngine(resource)
		if program := check.Check(files[CodeFile], check.Options{}); program.Engine != resource || len(program.Diagnostics) > 0 {
			t.Errorf("on %q: %v in\n%s", program.Engine, program.Diagnostics, files[CodeFile])
		}
	}
	if files[CodeFile] != local {
		t.Errorf("choosing a cluster and going back left\n%s", files[CodeFile])
	}
}
