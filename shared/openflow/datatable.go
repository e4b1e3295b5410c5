package openflow

import "strings"

// DatatableResource returns the path of the PostgreSQL resource that a name such as datatable://main stands for.
func DatatableResource(database string) (path string, ok bool) {
	name, ok := strings.CutPrefix(database, "datatable://")
	return "f/datatables/" + name, ok
}
