package check

import (
	"fmt"
	"hash/fnv"
	"slices"

	"headrace/shared/diag"
	"headrace/shared/plan"
)

const (
	// EngineName is the constant by which a text names the resource of the cluster that it runs on.
	EngineName = "__engine__"
	// LocalEngine names the host's own machine.
	LocalEngine = "local"
)

// askEngine notes where the program runs, and reports what the host says of it there.
// So the checker knows nothing of any engine.
func (c *checker) askEngine() {
	named := c.names[EngineName]
	engine, isText := named.value.(string)
	if named.binding != nil {
		if c.EngineSpan = named.binding.Value.Span(); !isText {
			c.errorf(c.EngineSpan, "type", "%s is the path of a Spark resource, as text", EngineName)
		}
	}
	if c.options.Engine != "" {
		engine = c.options.Engine
	}
	if engine != LocalEngine {
		c.Engine = engine
	}
	if c.Engine == "" && !slices.ContainsFunc(c.Writes(), writesToCatalog) {
		return
	}
	key := fnv.New128a()
	_, _ = fmt.Fprint(key, c.Engine, c.File.Text)
	for _, need := range c.Used {
		_, _ = fmt.Fprint(key, need.Key, c.options.Facts[need.Key].Stamp)
	}
	verdict, _ := c.Fact(plan.Need{Key: fmt.Sprintf("%x", key.Sum(nil)), Verdict: true})
	for _, p := range verdict.Problems {
		c.Report(diag.Diagnostic{Code: p.Code, Severity: p.Severity, Span: p.Span, Message: p.Message, Hint: p.Hint})
	}
}

func writesToCatalog(write *plan.Node) bool {
	return write.Op.(*plan.Write).Target.Format == plan.Catalog
}
