package author

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

// propose checks a text, has the desk write it and, given inputs, tries it.
func (s *Session) propose(ctx context.Context, craft Craft, known *sighting, text Writing, test json.RawMessage) (seen agent.Observation, err error) {
	s.Proposals++
	known.wrote = &text
	if craft.Scene != nil && s.looking != known.Ref {
		if seen, err = s.look(ctx, craft, known.Item); err != nil {
			return seen, err
		}
		known = s.seen[known.Ref]
	}
	proposal, err := s.build(ctx, craft, known.Item, text)
	if err != nil {
		return seen, err
	}
	topics := append([]string{craft.Guides[0].Topic}, proposal.Topics...)
	if seen.Faults = proposal.Faults; len(seen.Faults) > 0 {
		s.Refused++
		seen.Texts = append(seen.Texts, s.unsent(topics...)...)
		return seen, nil
	}
	tests := test != nil && craft.Code != nil && !s.untested
	if seen.Note = diag.Textf("That changes nothing."); !maps.Equal(known.Files, proposal.Files) {
		edit := Edit{Ref: known.Ref, Before: known.Files, After: proposal.Files, Restored: proposal.Restored, Tests: tests, TestInput: test}
		if err := s.desk.Write(ctx, edit); err != nil {
			known.wrote, seen.Note = nil, nil
			return seen, err
		}
		known.Files, known.Restored, known.trial = proposal.Files, slices.Concat(known.Restored, proposal.Restored), nil
		if !slices.Contains(s.Written, known.Ref) {
			s.Written = append(s.Written, known.Ref)
		}
		seen.Pipeline, seen.Note = proposal.Pipeline, diag.Textf("Saved. %s", proposal.Note)
	}
	if seen.Done = s.untested && !proposal.Unfinished; !tests {
		return seen, nil
	}
	err = s.try(ctx, craft, known.Item, test, topics, &seen)
	if _, refused := errors.AsType[*workspace.Error](err); refused || errors.Is(err, ErrDeclined) {
		seen.Note, err = diag.Textf("%s It was not run: %s", seen.Note, err), nil
	}
	return seen, err
}

// build makes a fault of any refusal, so that the guides come with it.
func (s *Session) build(ctx context.Context, craft Craft, item Item, text Writing) (Proposal, error) {
	proposal, err := craft.Build(ctx, item, text)
	for i := 0; i < len(proposal.Uses) && err == nil; i++ {
		var used Item
		if used, err = s.desk.Read(ctx, proposal.Uses[i]); err == nil && used.Files == nil {
			err = mistake("there is no %s", proposal.Uses[i])
		}
	}
	if refusal, ok := errors.AsType[*workspace.Error](err); ok {
		return refuse("%s", refusal.Message), nil
	}
	return proposal, err
}

func (s *Session) test(ctx context.Context, call testCall, _ agent.Hidden) (seen agent.Observation, err error) {
	craft, item, err := s.find(ctx, s.ref(call.target))
	switch {
	case err != nil:
		return seen, err
	case item.Files == nil:
		return seen, mistake("there is no %s", item.Ref)
	case craft.Code == nil:
		return seen, mistake("a %s cannot be run", craft.Kind)
	}
	if call.Input == nil {
		call.Input = json.RawMessage("{}")
	}
	err = s.try(ctx, craft, item, call.Input, nil, &seen)
	return seen, err
}

func (s *Session) try(ctx context.Context, craft Craft, item Item, input json.RawMessage, topics []string, seen *agent.Observation) error {
	trial, err := s.desk.Try(ctx, item.Ref, input)
	if err != nil {
		return err
	}
	trial.Known = slices.Concat(trial.Known, craft.Code(item.Files), []string{string(input), s.request})
	if known := s.seen[item.Ref]; known != nil {
		known.trial = &trial
	}
	if seen.Trial = &trial; trial.Failed() {
		seen.Texts = append(seen.Texts, s.unsent(topics...)...)
	}
	return nil
}
