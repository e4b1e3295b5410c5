package copilot

import (
	"context"
	"slices"

	"headrace/server/internal/llm"
	"headrace/server/internal/siteicon"
	"headrace/server/internal/workspace"
)

// SourceIcon returns the icon of a site that a turn's web search found. No other address is ever fetched.
func (s *Service) SourceIcon(ctx context.Context, caller workspace.Caller, chat, id, source string) (siteicon.Icon, error) {
	turn, err := s.current(caller, chat, id)
	if err != nil {
		return siteicon.Icon{}, err
	}
	found := slices.ContainsFunc(turn.Searches, func(search llm.Search) bool {
		return slices.ContainsFunc(search.Sources, func(other llm.Source) bool { return other.URL == source })
	})
	if found {
		if icon, has := s.config.Icons.Of(ctx, source); has {
			return icon, nil
		}
	}
	return siteicon.Icon{}, workspace.Refuse(workspace.NotFound, "There is no icon for that source.")
}
