//go:build spark

package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"headrace/server/internal/connect"
	"headrace/server/internal/runner"
	"headrace/server/internal/servertest"
	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/sparksql"
)

// sparkCluster is nil if HEADRACE_ENGINE names one that is running already.
var sparkCluster *servertest.SparkCluster

func init() {
	startEngine = func() (string, func()) {
		if address := os.Getenv("HEADRACE_ENGINE"); address != "" {
			return address, func() {}
		}
		var err error
		if sparkCluster, err = servertest.Spark(2); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return sparkCluster.Address, sparkCluster.Stop
	}
}

func skipIfRefused(t *testing.T, err error) {
	t.Helper()
	if refused, ok := errors.AsType[refusal](err); ok && refused.Code == sparksql.Refused {
		t.Skip(refused)
	}
}

// TestSparkCases holds Spark to Polars' answers. It may refuse a program, but not get one wrong.
func TestSparkCases(t *testing.T) {
	for _, folder := range []string{"cases", "regressions"} {
		t.Run(folder, func(t *testing.T) {
			eachProgram(t, folder, func(t *testing.T, text string, want table) {
				replay := trial{program: text, want: want}
				ctx, cancel := context.WithTimeout(t.Context(), 4*patience)
				defer cancel()
				replay.got, replay.err = run(ctx, dataFolder, text)
				skipIfRefused(t, replay.err)
				if replay.compare(); replay.verdict.isMismatch() {
					t.Errorf("%s: %s", replay.verdict, replay.detail)
				}
			})
		})
	}
}

// TestSparkExamples is what makes an operation tested: its example gives on Spark what it gives on this machine.
func TestSparkExamples(t *testing.T) {
	folder := &connect.Folder{Dir: t.TempDir()}
	files, _, _ := strings.Cut(sampleFiles, "plain.write_database")
	if _, err := runRequest(t.Context(), runner.Request{Folder: folder, Engine: check.LocalEngine, Text: samples + files}); err != nil {
		t.Fatal(err)
	}
	for _, op := range ops.All() {
		if !sparksql.Tested(op) || sparksql.IsWorkedOut(op) || op.Effect != ops.Pure || isChanging(op) { // writers and tables have tests of their own
			continue
		}
		t.Run(op.Name, func(t *testing.T) {
			t.Parallel()
			want, err := runRequest(t.Context(), runner.Request{Folder: folder, Engine: check.LocalEngine, Text: exampleProgram(op)})
			if err != nil {
				t.Fatal(err)
			}
			got, err := run(t.Context(), folder, exampleProgram(op))
			if err != nil {
				t.Fatalf("%s: %v", op.Example, err)
			}
			want.Ordered = true
			if difference := want.columnDifference(got.Columns) + want.rowDifference(got.Rows); difference != "" {
				t.Errorf("%s: %s", op.Example, difference)
			}
		})
	}
}
