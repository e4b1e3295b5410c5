package connect

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"headrace/shared/plan"
)

// DescribeFields answers a need for a source that is kept elsewhere, and has these columns.
func DescribeFields(source plan.Source, fields []plan.Field) (fact plan.Fact) {
	d := &description{source: source, layout: plan.Layout{Fields: fields}}
	err := d.pick(nil)
	if err == nil {
		fact.Columns, err = d.frameColumns()
	}
	if err != nil {
		return plan.Fact{Problems: []plan.Problem{plan.Problem(*asProblem(err, source.Path))}}
	}
	fact.Layout = &d.layout
	return fact
}

// DescribeText answers a need for a text source that is kept elsewhere, as if these were all its lines.
func DescribeText(ctx context.Context, source plan.Source, text string) (plan.Fact, error) {
	dir, err := os.MkdirTemp("", "headrace-sample-")
	if err != nil {
		return plan.Fact{}, err
	}
	defer os.RemoveAll(dir)
	// Messages name the file, so it takes the source's name as far as a file can.
	source.Path = strings.TrimSuffix(strings.NewReplacer("*", "_", "?", "_", ":", "_").Replace(filepath.Base(source.Path)), ".gz")
	if !filepath.IsLocal(source.Path) || source.Path == "." {
		source.Path = "data"
	}
	if err := os.WriteFile(filepath.Join(dir, source.Path), []byte(text), 0o600); err != nil {
		return plan.Fact{}, err
	}
	return Folder{Dir: dir}.Describe(ctx, source, Whole)
}
