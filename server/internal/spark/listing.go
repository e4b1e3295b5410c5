package spark

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"headrace/shared/plan"
	"headrace/shared/sparksql"
)

// Listing is what a source is made of, as far as can be told without reading it.
type Listing struct {
	// Path is the source's as the cluster has it, or a table's name.
	Path string
	// Version changes when the rows may have.
	Version string
	Files   int64
	Bytes   float64
	First   string // the address of the first file
}

// Literally returns the pattern that matches path alone. Spark takes every path for one.
func Literally(path string) string {
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`).Replace(path)
}

// List looks at the files at a path, or at a table.
func (s *Session) List(ctx context.Context, format, path string) (Listing, error) {
	if format == plan.Catalog {
		return s.listTable(ctx, path)
	}
	listing := Listing{Path: path}
	// On one partition there is no shuffle to wait for.
	err := s.Texts(ctx, "SELECT to_json(named_struct('Files', count(*), 'Bytes', sum(length), 'First', min(path), "+
		"'Version', string(bit_xor(xxhash64(path, length, modificationTime))))) FROM (SELECT /*+ COALESCE(1) */ * FROM "+sparksql.Files("binaryFile", path)+")",
		func(text string) error { return json.Unmarshal([]byte(text), &listing) })
	return listing, err
}

func (s *Session) listTable(ctx context.Context, name string) (Listing, error) {
	var inputs struct{ Files []string }
	if err := s.analyze(ctx, "inputFiles", sparksql.Table(name), object{}, &inputs); err != nil {
		return Listing{}, err
	}
	var cost struct{ ExplainString string }
	if err := s.analyze(ctx, "explain", sparksql.Table(name), object{"explainMode": "EXPLAIN_MODE_COST"}, &cost); err != nil {
		return Listing{}, err
	}
	listing := Listing{Path: name, Version: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, inputs.Files))), Bytes: 1 << 50}
	if size := regexp.MustCompile(`sizeInBytes=([\d.]+) ([BKMGT])`).FindStringSubmatch(cost.ExplainString); size != nil {
		number, _ := strconv.ParseFloat(size[1], 64)
		listing.Bytes = number * math.Pow(1024, float64(strings.Index("BKMGT", size[2])))
	}
	if len(inputs.Files) == 0 { // nothing tells whether it has changed
		listing.Version = time.Now().String()
	}
	return listing, nil
}
