// Command bench measures Headrace against its targets, each beside its peer in the same run.
// It is started from the repository's root by `task bench`, and needs Python 3 and PyPI.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"headrace/server/internal/engine"
	"headrace/server/internal/script"
)

// section is one group of targets.
type section struct {
	name, title string
	run         func(ctx context.Context, b *bench) error
}

var sections = []section{
	{"cold", "A cold `headrace run` against a Polars script, whole process", coldRuns},
	{"loop", "The edit-and-run loop through the server", editLoop},
	{"check", "Checking 100 steps", checkSteps},
	{"browser", "The editor in Chromium", editorInBrowser},
	{"memory", "A sort and a join under a 500 MB limit", limitedMemory},
	{"steps", "Workflow steps, durable and sandboxed, against Temporal", workflowSteps},
	{"loops", "A workflow's loop at ten times the size", workflowLoops},
	{"start", "Starting the server", startUp},
	{"items", "Lists and search over 10,000 items", manyItems},
	{"runs", "The list of 100,000 runs, and how soon a schedule fires", manyRuns},
	{"postgres", "Loading a table from PostgreSQL, against psql copying it out", loadPostgres},
	{"copilot", "Simple build, with a scripted model", simpleBuild},
	{"agent", "The agent and Cmd+K, with a scripted model", agentCosts},
	{"authoring", "A script, a workflow and an app, built in the global chat, with a scripted model", authoringCosts},
	{"plugins", "A plugin's call, and the tokens of 100 tools", pluginCosts},
	{"providers", "What each protocol adds to the first token", firstToken},
	{"scale", "Each feature at a usual size, and at ten times it", scale},
}

// longSections run only when they are named.
var longSections = []section{
	{"spark", "Jobs on Spark, against hand-written PySpark and against one machine", onSpark},
	{"stress", "Many users at once", stress(nil)},
	{"stress-kills", "Many users, while the server is killed", stress((*crowd).killServer)},
	{"stress-model", "Many users, while the provider stalls and drops", stress((*crowd).spoilModel)},
	{"stress-disk", "Many users, while the disk fills", stress((*crowd).fillDisk)},
}

// bench holds the flags, and what the sections share.
type bench struct {
	binary  string // the headrace under test
	cache   string // generated data and the peers' environments, kept between runs
	work    string // removed at the end
	sizes   []int
	formats []string
	only    string
	repeat  int
	missed  int

	users     int
	duration  time.Duration
	smallDisk string
}

func main() {
	script.ServeIfChild()
	engine.ServeIfChild()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	b := &bench{}
	chosen := flag.String("sections", strings.Join(names, ","), "the sections to run")
	sizes := flag.String("rows", "1M,10M", "table sizes, such as 100k or 1M")
	formats := flag.String("formats", "csv,parquet", "input formats of the cold runs")
	flag.StringVar(&b.only, "only", "", "run only the cold workloads, or parts of the sections browser and scale, whose name holds this")
	flag.IntVar(&b.repeat, "repeat", 3, "timed runs of each case, of which the median counts")
	flag.StringVar(&b.binary, "headrace", filepath.Join("bin", "headrace"), "the binary to measure")
	flag.StringVar(&b.cache, "cache", filepath.Join(".cache", "bench"), "where data and peers are kept")
	flag.IntVar(&b.users, "users", 200, "users of the stress sections")
	flag.DurationVar(&b.duration, "duration", 10*time.Minute, "how long each stress section lasts")
	flag.StringVar(&b.smallDisk, "small-disk", "", "a folder on a file system of under 2 GB, which stress-disk fills")
	flag.Parse()
	for _, s := range longSections {
		sections, names = append(sections, s), append(names, s.name)
	}

	b.formats, b.repeat = strings.Split(*formats, ","), max(b.repeat, 1)
	for size := range strings.SplitSeq(*sizes, ",") {
		rows, err := strconv.Atoi(strings.NewReplacer("k", "000", "M", "000000").Replace(size))
		if err != nil {
			return fmt.Errorf("-rows: %q is not a size", size)
		}
		b.sizes = append(b.sizes, rows)
	}
	for _, path := range []*string{&b.binary, &b.cache} {
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	if b.work, err = os.MkdirTemp("", "headrace-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.work)
	if err := os.CopyFS(b.work, scripts); err != nil {
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Printf("%s/%s, %d cores, median of %d\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.repeat)
	var failures []error
	for name := range strings.SplitSeq(*chosen, ",") {
		at := slices.Index(names, name)
		if at < 0 {
			return fmt.Errorf("no section %q; there are %s", name, strings.Join(names, ", "))
		}
		fmt.Printf("\n## %s\n", sections[at].title)
		if err := sections[at].run(ctx, b); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	fmt.Printf("\nTargets missed: %d\n", b.missed)
	return errors.Join(failures...)
}

// target prints a measured figure beside what was aimed at.
func (b *bench) target(met bool, format string, args ...any) {
	verdict := "met   "
	if !met {
		verdict = "MISSED"
		b.missed++
	}
	fmt.Println(verdict, fmt.Sprintf(format, args...))
}

func sizeName(rows int) string {
	if rows%1_000_000 == 0 {
		return strconv.Itoa(rows/1_000_000) + "M"
	}
	return strconv.Itoa(rows)
}
