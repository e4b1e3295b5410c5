package copilot

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

// An assist is cheap: a short prompt, a short reply, and two repairs at most.
const (
	assistWindow = 8000 // tokens, by which the scene is cut
	assistReply  = 1500 // tokens, some of which a model may spend on reasoning
	assistRounds = 3
	keptLatest   = 10 // requests, for each assist
)

// assist is one question to a model, outside any chat. It changes nothing.
type assist struct {
	// name is that of its instructions in prompts, and the one under which its requests are kept.
	name string
	tier Tier
	// model, if set, is the id of one to ask in place of the tier's.
	model    string
	excerpts []agent.Excerpt
	request  string
	// read takes the reply. The model is sent its error, and tries again; so that must hold no value from the data.
	read func(agent.Reply) error
	// window and reply are in tokens, and zero for the usual.
	window, reply int
	// optional means that the model may have nothing to say, and read is then not called.
	optional bool
}

var assistRequests = store.Bucket[[]SentRequest]("assist_requests") // by workspace, user and assist

// runAssist returns nil once read has taken a reply. Any other error is in words for the user.
func (s *Service) runAssist(ctx context.Context, caller workspace.Caller, a assist) error {
	model, err := s.connect(caller, a.tier, a.model)
	if err != nil {
		return err
	}
	_, err = a.put(func(task agent.Task) (agent.Outcome, error) {
		return agent.Run(ctx, brief(model.Learnt(ctx), cmp.Or(a.window, assistWindow), cmp.Or(a.reply, assistReply)), task, agent.Observer{
			Sending: func(sent agent.Request) error { return s.keepAssistRequest(caller, a.name, sent) },
		})
	})
	if err != nil {
		return cmp.Or(ctx.Err(), invalid(err))
	}
	return nil
}

// put has run carry out the question as a task.
func (a assist) put(run func(agent.Task) (agent.Outcome, error)) (agent.Outcome, error) {
	var refused error
	task := agent.Task{
		Instructions: instructions(a.name), Verbatim: true, Limits: agent.Limits{Rounds: assistRounds},
		Scene: agent.Scene{NoFiles: true, Excerpts: a.excerpts, Request: a.request},
		Judge: func(_ context.Context, reply agent.Reply) (agent.Observation, error) {
			if reason, declined := strings.CutPrefix(strings.Trim(reply.Bare(), "`"), "cannot:"); declined && a.optional {
				return agent.Observation{Done: true}, nil
			} else if declined {
				return agent.Observation{}, errors.New("The model could not do that: " + strings.TrimSpace(reason))
			}
			if refused = a.read(reply); refused != nil {
				return agent.Mistake(diag.Textf("%s", refused)), nil //nolint:nilerr // the model is told, and tries again
			}
			return agent.Observation{Done: true}, nil
		},
	}
	outcome, err := run(task)
	if _, gaveUp := errors.AsType[*agent.GaveUp](err); gaveUp && refused != nil {
		err = errors.New("The model's answer could not be used: " + refused.Error())
	}
	return outcome, err
}

// brief holds a model to a short prompt and a short reply, in tokens.
func brief(model llm.Model, window, reply int) llm.Model {
	model.Window = min(cmp.Or(model.Window, window), window)
	stream := model.Stream
	model.Stream = func(ctx context.Context, request llm.Request) iter.Seq2[llm.Event, error] {
		request.MaxTokens = reply
		return stream(ctx, request)
	}
	return model
}

func (s *Service) keepAssistRequest(caller workspace.Caller, name string, request agent.Request) error {
	return s.keepLatest(assistRequests, caller.Key(caller.User, name), request)
}

// keepLatest adds a request to the last few under a key.
func (s *Service) keepLatest(bucket store.Bucket[[]SentRequest], key store.Key, request agent.Request) error {
	return s.config.Store.Update(func(tx *store.Tx) error {
		kept, _, err := bucket.Get(tx, key)
		if err != nil {
			return err
		}
		kept = slices.Insert(kept, 0, SentRequest{URL: request.URL, Body: strings.Join(request.Pieces, "")})
		return bucket.Put(tx, key, kept[:min(len(kept), keptLatest)])
	})
}

// AssistRequests returns the last few requests that an assist sent for the caller, the latest first.
func (s *Service) AssistRequests(caller workspace.Caller, name string) (sent []SentRequest, err error) {
	err = s.config.Store.View(func(tx *store.Tx) error {
		sent, _, err = assistRequests.Get(tx, caller.Key(caller.User, name))
		return err
	})
	return append([]SentRequest{}, sent...), err
}
