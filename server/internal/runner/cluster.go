package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/connector"
	"headrace/server/internal/fingerprint"
	"headrace/server/internal/reach"
	"headrace/server/internal/spark"
	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/sparksql"
)

const (
	cachedListings = 256
	// listingLife is how long an editor's questions take a cluster's files to be unchanged. A run always looks.
	listingLife = 30 * time.Second
	// tokenVariable is where PySpark looks for a token too.
	tokenVariable = "SPARK_CONNECT_AUTHENTICATE_TOKEN"
)

// cluster is Spark. It connects only when there is something to ask.
type cluster struct {
	*job
	settings spark.Cluster
	remote   *spark.Session
	err      error                 // why it cannot be used
	brought  map[*plan.Node]string // the files that hold rows which came back
}

// listed is a listing and when it was made.
type listed struct {
	spark.Listing
	at time.Time
}

// newCluster takes an address only from the host. A text, which a model may have written, names a resource.
func newCluster(j *job, engine string) *cluster {
	c := &cluster{job: j, brought: map[*plan.Node]string{}}
	if strings.HasPrefix(j.request.Engine, spark.Scheme) {
		c.settings, c.err = spark.FromAddress(engine, os.Getenv(tokenVariable))
	} else if c.settings, c.err = j.connections().Cluster(engine); strings.Contains(engine, "://") {
		c.err = reach.Errorf(reach.BadSettings, "%s is the path of a Spark resource; an address starts with %s and goes in --engine", check.EngineName, spark.Scheme)
	}
	if _, explained := errors.AsType[*connector.Error](c.err); c.err != nil && !explained {
		c.err = j.connections().Explain(c.err, diag.Textf("use the engine"))
	}
	return c
}

// do runs work in the cluster's session.
func (c *cluster) do(ctx context.Context, work func(*spark.Session) error) error {
	if c.remote == nil && c.err == nil {
		if c.remote, c.err = spark.Open(ctx, c.settings); c.err != nil {
			c.err = c.connections().Explain(c.err, diag.Textf("connect to Spark at %s", c.settings.Address()))
		} else {
			c.cleanups = append(c.cleanups, c.remote.Close)
		}
	}
	if c.err != nil {
		return c.err
	}
	c.remote.OnProgress = func(fraction float64) { c.report(c.currentStage, fraction) }
	err := work(c.remote)
	if _, lost := errors.AsType[*reach.Error](err); lost {
		c.err = c.connections().Explain(err, diag.Textf("reach Spark at %s any more", c.settings.Address()))
		return c.err
	}
	return err
}

func (c *cluster) verdict(program *check.Program) []plan.Problem {
	problems := sparksql.Verdict(program)
	if failure, ok := errors.AsType[*connector.Error](c.err); ok {
		unusable := plan.Problem{Code: failure.Code, Severity: diag.Error, Span: program.EngineSpan, Message: failure.Message, Hint: failure.Hint}
		problems = append(problems, unusable)
	}
	return problems
}

// resolve returns a path as the cluster has it. With no folder of its own, it shares this machine's.
func (c *cluster) resolve(name string, within func(string) (string, error)) (string, error) {
	switch scheme, _, isAddress := strings.Cut(strings.ToLower(name), ":/"); {
	case isAddress && slices.Contains([]string{"http", "https", "ftp", "sftp"}, scheme):
		return "", fileError{fmt.Errorf("%q is on the web, and not in the cluster's storage", name)}
	case isAddress && len(scheme) > 1 || path.IsAbs(name):
		return name, nil
	case c.settings.Folder != "":
		return strings.TrimSuffix(c.settings.Folder, "/") + path.Clean("/"+name), nil
	}
	shared, err := within(name)
	if err == nil {
		shared, err = filepath.Abs(shared)
	}
	if err != nil {
		return "", fileError{err}
	}
	return "file:" + path.Clean("/"+filepath.ToSlash(shared)), nil
}

func (c *cluster) list(ctx context.Context, source plan.Source) (listing spark.Listing, err error) {
	name := source.Path
	if source.Format != plan.Catalog {
		if name, err = c.resolve(name, c.request.Folder.Resolve); err != nil {
			return listing, err
		}
	}
	if source.NoGlob {
		name = spark.Literally(name)
	}
	key := fingerprint.OfValues(c.settings, source.Format, name)
	if known, ok := c.runner.listings.Get(key); ok && c.err == nil && (known.at.After(c.record.Started) || !c.isRun && time.Since(known.at) < listingLife) {
		return known.Listing, nil
	}
	err = c.do(ctx, func(s *spark.Session) (err error) {
		if listing, err = s.List(ctx, source.Format, name); err == nil {
			c.runner.listings.Add(key, listed{listing, time.Now()})
		}
		return err
	})
	return listing, err
}

func (c *cluster) sourceFact(ctx context.Context, need plan.Need, saved plan.Fact, had bool) (plan.Fact, bool, error) {
	source := *need.Source
	if refusal := sparksql.RefuseSource(source); refusal != nil {
		return plan.Fact{Problems: []plan.Problem{*refusal}}, true, nil
	}
	fact, isNew := plan.Fact{}, true
	listing, err := c.list(ctx, source)
	if err == nil {
		stamp := fingerprint.OfValues(c.settings.Address(), listing)
		fact, isNew, err = c.currentFact(need, stamp, saved, had, func() (fact plan.Fact, err error) {
			err = c.do(ctx, func(s *spark.Session) (err error) {
				fact, err = s.Describe(ctx, source, listing, c.request.Exact)
				return err
			})
			fact.Stamp = stamp
			return fact, errors.Join(err, c.request.Folder.MarkWithheld(fact.Columns))
		})
	}
	switch said, bySpark := errors.AsType[*spark.Error](err); {
	case err == nil || ctx.Err() != nil || c.err != nil && c.willRun:
		return fact, isNew, err
	case c.err != nil: // the verdict says why
		return problem("no-engine", diag.Textf("%q cannot be read without the cluster", source.Path)), true, nil //nolint:nilerr // it is a problem of the step
	case bySpark && said.IsMissing() && source.Format == plan.Catalog:
		return problem("missing-file", diag.Textf("the cluster has no table %q", source.Path)), true, nil
	case bySpark && said.IsMissing():
		fact = problem("missing-file", diag.Textf("the cluster finds no file at %q", source.Path))
		fact.Problems[0].Hint = diag.Textf("give a path that the cluster reads, such as s3a://bucket/orders; files of this machine are not sent there")
		return fact, true, nil
	default:
		return problem("unreadable-file", diag.Textf("cannot read %q: %s", source.Path, c.classify(err).Message)), true, nil
	}
}

// sparkFailure words an error of Spark's, all of whose own words are marked as data.
func (j *job) sparkFailure(err *spark.Error) *Failure {
	if failure := j.fault(err); failure != nil {
		return failure
	}
	said := diag.Data(plainly(j.connections().Mask(err.Message)))
	switch err.Kind {
	case spark.BadValue:
		return &Failure{Class: ClassData, Message: said}
	case spark.BadFile:
		return &Failure{Class: ClassFile, Message: said}
	default:
		return &Failure{Class: ClassCluster, Message: diag.Textf("Spark failed: %s", said)}
	}
}

// mayBeMisread reports whether an error can come from a layout that was guessed, as when a later field holds a line break.
func mayBeMisread(err error) bool {
	said, bySpark := errors.AsType[*spark.Error](err)
	return bySpark && (said.Kind == spark.BadValue || said.Kind == spark.BadFile)
}
