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

	"headrace/server/internal/testprog"
	"headrace/shared/ops"
	"headrace/shared/sparksql"
)

var (
	programs = flag.Int("programs", 0, "how many random programs to compare; 0 means two per operation")
	seed     = flag.Uint64("seed", 1, "the seed of the random programs")
	only     = flag.String("ops", "", "a pattern for the names of the operations to test, such as ^str\\.")
	shown    = flag.Int("shrink", 2, "how many mismatches to shrink per operation")
	listed   = flag.Int("reasons", 10, "how many of the reasons for leaving programs out to list")
	audited  = flag.String("excused", "", "a pattern for the deliberate differences whose programs to show")
	save     = flag.String("save", "", "a folder to save the mismatches in, such as testdata/regressions")
)

// attempts bounds the programs drawn in search of one that both sides can run.
const attempts = 60

// tally is what the programs for one operation came to.
type tally struct {
	verdicts map[verdict]int
	reasons  map[string]int // why programs were left out
	lastDrop string
}

// TestDifferential compares random programs with real Polars. Each operation gets an equal share of them.
func TestDifferential(t *testing.T) {
	python := os.Getenv("HEADRACE_PYTHON")
	if python == "" {
		testprog.Missing(t, `HEADRACE_PYTHON does not name a Python that has Polars; "task differential" sets one up`)
	}
	pattern := regexp.MustCompile(*only)
	chosen := slices.DeleteFunc(slices.Clone(polarsOps), func(op *ops.Op) bool {
		return !pattern.MatchString(op.Name) || defaultEngine != "" && (!sparksql.Tested(op) || op.Effect == ops.Writes)
	})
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
				tallies[i] = j.exercise(t, chosen[i], share)
			}
		})
	}
	workers.Wait()
	report(t, chosen, tallies)
}

// exercise compares count programs that use op. They depend on the seed and on op, but not on each other.
func (j *judge) exercise(t *testing.T, op *ops.Op, count int) tally {
	result, mismatches := tally{verdicts: map[verdict]int{}, reasons: map[string]int{}}, 0
	for number := range count {
		for attempt := range attempts {
			trial := j.confirm(j.try(t.Context(), generate(op, rand.New(rand.NewPCG(*seed, digest(op.Name, number, attempt))))))
			result.verdicts[trial.verdict]++
			if trial.verdict.isMismatch() {
				if mismatches++; mismatches <= *shown {
					trial = j.minimal(t.Context(), trial)
				}
				show(t, op, trial)
			} else if trial.verdict != agreed {
				result.reasons[fmt.Sprintf("%s: %.90s", trial.verdict, shapeOf(trial.detail))]++
				if trial.verdict == excused && *audited != "" && regexp.MustCompile(*audited).MatchString(trial.detail) {
					t.Logf("%s: %v\n%s", trial.detail, trial.err, importLine.ReplaceAllString(trial.program, ""))
				}
				result.lastDrop = trial.detail + "\n" + trial.program
				continue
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

// minimal shrinks a mismatch, keeping to mismatches of the same sort. It confirms
// every cut only if the quick way has led to a result that Polars does not guarantee.
func (j *judge) minimal(ctx context.Context, found trial) trial {
	for _, vet := range []func(trial) trial{func(t trial) trial { return t }, j.confirm} {
		smallest := found
		shrink(found.program, func(candidate string) bool {
			t := vet(j.try(ctx, candidate))
			same := t.verdict == found.verdict && (t.err == nil || shapeOf(t.err.Error()) == shapeOf(found.err.Error()))
			if same {
				smallest = t
			}
			return same
		})
		if smallest = j.confirm(smallest); smallest.verdict.isMismatch() {
			return smallest
		}
	}
	return found
}

var (
	particulars = regexp.MustCompile(`(?s)"[^"]*"|'[^']*'|\d+|\n.*`)
	methodName  = regexp.MustCompile(`((?:\.(?:str|dt|list|name|struct))?\.\w+)\(|\) (\S{1,2}) \(`)
	importLine  = regexp.MustCompile(`(?m)^(import|from) .*\n`)
)

// shapeOf is a message without the names and numbers in it.
func shapeOf(message string) string { return particulars.ReplaceAllString(message, "") }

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

// show fails the test with a mismatch, as soon as it is found.
func show(t *testing.T, op *ops.Op, found trial) {
	t.Errorf("%s: %s\n%s-> %.400s", op.Name, found.verdict, importLine.ReplaceAllString(found.program, ""), strings.ReplaceAll(found.detail, "\n", " "))
	if *save != "" && readBack(found.program) == "" { // replaying a writer would need Polars
		saveRegression(t, found)
	}
}

func report(t *testing.T, chosen []*ops.Op, tallies []tally) {
	verdicts, reasons := map[verdict]int{}, map[string]int{}
	for i, tally := range tallies {
		for verdict, n := range tally.verdicts {
			verdicts[verdict] += n
		}
		for reason, n := range tally.reasons {
			reasons[reason] += n
		}
		if tally.verdicts[agreed] == 0 {
			t.Errorf("%s never agreed; the last program left out: %s", chosen[i].Name, importLine.ReplaceAllString(tally.lastDrop, ""))
		}
	}
	commonest := slices.SortedFunc(maps.Keys(reasons), func(a, b string) int { return cmp.Or(reasons[b]-reasons[a], cmp.Compare(a, b)) })
	for _, reason := range commonest[:min(len(commonest), *listed)] {
		t.Logf("%5d %s", reasons[reason], reason)
	}
	t.Logf("seed %d, %d operations: %v", *seed, len(chosen), verdicts)
}

var notInFileName = regexp.MustCompile(`\W+`)

func saveRegression(t *testing.T, example trial) {
	name := strings.Trim(notInFileName.ReplaceAllString(culprits(example.program), "_"), "_")
	stem := filepath.Join(*save, fmt.Sprintf("%.40s_%04x", cmp.Or(name, "operator"), uint16(digest(example.program))))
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
