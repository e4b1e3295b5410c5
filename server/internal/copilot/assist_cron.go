package copilot

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"headrace/server/internal/agent"
	"headrace/server/internal/schedule"
	"headrace/server/internal/workspace"
)

// Sentence is a request that may speak of times.
type Sentence struct {
	Request  string `json:"request" maxLength:"4000"`
	Timezone string `json:"timezone,omitempty" doc:"The zone that its times are in, unless it names another; by default UTC."`
}

// now is the time in the sentence's zone. It refuses a sentence that no model should be asked about.
func (s Sentence) now() (time.Time, error) {
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil {
		return time.Time{}, workspace.Refuse(workspace.Invalid, "%q is not a time zone; use a name such as Europe/Paris or UTC.", s.Timezone)
	}
	if strings.TrimSpace(s.Request) == "" {
		return time.Time{}, workspace.Refuse(workspace.Invalid, "Say what you want first.")
	}
	return time.Now().In(zone), nil
}

// CronIdea is a schedule to look at before it is saved.
type CronIdea struct {
	Schedule string      `json:"schedule"`
	Timezone string      `json:"timezone"`
	Times    []time.Time `json:"times" doc:"The next five, worked out from the expression."`
}

// WriteCron has a model turn a sentence into an expression that parses and falls due. It saves nothing.
func (s *Service) WriteCron(ctx context.Context, caller workspace.Caller, sentence Sentence) (idea CronIdea, err error) {
	if _, err := sentence.now(); err != nil {
		return idea, err
	}
	err = s.runAssist(ctx, caller, assist{name: "cron", request: sentence.Request, read: func(reply agent.Reply) (err error) {
		expression, zone, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(reply.Bare(), "`", "")), "\n")
		if zone = strings.TrimSpace(zone); strings.ContainsAny(zone, " \n") {
			return errors.New("it must be the expression alone, with a time zone on a second line only if the request names one")
		}
		idea.Schedule, idea.Timezone = strings.Join(strings.Fields(expression), " "), cmp.Or(zone, sentence.Timezone, "UTC")
		idea.Times, err = schedule.Preview(idea.Schedule, idea.Timezone)
		return err
	}})
	return idea, err
}
