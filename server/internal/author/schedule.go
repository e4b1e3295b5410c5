package author

import (
	"context"
	"strings"

	"headrace/server/internal/schedule"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/diag"
	"headrace/shared/yamltext"
)

func scheduleCraft() Craft {
	return Craft{
		Kind:   workspace.ScheduleKind,
		Guides: []Guide{guide("schedule", `(re)?schedul\w*|cron|(hour|dai|night|week|month)ly|(every|each) (\w+ )?(minute|hour|day|night|morning|evening|week|weekday|month|\w+day)`)},
		Text: func(item Item, _ string) (Shown, error) {
			return showSettings(item.Files[schedule.ScheduleFile], func(_ *node, path []string, value *node) bool {
				// Whoever knows a chat's webhook can post to it.
				return isCredential(path, value) || path[0] == "notify_url" && !isReference(value.Scalar())
			})
		},
		Build: buildSchedule,
	}
}

func buildSchedule(_ context.Context, item Item, text Writing) (Proposal, error) {
	file, faults := readSettings(item.Files[schedule.ScheduleFile], text)
	if len(faults) > 0 {
		return Proposal{Faults: faults}, nil
	}
	if text.Summary != "" {
		file.root = with(file.root, "summary", yamltext.Text(text.Summary))
	}
	written, err := file.write()
	if err != nil {
		return refuse("%s", err), nil
	}
	files := change.Files{schedule.ScheduleFile: written}
	spec, err := schedule.ParseSpec(workspace.ScheduleKind, files)
	if err != nil {
		return Proposal{}, err
	}
	due, err := schedule.Preview(spec.Cron, spec.Timezone)
	var times []string
	for _, at := range due[:min(len(due), 3)] {
		times = append(times, at.Format("Mon 2006-01-02 15:04:05 MST"))
	}
	note := diag.Textf("Once deployed, it is due %s.%s", strings.Join(times, ", "), file.note())
	return Proposal{Files: files, Note: note, Uses: []Ref{{spec.Kind, spec.Target}}}, err
}
