package spark

import (
	"bytes"
	"context"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// response is what is used of a reply to ExecutePlan.
type response struct {
	ArrowBatch        *struct{ Data []byte }
	ExecutionProgress *struct {
		Stages []struct {
			NumTasks          int64 `json:",string"`
			NumCompletedTasks int64 `json:",string"`
		}
	}
	ObservedMetrics []struct {
		Values []struct {
			Long int64 `json:",string"`
		}
	}
}

func query(sql string) object { return object{"sql": object{"query": sql}} }

// execute runs a plan to its end. A broken connection is an error: nothing is tried again.
func (s *Session) execute(ctx context.Context, plan object, handle func(response) error) error {
	return stream(ctx, s, "ExecutePlan", object{"plan": plan}, func(reply response) error {
		if progress := reply.ExecutionProgress; progress != nil && s.OnProgress != nil {
			var done, all int64
			for _, stage := range progress.Stages {
				done, all = done+stage.NumCompletedTasks, all+stage.NumTasks
			}
			s.OnProgress(fractionDone(done, all))
		}
		return handle(reply)
	})
}

// fractionDone is negative between stages: Spark tells only of those that have begun, so more may follow.
func fractionDone(done, all int64) float64 {
	if done >= all {
		return -1
	}
	return float64(done) / float64(all)
}

func (s *Session) exec(ctx context.Context, sql string) error {
	return s.execute(ctx, object{"command": object{"sqlCommand": object{"input": query(sql)}}}, func(response) error { return nil })
}

// Texts runs a query of one column of text, and hands over each value as it arrives.
func (s *Session) Texts(ctx context.Context, sql string, each func(string) error) error {
	return s.execute(ctx, object{"root": query(sql)}, func(reply response) error {
		if reply.ArrowBatch == nil {
			return nil
		}
		batches, err := ipc.NewReader(bytes.NewReader(reply.ArrowBatch.Data))
		if err != nil {
			return err
		}
		defer batches.Release()
		for batches.Next() {
			texts, ok := batches.RecordBatch().Column(0).(array.StringLike)
			if !ok {
				return fmt.Errorf("the cluster gave %s where text was asked for", batches.Schema().Field(0).Type)
			}
			for i := range texts.Len() {
				if err := each(texts.Value(i)); err != nil {
					return err
				}
			}
		}
		return batches.Err()
	})
}

func (s *Session) collect(ctx context.Context, sql string) (texts []string, err error) {
	err = s.Texts(ctx, sql, func(text string) error {
		texts = append(texts, text)
		return nil
	})
	return texts, err
}

// Scan runs a query of one row with one column of text, and reads that as fmt.Sscan does.
func (s *Session) Scan(ctx context.Context, sql string, values ...any) error {
	return s.Texts(ctx, sql, func(text string) error {
		_, err := fmt.Sscan(text, values...)
		return err
	})
}
