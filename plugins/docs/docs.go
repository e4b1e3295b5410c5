// Package docs is the plugin that searches Headrace's manual.
package docs

import "headrace/plugins/sdk"

// Plugin has search_docs.
func Plugin() sdk.Plugin {
	return sdk.Plugin{Name: "manual", Version: "1", Description: "Answers questions about Headrace from its manual.", Tools: []sdk.Tool{
		sdk.NewTool(sdk.ToolSpec{
			Name: "search_docs", Grants: sdk.Grants{Manual: true},
			Description: "Searches Headrace's manual, the documentation of its features, settings, commands and limits. Cite a section as [title](link).",
		}, search),
	}}
}

type found struct {
	Sections []sdk.Passage `json:"sections"`
	Advice   string        `json:"advice,omitempty"`
}

func search(query sdk.Query) (result found, err error) {
	if result.Sections, err = sdk.SearchManual.Call(query); len(result.Sections) == 0 {
		result.Advice = "Nothing matches. Try other keywords, in English."
	}
	return result, err
}
