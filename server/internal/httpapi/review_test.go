package httpapi

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"headrace/server/internal/workspace"
)

func TestASwapWaitsToBeConfirmed(t *testing.T) {
	s := newSite(t)
	s.upload("orders.csv", "id,amount\n1,10\n")
	s.pipeline(`big = ff.read_csv("orders.csv").filter(ff.col("amount") > 5)`)
	rows := func() string {
		return rowsOf(decoded[workspace.Preview](s.call("GET", "/api/files/rows?name=orders.csv", nil)).Page)
	}
	old := rows()
	swap := decoded[workspace.Swap](s.call("POST", "/api/files/swaps?name=orders.csv&from=march.csv", "id,total\n2,20\n"))
	if len(swap.Breaks) != 1 || swap.Breaks[0].Step != "big" || rows() != old {
		t.Fatalf("got %+v, and rows %s", swap, rows())
	}
	s.call("POST", "/api/files/swaps/"+swap.ID, nil)
	if got := rows(); !strings.Contains(got, "20") {
		t.Errorf("after the swap the rows are %s", got)
	}
	s.call("POST", "/api/files/swaps/"+swap.ID, nil).refused(404, "no longer waiting")
	s.call("POST", "/api/files/swaps?name=../orders.csv", "a\n").refused(422, "outside")
	s.call("GET", "/api/files/rows?name=gone.csv", nil).refused(404, "no file")
}

func TestAServerFailureShowsNoPath(t *testing.T) {
	full := &fs.PathError{Op: "write", Path: "/srv/data/a.csv", Err: syscall.ENOSPC}
	if got := asAPIError(full).Detail; strings.Contains(got, "/srv") || !strings.Contains(got, syscall.ENOSPC.Error()) {
		t.Errorf("a full disk gave %q", got)
	}
	if got := asAPIError(errors.New("opening /srv/data: odd")); got.Status != 500 || strings.Contains(got.Detail, "/srv") {
		t.Errorf("got %+v", got)
	}
}
