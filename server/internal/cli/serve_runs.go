package cli

import (
	"math"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"headrace/server/internal/instance"
	"headrace/server/internal/workspace"
)

const day = 24 * time.Hour

// runFlags say how much a server runs at once, and how much of its history it keeps.
type runFlags struct {
	maxScripts, keepRuns int
	keepDays             uint16
	keepSize             string
}

func (f *runFlags) addTo(command *cobra.Command) {
	flags, kept := command.Flags(), workspace.DefaultRetention
	flags.IntVar(&f.maxScripts, "max-scripts", 0, "how many scripts run at once (default 4 for each processor, and at least 16)")
	flags.IntVar(&f.keepRuns, "keep-runs", kept.PerItem, "how many runs of each item are kept, and as many failures")
	flags.Uint16Var(&f.keepDays, "keep-days", uint16(kept.Age/day), "for how many days runs are kept, but for each item's latest 100")
	flags.StringVar(&f.keepSize, "keep-size", humanize.IBytes(uint64(kept.Bytes)), "the `size` of a workspace's run history, logs included")
}

func (f *runFlags) applyTo(config *instance.Config) error {
	size, err := humanize.ParseBytes(f.keepSize)
	switch {
	case err != nil || size == 0 || size > math.MaxInt64:
		return usagef("--keep-size must be a size such as 500MB, not %q", f.keepSize)
	case f.keepRuns < 1 || f.keepDays < 1 || f.maxScripts < 0:
		return usagef("--keep-runs, --keep-days and --max-scripts must be at least 1")
	}
	config.MaxScripts = f.maxScripts
	config.Retention = workspace.Retention{PerItem: f.keepRuns, Age: time.Duration(f.keepDays) * day, Bytes: int64(size)}
	return nil
}
