package schedule

import (
	"strings"
	"testing"

	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

func TestEdit(t *testing.T) {
	const written = "# Nightly\nschedule: 0 2 * * * # quiet then\nscript_path: f/a/b\ntag: big\noverlap: true\n"
	for name, test := range map[string]struct{ before, set, want, refusal string }{
		"a new file": {
			set:  `{"script_path": "f/a/b", "schedule": "*/5 * * * *", "summary": null, "args": {"id": 9007199254740993}}`,
			want: "script_path: f/a/b\nschedule: '*/5 * * * *'\nargs:\n  id: 9007199254740993\n",
		},
		"the rest stays": {
			before: written, set: `{"schedule": "0 3 * * *", "overlap": null}`,
			want: "# Nightly\nschedule: 0 3 * * * # quiet then\nscript_path: f/a/b\ntag: big\n",
		},
		"an unfinished draft is read": {before: blankSchedule, want: blankSchedule},
		"a wrong setting":             {before: written, set: `{"timezone": "Mars/Base"}`, refusal: "Mars/Base"},
		"no object":                   {before: written, set: `[1]`, refusal: "must be an object"},
	} {
		t.Run(name, func(t *testing.T) {
			edit := SpecEdit{Kind: workspace.ScheduleKind, Files: change.Files{ScheduleFile: test.before}}
			if test.set != "" {
				edit.Set = []byte(test.set)
			}
			edited, err := Edit(edit)
			switch {
			case test.refusal != "":
				if err == nil || !strings.Contains(err.Error(), test.refusal) {
					t.Errorf("got %v, want a refusal with %q", err, test.refusal)
				}
			case err != nil || edited.Files[ScheduleFile] != test.want:
				t.Errorf("got %q, %v; want %q", edited.Files[ScheduleFile], err, test.want)
			}
		})
	}
}
