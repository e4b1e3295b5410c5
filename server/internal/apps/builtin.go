package apps

import (
	_ "embed" // for Kit
	"fmt"
	"slices"
	"strings"
)

// KitModule is the name by which an app imports the built-in components.
const KitModule = "@headrace/kit"

// clientModule is ClientFile, as the frame provides it.
const clientModule = "wmill"

// Kit declares all that KitModule exports, briefly enough for a prompt. The kit itself is checked against it.
//
//go:embed kit.d.ts
var Kit string

// reactModules come with the frame, for an app and its packages alike, so that there is one React.
var reactModules = []string{"react", "react-dom", "react-dom/client", "react/jsx-runtime", "react/jsx-dev-runtime"}

func isBuiltIn(module string) bool {
	return module == KitModule || slices.Contains(reactModules, module)
}

var exportedValue = pattern(`(?m)^export (?:function|const) (\w+)`)

// builtInCode lists the exports that are ours, so that importing any other name is an error of the build.
func builtInCode(module string) string {
	declarations := map[string]string{KitModule: Kit, clientModule: client(nil, nil)}[module]
	if declarations == "" {
		return fmt.Sprintf("module.exports = __headrace.modules[%q]", module)
	}
	var names []string
	for _, match := range exportedValue().FindAllStringSubmatch(strings.ReplaceAll(declarations, "export declare ", "export "), -1) {
		names = append(names, match[1])
	}
	return fmt.Sprintf("export const { %s } = __headrace.modules[%q]", strings.Join(names, ", "), module)
}
