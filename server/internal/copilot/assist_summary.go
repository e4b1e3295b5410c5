package copilot

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
)

const longestSummary = 100

// SummaryRequest is the code of a script or a step.
type SummaryRequest struct {
	Language string `json:"language" maxLength:"40"`
	Code     string `json:"code" maxLength:"4194304"`
}

// CodeSummary is a title for some code.
type CodeSummary struct {
	Summary string `json:"summary"`
}

// Summarise has the cheap model say in a line what some code does.
func (s *Service) Summarise(ctx context.Context, caller workspace.Caller, request SummaryRequest) (answer CodeSummary, err error) {
	if strings.TrimSpace(request.Code) == "" {
		return answer, workspace.Refuse(workspace.Invalid, "There is no code to summarise yet.")
	}
	err = s.runAssist(ctx, caller, assist{
		name: "summary", tier: SmallTier, request: "Its title.",
		excerpts: []agent.Excerpt{{Title: "The code", Language: fenceLabel(request.Language), Text: request.Code}},
		read: func(reply agent.Reply) error {
			line := strings.Trim(reply.Bare(), " \n\"*`.")
			if line == "" || strings.Contains(line, "\n") || utf8.RuneCountInString(line) > longestSummary {
				return errors.New("it is not one line of at most 10 words")
			}
			answer.Summary = line
			return nil
		},
	})
	return answer, err
}
