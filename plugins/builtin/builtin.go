// Package builtin lists Headrace's own plugins. They share one module, and each tool has its own grants.
package builtin

import (
	"headrace/plugins/api"
	"headrace/plugins/attachments"
	"headrace/plugins/cron"
	"headrace/plugins/dbschema"
	"headrace/plugins/docs"
	"headrace/plugins/npm"
	"headrace/plugins/sdk"
)

// Plugins returns them all. The server reads their manifests from here, so that listing tools compiles nothing.
func Plugins() []sdk.Plugin {
	return []sdk.Plugin{docs.Plugin(), api.Plugin(), dbschema.Plugin(), cron.Plugin(), npm.Plugin(), attachments.Plugin()}
}

// Joined returns one plugin with the tools of all.
func Joined() sdk.Plugin {
	joined := sdk.Plugin{Name: "builtin", Version: "1"}
	for _, plugin := range Plugins() {
		joined.Tools = append(joined.Tools, plugin.Tools...)
	}
	return joined
}
