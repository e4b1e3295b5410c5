package agent

import (
	"slices"
	"strings"

	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// Connection is a resource that a pipeline can read through.
type Connection struct {
	Path, Description string
	// Format is plan.Database, plan.API, or empty for a bucket.
	Format string
	// Product is the resource's type, which says in what dialect a query is written.
	Product string
}

// kindWords are how a request speaks of a sort of connection.
func (c Connection) kindWords() []string {
	switch c.Format {
	case plan.Database:
		return []string{"database", "db", "warehouse", "postgres", "mariadb", "sql server", c.Product}
	case plan.API:
		return []string{"api", "endpoint"}
	default:
		return []string{"s3", "bucket", "object storage", "cloud storage"}
	}
}

// Mentioned returns the connections that a request is likely about, the likeliest first. It must speak of
// their sort or spell their path, so a request about files pays no tokens for them and calls no database.
func Mentioned(request string, connections []Connection) []Connection {
	const most = 4
	t, scores := newTerms(request), make([]float64, len(connections))
	for i, c := range connections {
		if t.spelling(c.Path) != "" {
			scores[i] = 100
		} else if slices.ContainsFunc(c.kindWords(), func(word string) bool { return t.share(word) > 1 }) {
			scores[i] = 1 + 2*t.share(c.Path) + t.share(c.Description)
		}
	}
	var chosen []Connection
	for _, at := range byScore(scores) {
		if scores[at] > 0 && len(chosen) < most {
			chosen = append(chosen, connections[at])
		}
	}
	return chosen
}

// usage shows how a connection is read and written.
func (c Connection) usage() string {
	path := syntax.Quote(c.Path)
	switch c.Format {
	case plan.Database:
		return path + " is a " + c.Product + " database: ff.read_database(" + path + `, table_name="t"), then filter as usual; ` +
			".write_database(" + path + `, "t", if_exists="append"), or "replace", or "upsert" with merge_keys=["id"]`
	case plan.API:
		return path + ` is an API: ff.read_api("path", connection_name=` + path + `, record_path="data", pagination={"pagination_type": "page"}); ` +
			"its columns are known only once the user approves it"
	default:
		return path + ` is a bucket: ff.read_from_cloud_storage("folder/*.csv", connection_name=` + path + `); ` +
			`ff.write_to_cloud_storage(frame, "out.parquet", connection_name=` + path + ")"
	}
}

func (p *prompter) describeConnections() string {
	lines := []string{"Connections (write to one only if asked):"}
	for _, connection := range p.task.Scene.Connections {
		lines = append(lines, connection.usage())
	}
	return strings.Join(lines, "\n")
}
