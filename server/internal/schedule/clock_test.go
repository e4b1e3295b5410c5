package schedule

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
)

const minutes = "15:04"

func TestARunThatOutlastsItsIntervalIsNotOverlapped(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.set(func() { r.takes = 150 * time.Second })
		id := r.schedule("* * * * *")
		r.pass(4*time.Minute + time.Second)
		r.must(r.Pause(dev, id))
		r.pass(time.Minute)
		r.must(r.Resume(dev, id, false))
		r.pass(2 * time.Minute)
		r.expect(minutes, "00:01 succeeded, 00:02 skipped, 00:03 skipped, 00:04 succeeded, 00:06 skipped, 00:07 running")
		for _, run := range r.runs(target) {
			if !run.Created.Equal(run.Trigger.Slot) || run.Author != dev.User || run.Release != 1 {
				t.Errorf("a slot's record is %+v", run)
			}
		}
	})
}

func TestOverlapCanBeAllowed(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.set(func() { r.takes = time.Hour })
		r.schedule("* * * * *", "overlap: true")
		r.pass(2 * time.Minute)
		r.expect(minutes, "00:01 running, 00:02 running")
	})
}

func TestCatchingUpAfterAnOutage(t *testing.T) {
	for rule, latest := range map[string]string{"latest": "succeeded", "none": "missed"} {
		inBubble(t, func(r *rig) {
			r.schedule("0 * * * *", "catch_up: "+rule)
			r.pass(90 * time.Minute)
			r.kill()
			r.pass(3 * time.Hour)
			r.start()
			r.pass(time.Hour)
			r.expect(minutes, "01:00 succeeded, 02:00 missed, 03:00 missed, 04:00 "+latest+", 05:00 succeeded")
		})
	}
}

func TestALongOutageLeavesABoundedRecord(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.schedule("* * * * * *")
		r.kill()
		r.pass(400 * 24 * time.Hour)
		r.start()
		r.pass(time.Millisecond)
		runs := r.runs(target)
		if len(runs) != maxMissed+2 || !strings.Contains(runs[0].Reason, "every slot before") || runs[0].Trigger.Slot.Second() != 1 {
			t.Errorf("%d records, the first being %+v", len(runs), runs[0])
		}
	})
}

func TestEverySlotIsRecordedOnceAcrossKills(t *testing.T) {
	inBubble(t, func(r *rig) {
		random, began := rand.New(rand.NewPCG(1, 2)), time.Now()
		r.set(func() { r.takes = 700 * time.Millisecond })
		r.schedule("* * * * * *")
		for range 30 {
			// Half of the kills come at the very moment of a slot, while it is being fired.
			time.Sleep(time.Duration(random.IntN(6)) * 500 * time.Millisecond)
			r.kill()
			r.pass(time.Duration(random.IntN(6)) * 500 * time.Millisecond)
			r.start()
		}
		r.pass(time.Second)
		runs := r.runs(target)
		if want := int(time.Since(began) / time.Second); len(runs) != want {
			t.Fatalf("%d records of %d slots", len(runs), want)
		}
		for i, run := range runs {
			if !run.Trigger.Slot.Equal(began.Add(time.Duration(i+1) * time.Second)) {
				t.Fatalf("record %d is of %s", i, run.Trigger.Slot)
			}
		}
	})
}

func TestADailyTimeRunsOnceOnBothChangeoverDays(t *testing.T) {
	for from, want := range map[string]string{
		"2000-03-25T00:00:00Z": "25 02:30+01 succeeded, 26 03:30+02 succeeded, 27 02:30+02 succeeded",
		"2000-10-28T00:00:00Z": "28 02:30+02 succeeded, 29 02:30+02 succeeded, 30 02:30+01 succeeded",
	} {
		inBubble(t, func(r *rig) {
			start, _ := time.Parse(time.RFC3339, from)
			r.kill()
			r.pass(time.Until(start))
			r.start()
			id := r.schedule("30 2 * * *", "timezone: Europe/Paris")
			promised := r.status(id).Next
			r.pass(25 * time.Hour) // in autumn, to between the two 02:30s
			r.kill()
			r.start()
			r.pass(47 * time.Hour)
			r.expect("02 15:04-07", want)
			if len(promised) != 5 || !promised[1].Equal(r.runs(target)[1].Trigger.Slot) {
				t.Errorf("the next times were %v", promised)
			}
			if _, err := store.Open(r.dir); err == nil {
				t.Error("a second server opened the folder")
			}
		})
	}
}

func TestAScheduleFollowsItsItem(t *testing.T) {
	inBubble(t, func(r *rig) {
		id := r.schedule("* * * * *", "paused_until: 2000-01-01T00:02:00Z")
		r.pass(2 * time.Minute)
		r.schedule("* * * * *", "enabled: false")
		r.pass(2 * time.Minute)
		r.schedule("* * * * *")
		r.pass(time.Minute)
		r.expect(minutes, "00:02 succeeded, 00:05 succeeded")

		script, err := r.space.At(admin, workspace.ScriptKind, target)
		r.must(err)
		_, err = r.space.Rename(admin, script.ID, "f/ops/renamed: job")
		r.must(err)
		r.pass(time.Minute)
		r.must(r.space.Delete(admin, id))
		r.pass(time.Minute)
		if runs := r.runs("f/ops/renamed: job"); len(runs) != 1 || runs[0].Author != dev.User {
			t.Errorf("after a rename and a deletion, the runs are %+v", runs)
		}
	})
}

func TestMistakesInAFileAreNamed(t *testing.T) {
	inBubble(t, func(r *rig) {
		const good = "script_path: " + target + "\nschedule: '* * * * *'\n"
		for text, want := range map[string]string{
			"schedule: '* * * * *'":            "script_path",
			"script_path: f/ops/job":           "empty",
			good + "timezon: UTC":              "timezone",
			good + "timezone: Mars":            "not a time zone",
			good + "dynamic_skip: f/x/y":       "dynamic_skip",
			good + "enabled: maybe":            "enabled cannot be",
			good + "paused_until: soon":        "paused_until",
			good + "notify_url: file:///x":     "http",
			good + "is_flow: true":             "no deployed workflow",
			good + "on_failure: script/f/none": "no deployed script at f/none",
		} {
			_, err := r.space.Put(r.t.Context(), dev, workspace.ScheduleKind, "f/ops/timer", change.Files{ScheduleFile: text})
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", text, err, want)
			}
		}
		r.schedule("0 0 9 * * *", "cron_version: v2", "no_flow_overlap: false", "dynamic_skip: null", "retry: null", "on_failure_extra_args: {}")
	})
}
