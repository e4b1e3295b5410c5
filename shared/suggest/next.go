package suggest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/syntax"
)

const maxSteps = 6

// idea is a step that has yet to be checked. Its call may name a second input, `other`.
type idea struct {
	title, call string
	other       *check.Frame
	otherName   string
	file        *KnownFile
}

// Steps returns a few steps that could come next, the likeliest first. The files are those of the folder.
func (o Output) Steps(files []KnownFile) []NextStep {
	if o.Frame.Schema.Open || writes(o.Frame.Step) {
		return nil
	}
	r, past := rolesOf(o.Frame.Schema), pastOf(o.Frame.Step)
	var ideas []idea
	if past.summarised {
		ideas = slices.Concat(r.ranking(past), r.ordering(), r.shares(), o.joins(r, files))
	} else {
		ideas = slices.Concat(o.joins(r, files), r.derivation(), r.summaries(), r.ranking(past), r.cleaning(past))
	}
	var steps []NextStep
	try := func(idea idea) {
		frames := map[string]*check.Frame{"frame": o.Frame}
		if idea.other != nil {
			frames["other"] = idea.other
		}
		next, ok := o.read(idea.title, "frame."+idea.call, frames, check.Options{})
		// Another table or another column is something new, even right after a join or a formula.
		if ok && (next.Op != o.Frame.Step.Op || next.Op == "join" || next.Op == "with_columns") {
			next.File, next.Code = idea.file, strings.Replace(next.Code, "join(other, ", "join("+idea.otherName+", ", 1)
			steps = append(steps, next)
		}
	}
	for _, idea := range ideas {
		if len(steps) < maxSteps-1 {
			try(idea)
		}
	}
	try(o.saving(files))
	return steps
}

// past is what has been done to a frame's rows since they were read or last summarised.
type past struct {
	ops        []string
	summarised bool
}

func pastOf(step *check.Step) (p past) {
	for {
		p.ops = append(p.ops, step.Op)
		if p.summarised = len(step.Calls) > 1 || step.Op == "pivot"; p.summarised || len(step.Inputs) == 0 || step.Inputs[0] == nil {
			return p
		}
		step = step.Inputs[0].Step
	}
}

func (p past) has(ops ...string) bool {
	return slices.ContainsFunc(ops, func(op string) bool { return slices.Contains(p.ops, op) })
}

// adding gives no idea if the frame has the recipe's column already.
func (r roles) adding(recipes []recipe) (ideas []idea) {
	for _, recipe := range recipes {
		if r.schema.Index(recipe.name) < 0 {
			value := "(" + recipe.expression + ").alias(" + syntax.Quote(recipe.name) + ")"
			if syntax.IsIdentifier(recipe.name) {
				value = recipe.name + "=" + recipe.expression
			}
			ideas = append(ideas, idea{title: "New column: " + recipe.title, call: "with_columns(" + value + ")"})
		}
	}
	return ideas
}

// derivation computes the measure that a frame lacks.
func (r roles) derivation() []idea {
	if _, earned := earnings.find(r.measures, column{}); earned {
		return nil
	}
	ideas := r.adding(slices.Concat(r.product(), r.duration()))
	return ideas[:min(len(ideas), 1)]
}

func (r roles) shares() []idea {
	if len(r.measures) == 0 || levels.has(r.measures[0]) {
		return nil
	}
	return r.adding([]recipe{share(r.measures[0])})
}

func (r roles) summaries() (ideas []idea) {
	what, summary := "Count rows", `ff.len().alias("count")`
	for _, c := range first(1, r.measures) {
		word, method := "Total", "sum"
		if levels.has(c) {
			word, method = "Average", "mean"
		}
		name := strings.ToLower(word) + "_" + c.Name
		if what = word + " " + c.Name; slices.Contains(c.words, strings.ToLower(word)) {
			what, name = "Sum of "+c.Name, c.Name
		}
		summary = c.expr() + "." + method + "().alias(" + syntax.Quote(name) + ")"
	}
	by := func(title, key string) {
		ideas = append(ideas, idea{title: what + " by " + title, call: "group_by(" + key + ").agg(" + summary + ")"})
	}
	// The first key is mostly the table's own, with one row for each value.
	for _, c := range first(2-min(len(r.dates), 1), slices.Concat(r.groups, r.keys[min(len(r.keys), 1):], r.answers)) {
		by(c.Name, c.quoted())
	}
	for _, c := range first(1, r.dates) {
		by("month", c.expr()+`.dt.truncate("1mo").alias("month")`)
	}
	return ideas
}

func (r roles) ranking(p past) []idea {
	switch {
	case p.has("top_k", "bottom_k", "head", "tail"):
	case len(r.measures) > 0:
		return []idea{{title: "Top 10 by " + r.measures[0].Name, call: "top_k(10, by=" + r.measures[0].quoted() + ")"}}
	case len(r.dates) > 0:
		return []idea{{title: "Latest 10 by " + r.dates[0].Name, call: "top_k(10, by=" + r.dates[0].quoted() + ")"}}
	}
	return nil
}

func (r roles) ordering() []idea {
	switch {
	case len(r.dates) > 0:
		return []idea{{title: "Sort by " + r.dates[0].Name, call: "sort(" + r.dates[0].quoted() + ")"}}
	case len(r.measures) > 0:
		c := r.measures[0]
		return []idea{{title: "Sort by " + c.Name + ", largest first", call: "sort(" + c.quoted() + ", descending=True, nulls_last=True)"}}
	}
	return nil
}

func (r roles) cleaning(p past) (ideas []idea) {
	if !p.has("drop_nulls") && len(r.keys) > 0 {
		key := r.keys[min(len(r.keys)-1, 1)] // a table's own key is seldom missing
		ideas = append(ideas, idea{title: "Drop rows with no " + key.Name, call: "drop_nulls(" + key.quoted() + ")"})
	}
	if !p.has("unique") {
		ideas = append(ideas, idea{title: "Remove duplicate rows", call: "unique(maintain_order=True)"})
	}
	return ideas
}

// saving chooses a name that no file has, so that a run overwrites nothing.
func (o Output) saving(files []KnownFile) idea {
	stem := change.NameFor(cmp.Or(o.pipeline.NameOf(o.Frame), "result"))
	name := stem + ".csv"
	for n := 2; o.mentions(name) || slices.ContainsFunc(files, func(f KnownFile) bool { return strings.EqualFold(f.Path, name) }); n++ {
		name = stem + "_" + strconv.Itoa(n) + ".csv"
	}
	return idea{title: "Save as " + name, call: "write_csv(" + syntax.Quote(name) + ")"}
}

// mentions reports whether the pipeline names a file, to read or to write it.
func (o Output) mentions(file string) bool {
	return strings.Contains(o.pipeline.Text, syntax.Quote(file)) || strings.Contains(o.pipeline.Text, "'"+file+"'")
}
