// Package bigquery queries Google BigQuery.
package bigquery

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/http"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/jwt"
	"golang.org/x/sync/errgroup"
	api "google.golang.org/api/bigquery/v2"
	"google.golang.org/api/googleapi"

	"headrace/server/internal/database"
	"headrace/server/internal/reach"
)

// Settings are the value of a bigquery resource: a service account's key file, and three fields of ours.
type Settings struct {
	Project  string `json:"project_id"`
	Email    string `json:"client_email"`
	Key      string `json:"private_key"`
	KeyID    string `json:"private_key_id"`
	TokenURL string `json:"token_uri"`
	Dataset  string `json:"dataset"`
	Location string `json:"location"`
	Endpoint string `json:"endpoint"`
}

// Conn is a database.Conn. Each statement stands alone.
type Conn struct {
	settings  Settings
	service   *api.Service
	transport *http.Transport
}

// Open signs in as the service account of a bigquery resource. Given its own HTTP client,
// Google's library looks for no default credentials and asks no metadata server.
func Open(ctx context.Context, value json.RawMessage) (database.Conn, error) {
	var s Settings
	if err := reach.Decode(value, &s, "project_id", "client_email", "private_key"); err != nil {
		return nil, err
	}
	transport, err := reach.Transport("")
	if err != nil {
		return nil, err
	}
	login := jwt.Config{
		Email: s.Email, PrivateKey: []byte(s.Key), PrivateKeyID: s.KeyID, Scopes: []string{api.BigqueryScope},
		TokenURL: cmp.Or(s.TokenURL, "https://oauth2.googleapis.com/token"),
	}
	tokens := login.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: transport, Timeout: reach.Timeout}))
	c := &Conn{settings: s, transport: transport}
	c.service, err = api.New(&http.Client{ //nolint:staticcheck // NewService also reads the environment
		Transport:     &oauth2.Transport{Source: tokens, Base: transport},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	if err != nil {
		return nil, err
	}
	c.service.BasePath = strings.TrimSuffix(cmp.Or(s.Endpoint, "https://bigquery.googleapis.com"), "/") + "/bigquery/v2/"
	ctx, cancel := context.WithTimeout(ctx, reach.Timeout)
	defer cancel()
	if _, err = tokens.Token(); err != nil {
		err = tokenError(err)
	} else if s.Dataset != "" {
		_, err = c.service.Datasets.Get(s.Project, s.Dataset).Context(ctx).Do()
	} else {
		_, err = c.service.Datasets.List(s.Project).MaxResults(1).Context(ctx).Do()
	}
	if err != nil {
		transport.CloseIdleConnections()
		return nil, classified(err)
	}
	return c, nil
}

// tokenError goes by the text for what oauth2 does not wrap.
func tokenError(err error) error {
	if _, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		return &reach.Error{Reason: reach.BadLogin, Err: err}
	}
	if strings.Contains(err.Error(), "cannot fetch token") {
		return &reach.Error{Reason: reach.Unreachable, Err: err}
	}
	return reach.Errorf(reach.BadSettings, "the resource's private_key is not an RSA key in PEM form")
}

func classified(err error) error {
	refusal, ok := errors.AsType[*googleapi.Error](err)
	if !ok {
		return err
	}
	reasons := map[int]reach.Reason{http.StatusUnauthorized: reach.BadLogin, http.StatusNotFound: reach.UnknownDatabase}
	return reach.Errorf(cmp.Or(reasons[refusal.Code], reach.Refused), "%s", cmp.Or(refusal.Message, http.StatusText(refusal.Code)))
}

// Close implements database.Conn.
func (c *Conn) Close() error {
	c.transport.CloseIdleConnections()
	return nil
}

// Schema implements database.Conn. It lists the resource's dataset, or else all of the project's, through calls that cost nothing.
func (c *Conn) Schema(ctx context.Context) ([]database.Table, error) {
	datasets := []string{c.settings.Dataset}
	if c.settings.Dataset == "" {
		datasets = nil
		err := c.service.Datasets.List(c.settings.Project).Pages(ctx, func(page *api.DatasetList) error {
			for _, dataset := range page.Datasets {
				datasets = append(datasets, dataset.DatasetReference.DatasetId)
			}
			return nil
		})
		if err != nil {
			return nil, classified(err)
		}
	}
	tables := []database.Table{}
	for _, dataset := range datasets {
		err := c.service.Tables.List(c.settings.Project, dataset).MaxResults(1000).Pages(ctx, func(page *api.TableList) error {
			for _, table := range page.Tables {
				tables = append(tables, database.Table{Schema: dataset, Name: table.TableReference.TableId, View: strings.HasSuffix(table.Type, "VIEW")})
			}
			return nil
		})
		if err != nil {
			return nil, classified(err)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i := range tables {
		group.Go(func() error {
			table, err := c.service.Tables.Get(c.settings.Project, tables[i].Schema, tables[i].Name).Context(ctx).Do()
			if err == nil {
				tables[i].Columns = columnsOf(table.Schema)
			}
			return classified(err)
		})
	}
	return tables, group.Wait()
}

// Query implements database.Conn.
func (c *Conn) Query(ctx context.Context, statement string, args ...database.Arg) iter.Seq2[json.RawMessage, error] {
	return database.Sequence(func(yield func(json.RawMessage) bool) error {
		request := &api.QueryRequest{
			Query: statement, UseLegacySql: new(false), Location: c.settings.Location, QueryParameters: parameters(args),
			TimeoutMs: 1000, FormatOptions: &api.DataFormatOptions{UseInt64Timestamp: true},
		}
		if c.settings.Dataset != "" {
			request.DefaultDataset = &api.DatasetReference{ProjectId: c.settings.Project, DatasetId: c.settings.Dataset}
		}
		first, err := c.service.Jobs.Query(c.settings.Project, request).Context(ctx).Do()
		if err != nil {
			return classified(err)
		}
		job := first.JobReference
		page := &api.GetQueryResultsResponse{JobComplete: first.JobComplete, Schema: first.Schema, Rows: first.Rows, PageToken: first.PageToken}
		for {
			for _, row := range page.Rows {
				encoded, err := object(page.Schema, row)
				if err != nil || !yield(encoded) {
					return err
				}
			}
			if page.JobComplete && page.PageToken == "" || job == nil {
				return nil
			}
			page, err = c.service.Jobs.GetQueryResults(job.ProjectId, job.JobId).Location(job.Location).PageToken(page.PageToken).
				FormatOptionsUseInt64Timestamp(true).Context(ctx).Do()
			if ctx.Err() != nil {
				last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
				_, _ = c.service.Jobs.Cancel(job.ProjectId, job.JobId).Location(job.Location).Context(last).Do()
				cancel()
			}
			if err != nil {
				return classified(err)
			}
		}
	})
}
