package runner

import (
	"fmt"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/servertest"
)

func TestUnreachableCluster(t *testing.T) {
	service := New(Config{})
	defer service.Close()
	address := fmt.Sprintf("127.0.0.1:%d", servertest.FreePorts(1)[0])
	request := Request{Folder: &connect.Folder{Dir: t.TempDir()}, Engine: "sc://" + address + "/;token=" + servertest.Password}
	for _, code := range []string{`df = ff.read_parquet("orders")`, `ff.from_dict({"n": [1]}).write_parquet("out")`} {
		request.Text = "import flowfile as ff\n" + code
		record := service.Run(t.Context(), request, RunOptions{}).Record
		if failure := record.Failure; failure == nil || failure.Class != ClassConnection || record.Written != nil ||
			!strings.Contains(failure.Error(), "cannot connect to Spark at "+address) || strings.Contains(failure.Error(), servertest.Password) {
			t.Errorf("%s: %+v", code, failure)
		}
	}
}

// A model's text may not send the cluster anywhere that the user has not.
func TestClusterWaitsForApprovalOfANewHost(t *testing.T) {
	service := New(Config{})
	defer service.Close()
	approved := "import flowfile as ff\n"
	checked, err := service.Check(t.Context(), Request{
		Folder: &connect.Folder{Dir: t.TempDir()}, Engine: fmt.Sprintf("sc://127.0.0.1:%d", servertest.FreePorts(1)[0]),
		Approved: &approved, Text: approved + `df = ff.read_parquet("s3a://lake/orders")`,
	})
	if err != nil || len(checked.Program.Diagnostics) > 0 || checked.Program.Needs[0].Source == nil {
		t.Errorf("the cluster was asked: %v %v", err, checked.Program.Diagnostics)
	}
}
