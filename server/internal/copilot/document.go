package copilot

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/markdown"
	"headrace/shared/diag"
	"headrace/shared/graph"
	"headrace/shared/types"
)

const (
	// overview labels the prose about the whole pipeline. No step can have that name.
	overview = "whole pipeline"
	// longestSetting cuts an inline table, in characters.
	longestSetting = 2000
)

// proseLine matches `name: prose`, in the list or the bold that a model may add.
var proseLine = regexp.MustCompile("(?im)^[-*#`\\d. \t]*(" + overview + "|[\\pL_][\\pL\\pN_]*)(?:, *\\w+)*[*`]*:[* \t]*(.+)")

// document asks for all the prose in one round. Everything else comes from the checker.
func (w *work) document(ctx context.Context) error {
	page := handbook{title: cmp.Or(w.Title, "Pipeline"), graph: w.current.Graph, names: w.names()}
	outcome, err := w.runAloud(ctx, agent.Task{Instructions: instructions("document"), Scene: w.scene()}, func(reply diag.Text) diag.Text {
		return page.write(reply, false)
	})
	reply := outcome.Reply.Text
	if llm.KindOf(err) == llm.CutOff {
		w.notice("The model's reply was cut off, so the last steps have their facts but no prose.")
		reply, err = w.written, nil
	}
	if err == nil {
		w.say(page.write(reply, true))
		w.result.State, w.result.Said = Answered, diag.Textf("(the pipeline's documentation)")
	}
	return err
}

// handbook is a pipeline's documentation.
type handbook struct {
	title string
	graph *graph.Graph
	names *frameNames
}

// write returns the Markdown. Until the reply is whole it stops at the last step with prose, so that it grows at its end.
func (m handbook) write(reply diag.Text, whole bool) diag.Text {
	prose := map[string]string{}
	for _, match := range proseLine.FindAllStringSubmatch(reply.String(), -1) {
		if strings.EqualFold(match[1], overview) {
			match[1] = overview
		}
		prose[match[1]] = markdown.Prose(strings.TrimSpace(strings.ReplaceAll(match[2], "**", "")))
	}
	nodes := m.graph.Nodes
	for !whole && len(nodes) > 0 && prose[m.names.step(nodes[len(nodes)-1].ID)] == "" {
		nodes = nodes[:len(nodes)-1]
	}
	blocks := []string{"# " + markdown.Escape(m.title), prose[overview]}
	if len(nodes) > 0 {
		blocks = append(blocks, m.diagram(), m.bindings())
	}
	columns := map[graph.Port][]types.Column{}
	for i, node := range nodes {
		name := m.names.step(node.ID)
		blocks = append(blocks, fmt.Sprintf("## %d. %s", i+1, markdown.Code(name)), cmp.Or(prose[name], markdown.Escape(node.Description)), m.facts(node))
		for port, output := range node.Outputs {
			frame := graph.Port{Node: node.ID, Port: port}
			columns[frame] = output.Columns
			if len(node.Outputs) > 1 {
				blocks = append(blocks, "Output "+m.name(frame)+":")
			}
			if len(node.Inputs) > 0 && len(output.Columns) > 0 && slices.EqualFunc(columns[node.Inputs[0]], output.Columns, sameColumn) {
				blocks = append(blocks, "The columns are those of "+m.name(node.Inputs[0])+".")
			} else {
				blocks = append(blocks, schemaTable(output))
			}
		}
	}
	return diag.Text{{Text: strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"}}
}

func (m handbook) name(frame graph.Port) string {
	if frame.Node == "" {
		return "(not connected)"
	}
	return markdown.Code(m.names.of[frame])
}

func (m handbook) diagram() string {
	lines, places := []string{"```mermaid", "flowchart TD"}, map[string]int{}
	for i, node := range m.graph.Nodes {
		places[node.ID] = i + 1
		lines = append(lines, fmt.Sprintf("  s%d[%s]", i+1, markdown.Label(m.names.step(node.ID)+" ("+node.Op+")")))
		for slot, input := range node.Inputs {
			label := ""
			if len(node.Inputs) > 1 && slot < len(node.Slots) && node.Slots[slot] != "" {
				label = "|" + markdown.Label(node.Slots[slot]) + "|"
			}
			if input.Node != "" {
				lines = append(lines, fmt.Sprintf("  s%d -->%s s%d", places[input.Node], label, i+1))
			}
		}
	}
	return strings.Join(append(lines, "```"), "\n")
}

func (m handbook) bindings() string {
	var lines []string
	for _, binding := range m.graph.Bindings {
		for _, setting := range binding.Settings {
			lines = append(lines, "- "+markdown.Code(binding.Name)+": "+settingCode(setting))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "## Parameters and constants\n\n" + strings.Join(lines, "\n")
}

func (m handbook) facts(node graph.Node) string {
	lines := []string{"- Operation: " + markdown.Code(node.Op)}
	var inputs []string
	for _, input := range node.Inputs {
		inputs = append(inputs, m.name(input))
	}
	if len(inputs) > 0 {
		lines = append(lines, "- Input: "+strings.Join(inputs, ", "))
	}
	for _, setting := range node.Settings {
		lines = append(lines, "- "+markdown.Escape(setting.Param)+": "+settingCode(setting))
	}
	if node.Status == graph.Failed || node.Status == graph.Incomplete {
		lines = append(lines, "- This step cannot run as it is written.")
	}
	if result := m.graph.Result; result != nil && result.Node == node.ID {
		lines = append(lines, "- This step gives the pipeline's result.")
	}
	return strings.Join(lines, "\n")
}

func settingCode(setting graph.Setting) string {
	if agent.HoldsPassword(setting.Code) {
		return "(withheld, since it holds a password)"
	}
	if runes := []rune(setting.Code); len(runes) > longestSetting {
		return markdown.Code(string(runes[:longestSetting])) + "…"
	}
	return markdown.Code(setting.Code)
}

func schemaTable(output graph.Output) string {
	if len(output.Columns) == 0 {
		return "The columns are not known."
	}
	lines := []string{"| Column | Type |", "|---|---|"}
	for _, column := range output.Columns {
		lines = append(lines, "| "+markdown.CodeInTable(column.Name)+" | "+markdown.Escape(column.Type.String())+" |")
	}
	if output.Open {
		lines = append(lines, "", "There may be more columns.")
	}
	return strings.Join(lines, "\n")
}

func sameColumn(a, b types.Column) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }
