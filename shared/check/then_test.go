package check_test

import (
	"reflect"
	"testing"

	"headrace/shared/check"
)

func TestThenIsAsCheckingTheWhole(t *testing.T) {
	start := header + "keys = ['status']\ngrouped = orders.group_by(keys)\n"
	more := "totals = grouped.agg(ff.col('amount').sum())\nwrong = orders.select(keys + ['amout'])\nleft = tried\n"
	whole, before := checked(start+more, check.Options{}), checked(start, check.Options{})
	before.Then("tried = orders.head()\ndel keys\n", before.Facts())
	after := before.Then(more, before.Facts())
	if len(after.Diagnostics) != 2 || !reflect.DeepEqual(after.Diagnostics, whole.Diagnostics) {
		t.Errorf("the diagnostics are %v, and of the whole %v", after.Diagnostics, whole.Diagnostics)
	}
	if got, want := after.Bindings[0].Frame, whole.Bindings[3].Frame; got.Node == nil || !reflect.DeepEqual(got.Schema, want.Schema) {
		t.Errorf("the columns are %v, and in the whole %v", got.Schema, want.Schema)
	}
}
