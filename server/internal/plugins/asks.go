package plugins

import (
	"fmt"
	"slices"
	"strings"

	"headrace/plugins/sdk"
)

// Right is one thing that a tool may do only with an admin's approval.
type Right struct {
	Tool string `json:"tool"`
	To   string `json:"to" doc:"In words that follow \"asks to\"."`
}

// asksOf spells out every grant, so that two builds with the same asks have the same rights.
func asksOf(build *Build) []Right {
	asks := []Right{}
	if build == nil {
		return asks
	}
	for _, tool := range build.Manifest.Tools {
		add := func(asked bool, format string, args ...any) {
			if asked {
				asks = append(asks, Right{tool.Name, fmt.Sprintf(format, args...)})
			}
		}
		grants := tool.Grants
		for _, host := range grants.Hosts {
			add(true, "reach %s", host)
		}
		for _, secret := range grants.Secrets {
			hosts := strings.Join(secret.Hosts, ", ")
			add(secret.Header != "", "have the secret %s sent to %s, in the header %q", secret.Name, hosts, secret.Header)
			add(secret.Query != "", "have the secret %s sent to %s, in the query parameter %q", secret.Name, hosts, secret.Query)
		}
		add(grants.API != "", "read the workspace as the calling user")
		add(grants.API == sdk.APIWrite, "act in the workspace as the calling user")
		add(grants.Attachments, "read the chat's attachments")
		add(grants.Database, "list the tables and columns of databases")
		add(grants.Manual, "search the manual")
		add(grants.NPM, "look up packages in the server's npm registry")
		add(grants.Store, "keep values between calls")
	}
	return asks
}

// newAsks returns what next asks beyond current. Dropping a mark that makes users confirm is asking for more too.
func newAsks(current, next *Build) []Right {
	granted := asksOf(current)
	asks := slices.DeleteFunc(asksOf(next), func(ask Right) bool { return slices.Contains(granted, ask) })
	if current == nil || next == nil {
		return asks
	}
	for _, tool := range next.Manifest.Tools {
		for _, old := range current.Manifest.Tools {
			if old.Name == tool.Name && old.Mutates && !tool.Mutates {
				asks = append(asks, Right{tool.Name, "run without the user's confirmation"})
			}
			if old.Name == tool.Name && old.ReturnsData && !tool.ReturnsData {
				asks = append(asks, Right{tool.Name, "show its results to a model without the user's consent"})
			}
		}
	}
	return asks
}
