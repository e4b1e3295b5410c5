package conformance

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"headrace/shared/ops"
)

var (
	programs = flag.Int("programs", 0, "how many random programs to compare; 0 means two per operation")
	seed     = flag.Uint64("seed", 1, "the seed of the random programs")
	only     = flag.String("ops", "", "a pattern for the names of the operations to test, such as ^str\\.")
	shown    = flag.Int("shrink", 2, "how many mismatches to shrink and show per operation")
	save     = flag.Bool("save", false, "save the mismatches shown in testdata/regressions")
)

// attempts bounds the programs drawn in search of one that both sides can run.
const attempts = 60

// tally is what the programs for one operation came to.
type tally struct {
	verdicts map[verdict]int
	excuses  map[string]int
	examples []trial
	lastDrop string
}

// TestDifferential compares random programs with real Polars. Each operation gets an equal share of them.
func TestDifferential(t *testing.T) {
	python := os.Getenv("HEADRACE_PYTHON")
	if python == "" {
		const reason = `HEADRACE_PYTHON does not name a Python that has Polars; "task differential" sets one up`
		if os.Getenv("HEADRACE_NO_SKIP") == "1" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	pattern := regexp.MustCompile(*only)
	chosen := slices.DeleteFunc(slices.Clone(polarsOps), func(op *ops.Op) bool { return !pattern.MatchString(op.Name) })
	if len(chosen) == 0 {
		t.Fatalf("no operation matches %s", pattern)
	}
	share := (cmp.Or(*programs, 2*len(chosen)) + len(chosen) - 1) / len(chosen)

	next := make(chan int, len(chosen))
	for i := range chosen {
		next <- i
	}
	close(next)
	tallies := make([]tally, len(chosen))
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(chosen)) {
		j, err := newJudge(python, t.TempDir())
		if err != nil {
			t.Error(err)
			break
		}
		workers.Go(func() {
			defer j.close()
			for i := range next {
				tallies[i] = j.exercise(t.Context(), chosen[i], share)
			}
		})
	}
	if workers.Wait(); !t.Failed() {
		report(t, chosen, tallies)
	}
}

// exercise compares count programs that use op. They depend on the seed and on op, but not on each other.
func (j *judge) exercise(ctx context.Context, op *ops.Op, count int) tally {
	result := tally{verdicts: map[verdict]int{}, excuses: map[string]int{}}
	for number := range count {
		for attempt := range attempts {
			t := j.try(ctx, generate(op, rand.New(rand.NewPCG(*seed, digest(op.Name, number, attempt)))))
			result.verdicts[t.verdict]++
			switch {
			case t.verdict == dropped, t.verdict == unsupported:
				result.lastDrop = t.detail + "\n" + t.program
				continue
			case t.verdict == excused:
				result.excuses[t.detail]++
				continue
			case t.verdict.isMismatch() && len(result.examples) < *shown:
				result.examples = append(result.examples, j.minimal(ctx, t))
			}
			break
		}
	}
	return result
}

func digest(parts ...any) uint64 {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, parts...)
	return hash.Sum64()
}

// minimal shrinks a mismatch, keeping to mismatches of the same sort.
func (j *judge) minimal(ctx context.Context, found trial) trial {
	shrink(found.program, func(candidate string) bool {
		t := j.try(ctx, candidate)
		same := t.verdict == found.verdict && (t.err == nil || errorShape(t.err) == errorShape(found.err))
		if same {
			found = t
		}
		return same
	})
	return found
}

var (
	particulars = regexp.MustCompile(`(?s)"[^"]*"|'[^']*'|\d+|\n.*`)
	methodName  = regexp.MustCompile(`((?:\.(?:str|dt|list|name|struct))?\.\w+)\(|\) (\S{1,2}) \(`)
	importLine  = regexp.MustCompile(`(?m)^(import|from) .*\n`)
)

// errorShape is an error's text without the names and numbers in it.
func errorShape(err error) string { return particulars.ReplaceAllString(err.Error(), "") }

// culprits names the operations that are left in a minimal program.
func culprits(program string) string {
	var names []string
	for _, match := range methodName.FindAllStringSubmatch(program, -1) {
		name := strings.TrimPrefix(match[1], ".") + match[2]
		if !slices.Contains([]string{"from_dict", "col", "select", "with_columns"}, name) && name == strings.ToLower(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(slices.Compact(names), " "), "select")
}

func report(t *testing.T, chosen []*ops.Op, tallies []tally) {
	verdicts, excuses, groups := map[verdict]int{}, map[string]int{}, map[string][]trial{}
	var faulty []string
	for i, tally := range tallies {
		mismatches := 0
		for verdict, n := range tally.verdicts {
			if verdicts[verdict] += n; verdict.isMismatch() {
				mismatches += n
			}
		}
		for name, n := range tally.excuses {
			excuses[name] += n
		}
		for _, example := range tally.examples {
			group := culprits(example.program) + ": " + string(example.verdict)
			groups[group] = append(groups[group], example)
		}
		if mismatches > 0 {
			faulty = append(faulty, fmt.Sprintf("%s %d", chosen[i].Name, mismatches))
		} else if tally.verdicts[agreed] == 0 {
			t.Errorf("%s was never exercised; the last try: %s", chosen[i].Name, importLine.ReplaceAllString(tally.lastDrop, ""))
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		example := slices.MinFunc(groups[group], func(a, b trial) int { return len(a.program) - len(b.program) })
		_, _ = fmt.Fprintf(t.Output(), "== %s (%d)\n%s-> %.400s\n", group, len(groups[group]),
			importLine.ReplaceAllString(example.program, ""), strings.ReplaceAll(example.detail, "\n", " "))
		if *save && !writerCall.MatchString(example.program) { // replaying a writer would need Polars
			saveRegression(t, example)
		}
	}
	if faulty != nil {
		t.Errorf("mismatches, by the operation under test: %s", strings.Join(faulty, ", "))
	}
	t.Logf("seed %d, %d operations: %v; deliberate differences: %v", *seed, len(chosen), verdicts, excuses)
}

var notInFileName = regexp.MustCompile(`\W+`)

func saveRegression(t *testing.T, example trial) {
	name := strings.Trim(notInFileName.ReplaceAllString(culprits(example.program), "_"), "_")
	stem := filepath.Join("testdata", "regressions", fmt.Sprintf("%.40s_%04x", cmp.Or(name, "operator"), uint16(digest(example.program))))
	for path, content := range map[string]string{stem + ".py": example.program, stem + ".json": encode(example.want) + "\n"} {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Error(err)
		}
	}
}

// TestRegressions replays saved mismatches, without Python. As when they were
// found, a refusal by name or a deliberate difference settles one too.
func TestRegressions(t *testing.T) {
	eachProgram(t, "regressions", func(t *testing.T, text string, want table) {
		replay := trial{program: text, want: want}
		replay.got, replay.err = run(t.Context(), dataFolder, text)
		if replay.compare(); replay.verdict.isMismatch() {
			t.Errorf("%s: %s", replay.verdict, replay.detail)
		}
	})
}
