package ops

import (
	"strings"

	"headrace/shared/plan"
)

const (
	polarsCodeDoc = "Runs Python with Polars as pl and its selectors as cs. The input is input_df, or input_df_1, input_df_2... " +
		"The code is one expression or assigns output_df. Its columns are known once it has run."
	pythonScriptDoc = "Runs a Python script, which may import packages. It calls flowfile.read_input() and flowfile.publish_output(df). " +
		"Its columns are known once it has run."
)

var codeOps = []Op{{
	Name:     "frame.polars_code",
	Sig:      "code: str, *others: frames",
	Doc:      polarsCodeDoc,
	Effect:   RunsCode,
	Native:   true,
	Uncommon: true,
	Example:  `orders.polars_code("input_df.select('id', trend=pl.col('amount').ewm_mean(span=2))")`,
	Step:     codeStep,
}, {
	Name:     "ff.polars_code",
	Sig:      "code: str, *inputs: frames",
	Doc:      "Runs Polars code over any number of frames, or none.",
	Effect:   RunsCode,
	Native:   true,
	Uncommon: true,
	Example:  `ff.polars_code("input_df_1.join(input_df_2, on='customer')", orders, customers)`,
	Step:     codeStep,
}, {
	Name:     "frame.python_script",
	Sig:      "code: str, *others: frames",
	Doc:      pythonScriptDoc,
	Effect:   RunsCode,
	Native:   true,
	Uncommon: true,
	Example:  `orders.python_script("flowfile.publish_output(flowfile.read_input().head(1))")`,
	Step:     codeStep,
}, {
	Name:     "ff.python_script",
	Sig:      "code: str, **inputs: frames",
	Doc:      "Runs a Python script over the frames given by keyword, or none. flowfile.read_input takes their names.",
	Effect:   RunsCode,
	Native:   true,
	Uncommon: true,
	Example:  `ff.python_script("flowfile.publish_output(flowfile.read_input('c'))", o=orders, c=customers)`,
	Step:     codeStep,
}}

// codeStep cuts the plan: the host runs the code, and later steps read what it gave as they would a file.
func codeStep(c *Call) *plan.Node {
	code := &plan.Code{Text: c.Text("code"), Polars: c.Op.Method() == "polars_code", Step: c.host.Step()}
	if strings.TrimSpace(code.Text) == "" {
		c.Fail("code", "code", "%s needs some code", c.Op.Title())
	}
	for _, frame := range c.Frames() {
		code.Inputs = append(code.Inputs, plan.CodeInput{Node: frame.Node})
	}
	if c.Op.Name == "ff.python_script" {
		for i, entry := range c.Dict("inputs") {
			code.Inputs[i].Name = As[string](c, entry.Key, "a name")
		}
	}
	fact := c.Fact(plan.Need{Code: code})
	source := plan.Source{Format: plan.Computed, Path: c.Op.Method()}
	return &plan.Node{Op: &plan.Scan{Source: source, Fact: fact}, Columns: fact.Columns}
}
