package runner

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"headrace/server/internal/connect"
	"headrace/server/internal/connector"
	"headrace/server/internal/fingerprint"
	"headrace/shared/check"
	"headrace/shared/plan"
)

// Connections returns a use of the runner's connections, which the caller closes.
func (r *Runner) Connections(folder connect.Folder, resources connector.Resources) *connector.Access {
	return r.hub.Access(folder, resources)
}

func (j *job) connections() *connector.Access {
	if j.outside == nil {
		j.outside = j.runner.Connections(*j.request.Folder, j.request.Resources)
		j.cleanups = append(j.cleanups, j.outside.Close)
	}
	return j.outside
}

// look is a source as a job sees it, from its first check to its end.
type look struct {
	*connector.Reading
	want connector.Want
}

// remoteFact is sourceFact for a source behind a connection. A saved fact is never trusted:
// the caller may have lost the right to it. It reports false for a source that waits for approval.
func (j *job) remoteFact(ctx context.Context, need plan.Need, all []plan.Need) (plan.Fact, bool, error) {
	key := fingerprint.OfValues(need.Source)
	rows := j.willRun || need.Source.Format != plan.Database && needsRowsOf(key, all)
	if seen, ok := j.looks[key]; ok && seen.want.Exact == j.request.Exact && (seen.want.Rows || !rows) {
		return seen.Fact, true, nil
	}
	j.report("reading "+need.Source.Path, -1)
	want := connector.Want{Fresh: j.isRun, Rows: rows, Exact: j.request.Exact, Unapproved: j.isUnapproved(need)}
	reading, err := j.connections().Look(ctx, *need.Source, want)
	if errors.Is(err, connector.ErrUnapproved) {
		return plan.Fact{}, false, nil
	} else if err != nil {
		return plan.Fact{}, false, err
	}
	j.looks[key] = look{reading, want}
	return reading.Fact, true, nil
}

// needsRowsOf reports whether even a check reads a source's rows, as it does to find a pivot's columns.
func needsRowsOf(sourceHash string, needs []plan.Need) bool {
	return slices.ContainsFunc(needs, func(need plan.Need) bool {
		return need.Rows != nil && slices.ContainsFunc(upstream(need.Rows), func(node *plan.Node) bool {
			scan, ok := node.Op.(*plan.Scan)
			return ok && fingerprint.OfValues(scan.Source) == sourceHash
		})
	})
}

func (j *job) leavesAlone(need plan.Need) bool {
	switch approved := j.request.Approved; {
	case need.Source == nil:
		return false
	case j.checked.Program.Engine != "":
		return j.request.FilesOnly || approved != nil && need.Source.IsOnNewHost(*approved)
	default:
		return j.request.FilesOnly && need.Source.Remote != nil
	}
}

func (j *job) isUnapproved(need plan.Need) bool {
	if remote := need.Source.Remote; j.request.Approved == nil || remote.Query == "" && remote.Request == nil {
		return false
	}
	approved := check.Check(*j.request.Approved, check.Options{Inputs: j.request.Inputs})
	return !slices.ContainsFunc(approved.Needs, func(other plan.Need) bool { return reflect.DeepEqual(other.Source, need.Source) })
}

// readingOf returns nil for a scan of the folder's files.
func (j *job) readingOf(scan *plan.Node) *connector.Reading {
	source := scan.Op.(*plan.Scan).Source
	if source.Remote == nil {
		return nil
	}
	return j.looks[fingerprint.OfValues(source)].Reading
}

// versionOf is the same for scans that give the same rows.
func (j *job) versionOf(scan *plan.Node) string {
	if reading := j.readingOf(scan); reading != nil {
		return reading.Version
	}
	return entryFor(*j.request.Folder, scan).version
}

func readsDatabase(node *plan.Node) bool {
	scan, ok := node.Op.(*plan.Scan)
	return ok && scan.Source.Format == plan.Database
}

// loadsPart reports whether a scan is loaded for just the roots at hand, and not whole for any later question.
// A run does so unless its check has needed the rows already, as for a pivot, with which they must agree.
func (j *job) loadsPart(scan *plan.Node) bool {
	_, loaded := j.inputs[j.versionOf(scan)]
	return readsDatabase(scan) && !loaded && j.currentStage == openingStage &&
		(j.isRun || j.isQuestion && scan.Op.(*plan.Scan).Fact.Size > connector.LargeTable)
}

// loadParts asks databases for what the roots need of the scans. The session is open, to work out constants.
func (j *job) loadParts(ctx context.Context, roots, scans []*plan.Node) (files []string, err error) {
	needs := survey(roots)
	for len(scans) > 0 {
		scan := scans[0]
		twins := slices.DeleteFunc(slices.Clone(scans), func(other *plan.Node) bool { return j.versionOf(other) != j.versionOf(scan) })
		scans = slices.DeleteFunc(scans, func(other *plan.Node) bool { return slices.Contains(twins, other) })
		part, err := j.partOf(ctx, needs, twins)
		if err != nil {
			return nil, blame(scan, err)
		}
		var input connect.Input
		if j.report("reading "+scan.Op.(*plan.Scan).Source.Path, -1); j.isRun {
			input, err = j.connections().Load(ctx, j.readingOf(scan), part, j.scratch)
		} else {
			input, err = j.connections().Snapshot(ctx, j.readingOf(scan), part)
			files = append(files, input.Paths...)
		}
		if err != nil {
			return nil, blame(scan, err)
		}
		for _, twin := range twins {
			j.scans[twin], twin.Op.(*plan.Scan).Fact.Size = input, input.Rows // which was at best an estimate
		}
	}
	return files, nil
}

// commitOrder puts first what is likeliest to fail as it is committed: uploads, then transactions, then files.
func commitOrder(writes []*plan.Node) []int {
	var uploads, tables, files []int
	for i, write := range writes {
		switch target := write.Op.(*plan.Write).Target; {
		case target.Remote == nil:
			files = append(files, i)
		case target.Format == plan.Database:
			tables = append(tables, i)
		default:
			uploads = append(uploads, i)
		}
	}
	return slices.Concat(uploads, tables, files)
}
