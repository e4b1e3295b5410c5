// Package attachments is the plugin that reads the files attached to a chat.
package attachments

import "headrace/plugins/sdk"

// Plugin has read_file and search_files. The host does the scanning, since a guest is slow at it.
func Plugin() sdk.Plugin {
	grants := sdk.Grants{Attachments: true}
	return sdk.Plugin{Name: "attachments", Version: "1", Description: "Reads the text files attached to a chat.", Tools: []sdk.Tool{
		sdk.NewTool(sdk.ToolSpec{Name: "read_file", Description: "Reads lines of a file that the user attached.", Grants: grants}, sdk.ReadFile.Call),
		sdk.NewTool(sdk.ToolSpec{Name: "search_files", Description: "Finds the lines that match in the files that the user attached.", Grants: grants}, sdk.SearchFiles.Call),
	}}
}
