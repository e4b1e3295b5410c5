// Package cron is the plugin that explains a cron expression.
package cron

import (
	"cmp"

	"headrace/plugins/sdk"
)

// Plugin has check_cron. The times come from the host, so they are those that a schedule would have.
func Plugin() sdk.Plugin {
	return sdk.Plugin{Name: "cron", Version: "1", Description: "Checks and explains a schedule's cron expression.", Tools: []sdk.Tool{
		sdk.NewTool(sdk.ToolSpec{Name: "check_cron", Description: "Checks a schedule's cron expression, explains it and lists the next times that it is due."}, check),
	}}
}

type checked struct {
	Meaning  string   `json:"meaning"`
	Timezone string   `json:"timezone"`
	Next     []string `json:"next"`
}

func check(in sdk.Cron) (checked, error) {
	next, err := sdk.NextTimes.Call(in)
	if err != nil {
		return checked{}, err
	}
	return checked{Meaning: explain(in.Expression), Timezone: cmp.Or(in.Timezone, "UTC"), Next: next}, nil
}
