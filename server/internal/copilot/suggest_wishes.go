package copilot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/form"
	"headrace/shared/graph"
	"headrace/shared/suggest"
	"headrace/shared/syntax"
)

const (
	maxAdded     = 3
	longestTitle = 80
)

// wish is one kind of suggestion: what is known with no model, what to ask one, and how to read its answer.
type wish struct {
	local Ideas
	// request is empty if there is nothing to ask, as while the columns are not known.
	request string
	pinned  []string
	// admit reports whether a line is valid, and adds it to added if it is also new.
	admit func(line offered, added *Ideas) bool
}

// offered is a line of a reply: `name = code  # title`.
type offered struct{ name, code, title string }

func (s *Service) wishFor(caller workspace.Caller, pipeline *change.Pipeline, request SuggestionRequest) (wanted wish, err error) {
	switch after, formula, join := request.After != nil, request.Formula != nil, request.Join != ""; {
	case after && !formula && !join:
		files, listing := s.config.Workspace.Files(caller)
		if listing != nil {
			return wish{}, listing
		}
		known := make([]suggest.KnownFile, len(files))
		for i, file := range files {
			known[i] = suggest.KnownFile{Path: file.Name, Format: file.Format}
		}
		wanted, err = stepsWish(pipeline, *request.After, known)
	case formula && !after && !join:
		wanted, err = formulasWish(pipeline, *request.Formula)
	case join && !after && !formula:
		wanted, err = keysWish(pipeline, request.Join)
	default:
		return wish{}, workspace.Refuse(workspace.Invalid, "A request for suggestions needs exactly one of after, formula and join.")
	}
	if err != nil {
		return wish{}, workspace.Refuse(workspace.NotFound, "Nothing can be suggested: %s.", err)
	}
	return wanted, nil
}

// viewedFrames gives the frames whose columns are known the names that a model sees them under, and the other way round.
func viewedFrames(pipeline *change.Pipeline) (frames map[string]*check.Frame, names map[*check.Frame]string) {
	frames, names = map[string]*check.Frame{}, map[*check.Frame]string{}
	for _, statement := range pipeline.View(func(code string) string { return code }).Statements {
		if step := pipeline.Step(statement.ID); step != nil && len(step.Outputs) == len(statement.Names) {
			for i, frame := range step.Outputs {
				if !frame.Schema.Open {
					frames[statement.Names[i]], names[frame] = frame, statement.Names[i]
				}
			}
		}
	}
	return frames, names
}

func stepsWish(pipeline *change.Pipeline, after graph.Port, files []suggest.KnownFile) (wish, error) {
	output, err := suggest.OutputAt(pipeline, after)
	if err != nil {
		return wish{}, err
	}
	w := wish{local: Ideas{Steps: output.Steps(files)}, pinned: []string{after.Node}}
	frames, names := viewedFrames(pipeline)
	if name := names[output.Frame]; name != "" {
		w.request = fmt.Sprintf("Steps to follow %[1]s, one call each, as in `a = %[1]s.filter(ff.col(\"x\") > 0)  # Keep positive x`; "+
			"group_by().agg() is one. A plain total, top 10, unique and drop_nulls are offered already.", name)
	}
	w.admit = func(line offered, added *Ideas) bool {
		next, ok := output.Vet(line.title, line.code, frames)
		if !ok {
			return false
		}
		if files, _, err := suggest.Take(pipeline, after, next); err != nil || len(change.NewErrors(pipeline, pipeline.Edited(files))) > 0 {
			return false
		}
		if !slices.ContainsFunc(slices.Concat(w.local.Steps, added.Steps), next.Same) {
			added.Steps = append(added.Steps, next)
		}
		return true
	}
	return w, nil
}

func formulasWish(pipeline *change.Pipeline, place FormulaPlace) (wish, error) {
	field, err := suggest.FieldOf(pipeline, place.Node, place.Field)
	if field == nil {
		return wish{}, err
	}
	w := wish{local: Ideas{Formulas: field.Formulas()}, pinned: []string{pipeline.Graph.Nodes[field.Input.Step.Index].ID}}
	_, names := viewedFrames(pipeline)
	kind, example := "New columns for", `ratio = ff.col("x") / ff.col("y")  # x for each y`
	switch {
	case field.Condition && field.Spreadsheet:
		kind, example = "Conditions on the rows of", `a = "[x] > [y] and is_not_empty([z])"  # x exceeds y`
	case field.Condition:
		kind, example = "Conditions on the rows of", `a = ff.col("x") > ff.col("y")  # x exceeds y`
	case field.Spreadsheet:
		example = `ratio = "if [y] > 0 then round([x] / [y], 2) else 0 endif"  # x for each y`
	}
	w.request = fmt.Sprintf("%s %s, each written as in `%s`.", kind, names[field.Input], example)
	w.admit = func(line offered, added *Ideas) bool {
		// Text is a formula where that is wanted, and otherwise no expression.
		texts := stringsIn(line.code)
		if isText := len(texts) == 1 && len(syntax.Tokens(line.code)) == 1; isText != field.Spreadsheet {
			return false
		} else if isText {
			line.code = texts[0]
		}
		idea, ok := field.Vet(suggest.FormulaIdea{Title: line.title, Code: line.code, Name: line.name})
		same := func(other suggest.FormulaIdea) bool { return suggest.SameCode(idea.Code, other.Code) }
		if ok && !slices.ContainsFunc(slices.Concat(w.local.Formulas, added.Formulas), same) {
			added.Formulas = append(added.Formulas, idea)
		}
		return ok
	}
	return w, nil
}

func keysWish(pipeline *change.Pipeline, id string) (wish, error) {
	step := pipeline.Step(id)
	if step == nil {
		return wish{}, suggest.ErrNoStep
	}
	left, right, ok := suggest.Sides(step)
	if !ok {
		return wish{}, nil
	}
	w := wish{pinned: []string{pipeline.Graph.Nodes[left.Step.Index].ID, pipeline.Graph.Nodes[right.Step.Index].ID}}
	ranked := form.RankKeys(left.Schema, right.Schema, pipeline.NameOf(left), pipeline.NameOf(right))
	w.local.Keys = ranked[:min(len(ranked), maxAdded)]
	_, names := viewedFrames(pipeline)
	w.request = fmt.Sprintf("Keys on which to join %[1]s with %[2]s, each written as in `a = (\"column of %[1]s\", \"column of %[2]s\")`.", names[left], names[right])
	w.admit = func(line offered, added *Ideas) bool {
		columns := stringsIn(line.code)
		if len(columns) != 2 || !suggest.Joinable(left, right, columns[0], columns[1]) {
			return false
		}
		same := func(other form.KeyPair) bool { return other.Left == columns[0] && other.Right == columns[1] }
		if !slices.ContainsFunc(slices.Concat(w.local.Keys, added.Keys), same) {
			added.Keys = append(added.Keys, form.KeyPair{Left: columns[0], Right: columns[1]})
		}
		return true
	}
	return w, nil
}

// gather adds the valid lines of a reply to added, and reports whether there was one.
func (w wish) gather(reply agent.Reply, added *Ideas) (usable bool) {
	file, _ := syntax.Parse(reply.Code) // a line that does not parse is no assignment, or fails the checker
	const mostRead = 3 * maxAdded
	for _, stmt := range file.Stmts[:min(len(file.Stmts), mostRead)] {
		line, ok := readOffer(file, stmt)
		// Once in the pipeline, a value that stood behind a placeholder would pass for the user's own words.
		if ok && !holdsAny(line.code, reply.Restored) && len(added.Steps)+len(added.Formulas)+len(added.Keys) < maxAdded {
			usable = w.admit(line, added) || usable
		}
	}
	return usable
}

func readOffer(file *syntax.File, stmt syntax.Stmt) (line offered, ok bool) {
	assignment, ok := stmt.(*syntax.Assign)
	if !ok {
		return line, false
	}
	line.name, line.code = assignment.Target.Span().Of(file.Text), assignment.Value.Span().Of(file.Text)
	rest, _, _ := strings.Cut(file.Text[stmt.Span().End:], "\n")
	_, comment, _ := strings.Cut(rest, "#")
	title := []rune(cmp.Or(strings.TrimSpace(comment), strings.ReplaceAll(line.name, "_", " ")))
	line.title = string(title[:min(len(title), longestTitle)])
	return line, syntax.IsIdentifier(line.name)
}

func stringsIn(code string) (texts []string) {
	for _, token := range syntax.Tokens(code) {
		if token.Kind == syntax.StringToken {
			texts = append(texts, token.Text)
		}
	}
	return texts
}

// holdsAny looks in the code as written, comments included, and in the values of its strings.
func holdsAny(code string, values []string) bool {
	texts := append(stringsIn(code), code)
	return slices.ContainsFunc(values, func(value string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return value != "" && strings.Contains(text, value) })
	})
}
