package copilot

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"github.com/dustin/go-humanize"

	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

const (
	usageKeptDays = 400
	// bytesPerToken stands in where a provider does not count, or a reply is cut off before it does.
	bytesPerToken = 4
)

// DailyUsage is what one user spent on one model in a day.
type DailyUsage struct {
	Day          string `json:"day" doc:"In UTC."`
	User         string `json:"user"`
	Model        string `json:"model"`
	OwnKey       bool   `json:"own_key,omitempty" doc:"It was the user's own key, which no budget counts."`
	Requests     int64  `json:"requests"`
	InputTokens  int64  `json:"input_tokens"`
	OutputTokens int64  `json:"output_tokens"`
}

// UsageList is a page of a workspace's usage, the latest day first.
type UsageList struct {
	Today int64        `json:"today" doc:"The tokens that count against today's budget."`
	Usage []DailyUsage `json:"usage"`
	Next  string       `json:"next,omitempty"`
}

var dailyUsage = store.Bucket[DailyUsage]("model_usage") // by workspace, day, user, model and whose key

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Usage lists what the members of the caller's workspace, and of its forks, have spent.
func (s *Service) Usage(caller workspace.Caller, paging store.Paging) (list UsageList, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		if list.Today, err = spentToday(tx, caller); err == nil {
			list.Usage, list.Next, err = dailyUsage.Page(tx, store.Key(caller.Root()), store.Backward, paging, nil)
		}
		return err
	})
	return list, err
}

func spentToday(tx *store.Tx, caller workspace.Caller) (tokens int64, err error) {
	today, err := dailyUsage.List(tx, store.KeyOf(caller.Root(), dayOf(time.Now())))
	for _, usage := range today {
		if !usage.OwnKey {
			tokens += usage.InputTokens + usage.OutputTokens
		}
	}
	return tokens, err
}

// meter holds one caller's use of one model to the workspace's budget, and records it.
type meter struct {
	db     *store.Store
	caller workspace.Caller
	model  string
	ownKey bool
	budget int64
}

// allow is asked before each request, so a budget is overrun by no more than the requests under way.
func (m meter) allow() error {
	if m.budget == 0 || m.ownKey {
		return nil
	}
	return m.db.View(func(tx *store.Tx) error {
		spent, err := spentToday(tx, m.caller)
		if spent >= m.budget {
			return llm.Errorf(llm.Limited, "This workspace has spent its daily budget of %s tokens. It starts again at midnight UTC, or an admin can raise it.",
				humanize.Comma(m.budget))
		}
		return err
	})
}

func (m meter) record(spent llm.Usage) {
	now, whose := time.Now(), "shared"
	if m.ownKey {
		whose = "own"
	}
	err := m.db.Update(func(tx *store.Tx) error {
		key := store.KeyOf(m.caller.Root(), dayOf(now), m.caller.User, m.model, whose)
		usage, found, err := dailyUsage.Get(tx, key)
		if !found && err == nil {
			usage = DailyUsage{Day: dayOf(now), User: m.caller.User, Model: m.model, OwnKey: m.ownKey}
			err = dropOldestUsage(tx, m.caller, dayOf(now.AddDate(0, 0, -usageKeptDays)))
		}
		if err != nil {
			return err
		}
		usage.Requests++
		usage.InputTokens += int64(spent.InputTokens)
		usage.OutputTokens += int64(spent.OutputTokens)
		return dailyUsage.Put(tx, key, usage)
	})
	if err != nil {
		slog.Error("recording a model's usage", "error", err)
	}
}

func dropOldestUsage(tx *store.Tx, caller workspace.Caller, keptFrom string) error {
	oldest, _, err := dailyUsage.Page(tx, store.Key(caller.Root()), store.Forward, store.Paging{Limit: 1}, nil)
	if err != nil || len(oldest) == 0 || oldest[0].Day >= keptFrom {
		return err
	}
	return dailyUsage.DeleteAll(tx, store.KeyOf(caller.Root(), oldest[0].Day))
}

// govern returns the model with its requests metered, and with the admins' instructions.
func (m meter) govern(model llm.Model, guidance string) llm.Model {
	stream, learn := model.Stream, model.Learn
	model.Guidance = guidance
	model.Stream = func(ctx context.Context, request llm.Request) iter.Seq2[llm.Event, error] {
		return func(yield func(llm.Event, error) bool) {
			if err := m.allow(); err != nil {
				yield(llm.Event{}, err)
				return
			}
			m.relay(request, stream(ctx, request), yield)
		}
	}
	if learn != nil {
		model.Learn = func(ctx context.Context) llm.Model { return m.govern(learn(ctx), guidance) }
	}
	return model
}

func (m meter) relay(request llm.Request, events iter.Seq2[llm.Event, error], yield func(llm.Event, error) bool) {
	var counted llm.Usage
	received := 0
	for event, err := range events {
		received += len(event.Text) + len(event.Call.Arguments)
		counted.InputTokens += event.Usage.InputTokens
		counted.OutputTokens += event.Usage.OutputTokens
		if !yield(event, err) {
			break
		}
	}
	if counted == (llm.Usage{}) && received > 0 {
		counted.OutputTokens = received / bytesPerToken
		for _, message := range request.Messages {
			counted.InputTokens += len(message.Text) / bytesPerToken
		}
	}
	if counted != (llm.Usage{}) {
		m.record(counted)
	}
}
