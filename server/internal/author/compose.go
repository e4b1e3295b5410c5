package author

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/llm"
	"headrace/shared/diag"
)

// Commission is one item to write from one request, with nobody to talk to.
type Commission struct {
	Desk    Desk
	Craft   Craft
	Request string
	// Path may be left for the model to choose. An item that is there is edited.
	Path string
	// Tests has the model try what it writes.
	Tests bool
	// Setting tells the model about where the item will run.
	Setting string
	// Toolbox has further tools, which ask nobody.
	Toolbox []agent.Findable
}

// Composition is what came of a Commission.
type Composition struct {
	// Item has no files if none were written.
	Item
	// Said is the model's last words, and Declined its reason if it would not write the item.
	Said, Declined string
	// Trial is the test of the last version, if it had one.
	Trial              *agent.Trial
	Usage              agent.Usage
	Proposals, Refused int
}

// Compose carries out a commission. A model that cannot call tools writes the item in its reply, and tests nothing.
// The composition is valid even with an error.
func Compose(ctx context.Context, model llm.Model, commission Commission, observer agent.Observer) (Composition, error) {
	model = model.Learnt(ctx)
	composition, err := compose(ctx, model, commission, observer)
	if llm.KindOf(err) == llm.NoTools && model.Tools {
		model.Tools = false
		return compose(ctx, model, commission, observer)
	}
	return composition, err
}

type composer struct {
	Commission
	*Session
	reminded bool
}

func compose(ctx context.Context, model llm.Model, commission Commission, observer agent.Observer) (Composition, error) {
	c := &composer{Commission: commission, Session: NewSession(commission.Desk, []Craft{commission.Craft})}
	c.Tests = c.Tests && c.Craft.Code != nil
	c.untested = !c.Tests
	task := agent.Task{
		Instructions: c.instructions(model.Tools), Scene: agent.Scene{NoFiles: true, Request: c.Request},
		Toolbox: c.Toolbox, Verbatim: true, Judge: c.judge, Limits: agent.Limits{Rounds: 10},
	}
	if c.Path != "" {
		if err := c.Open(ctx, &task, Ref{c.Craft.Kind, c.Path}); err != nil {
			return Composition{}, err
		}
	}
	if c.Equip(&task); !model.Tools {
		task.Tools, task.Toolbox = nil, nil
	}
	if err := c.Brief(ctx, &task); err != nil {
		return Composition{}, err
	}
	outcome, err := agent.Run(ctx, model, task, observer)
	done := Composition{Usage: outcome.Usage, Proposals: c.Proposals, Refused: c.Refused}
	if len(c.Written) > 0 {
		known := c.seen[c.Written[len(c.Written)-1]]
		done.Item, done.Trial = known.Item, known.trial
	} else {
		done.Declined = outcome.Reply.Declined
	}
	_, done.Said = outcome.Reply.Blocks()
	return done, outcome.Explain(err)
}

func (c *composer) instructions(tools bool) string {
	how := "Reply with only its code, in one fenced block that names the language."
	switch {
	case tools && c.Tests:
		how = "Call write once, with a summary and with inputs that you make up as test. Mend what fails, unless the cause is outside the code. Then say in a sentence what it does."
	case tools:
		how = "Call write once, with a summary. It cannot be run now."
	}
	if tools && c.Path == "" {
		how += " Its path is f/FOLDER/NAME, in snake_case."
	}
	return strings.TrimSpace(fmt.Sprintf("You write one %s for Headrace, to do exactly what is asked. %s Nobody can answer questions: "+
		"make the likeliest guess. Only if it cannot be done, reply `cannot: ` and why. %s", c.Craft.Kind, how, c.Setting))
}

// judge takes a reply that calls no tool. Code in it is meant as the item, unless that is written already.
func (c *composer) judge(ctx context.Context, reply agent.Reply) (agent.Observation, error) {
	blocks, _ := reply.Blocks()
	switch {
	case len(c.Written) > 0, len(blocks) == 0 && (reply.Declined != "" || c.reminded):
		return agent.Observation{Done: true}, nil
	case len(blocks) == 0:
		c.reminded = true
		return agent.Mistake(diag.Textf("nothing is written yet; write the %s, or reply `cannot: REASON`", c.Craft.Kind)), nil
	}
	return c.Take(ctx, cmp.Or(c.Path, "f/drafts/"+nameFor(c.Request)), blocks)
}

// Take writes an item from the longest block of a reply, for a model that cannot call tools. With no block it ends the task.
func (s *Session) Take(ctx context.Context, path string, blocks []agent.Block) (agent.Observation, error) {
	if len(blocks) == 0 {
		return agent.Observation{Done: true}, nil
	}
	block := slices.MaxFunc(blocks, func(a, b agent.Block) int { return len(a.Text) - len(b.Text) })
	call := writeCall{target: target{Path: path}, Code: block.Text, Language: block.Label}
	seen, err := observed(s.write(ctx, call, agent.Hidden{}))
	seen.Done = len(seen.Faults) == 0
	return seen, err
}

// nameFor makes a name of a request's first words.
func nameFor(request string) string {
	const most = 4
	words := regexp.MustCompile(`[a-z0-9]{3,20}`).FindAllString(strings.ToLower(request), most)
	return cmp.Or(strings.Join(words, "_"), "item")
}
