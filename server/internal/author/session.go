package author

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/agent"
	"headrace/server/internal/workspace"
	"headrace/shared/diag"
)

// shownBytes is the most of an item's text that one read returns.
const shownBytes = 40_000

// Session is one task's work at a desk.
type Session struct {
	desk    Desk
	crafts  []Craft
	request string
	// open is the item that a call means if it names none.
	open Ref
	sent map[string]bool
	seen map[Ref]*sighting
	// looking is the item whose scene the model was last shown.
	looking Ref
	// untested is set if nothing may be run, so that the task ends with its first item.
	untested bool

	// Written lists the items that were changed, in the order of their first edits.
	Written []Ref
	// Proposals counts the texts that were checked, and Refused those that had faults.
	Proposals, Refused int
}

// sighting is an item as the model knows it. Its edits start from that, so the desk can merge them with the user's.
type sighting struct {
	Item
	// wrote is the model's own latest text, accepted or not, which is what its next patch will quote.
	wrote *Writing
	// cut is set if it was shown only a part of a long text.
	cut bool
	// trial is the latest test of this version.
	trial *agent.Trial
}

// NewSession returns a session for one task.
func NewSession(desk Desk, crafts []Craft) *Session {
	return &Session{desk: desk, crafts: crafts, sent: map[string]bool{}, seen: map[Ref]*sighting{}}
}

// Equip gives a task the tools, and the guides that its request is likely to need. Set its instructions and scene first.
func (s *Session) Equip(task *agent.Task) {
	s.request = task.Scene.Request
	task.Tools = append(task.Tools, s.tools()...)
	if slices.Contains(s.kinds(), string(workspace.AppKind)) {
		task.Toolbox = append(task.Toolbox, s.appSearch())
	}
	s.teach(task, s.likelyTopics(s.request)...)
}

// Brief adds to an equipped task's scene what the crafts that it was taught have to tell, which spares it rounds of looking.
func (s *Session) Brief(ctx context.Context, task *agent.Task) error {
	for _, craft := range s.crafts {
		if craft.Brief == nil || !s.sent[craft.Guides[0].Topic] {
			continue
		}
		var item Item
		if known := s.seen[s.open]; known != nil && known.Kind == craft.Kind {
			item = known.Item
		}
		brief, err := craft.Brief(ctx, item, s.request)
		if err != nil {
			return err
		}
		task.Scene.Excerpts = append(task.Scene.Excerpts, brief...)
	}
	return nil
}

func (s *Session) teach(task *agent.Task, topics ...string) {
	task.Instructions = strings.Join(append([]string{task.Instructions}, s.unsent(topics...)...), "\n\n")
}

// Open makes a task about one item, as in an editor: its scene shows the item, and calls need not name it. Call it before Equip.
func (s *Session) Open(ctx context.Context, task *agent.Task, ref Ref) error {
	s.open = ref
	craft, item, err := s.find(ctx, ref)
	if err != nil || craft.Text == nil {
		return err
	}
	s.teach(task, craft.Guides[0].Topic)
	if item.Files == nil {
		task.Scene.Details = append(task.Scene.Details, diag.Textf("Its path is %s.", ref.Path))
		return nil
	}
	shown, err := craft.Text(item, "")
	if err != nil {
		return err
	}
	title, text := s.present(item, shown, 1)
	task.Scene.Excerpts = append(task.Scene.Excerpts, agent.Excerpt{Title: "The user has open the " + title, Text: text, Cut: agent.KeepAll})
	s.teach(task, shown.Topics...)
	for _, guide := range craft.Guides[1:] {
		if guide.calledFor(task.Scene.Request) {
			s.teach(task, guide.Topic)
		}
	}
	return nil
}

// find returns an item as it now is.
func (s *Session) find(ctx context.Context, ref Ref) (Craft, Item, error) {
	at := slices.IndexFunc(s.crafts, func(craft Craft) bool { return craft.Kind == ref.Kind })
	if at < 0 {
		return Craft{}, Item{}, mistake("kind must be one of: %s", strings.Join(s.kinds(), ", "))
	}
	if ref.Path == "" {
		return Craft{}, Item{}, mistake("give the item's path")
	}
	item, err := s.desk.Read(ctx, ref)
	item.Ref = ref
	return s.crafts[at], item, err
}

func (s *Session) kinds() (kinds []string) {
	for _, craft := range s.crafts {
		kinds = append(kinds, string(craft.Kind))
	}
	return kinds
}

// present records that the model has seen an item, and returns its text from a line on.
func (s *Session) present(item Item, shown Shown, from int) (title, text string) {
	lines := strings.SplitAfter(shown.Text, "\n")
	first := min(max(from, 1), len(lines)) - 1
	end, size := first, 0
	for ; end < len(lines) && size < shownBytes; end++ {
		size += len(lines[end])
	}
	text = strings.Join(lines[first:end], "")
	text = strings.ToValidUTF8(text[:min(len(text), 2*shownBytes)], "")
	seen := &sighting{Item: item, cut: len(text) < len(shown.Text)}
	if earlier := s.seen[item.Ref]; earlier != nil {
		seen.trial = earlier.trial
	}
	s.seen[item.Ref] = seen
	if end < len(lines) {
		text += fmt.Sprintf("(It has %d lines. Read on with from=%d.)", len(lines), end+1)
	}
	return strings.TrimSpace(item.String() + " " + shown.About), text
}

// base returns the version that an edit starts from.
func (s *Session) base(now Item) *sighting {
	if known := s.seen[now.Ref]; known == nil {
		s.seen[now.Ref] = &sighting{Item: now}
	}
	return s.seen[now.Ref]
}

func mistake(format string, args ...any) error {
	return workspace.Refuse(workspace.Invalid, format, args...)
}

// observed turns the errors that a model can do something about into what it is told.
func observed(seen agent.Observation, err error) (agent.Observation, error) {
	if errors.Is(err, ErrDeclined) {
		seen.Note = diag.Textf("The user declined that. Do not try it again.")
		return seen, nil
	}
	if refusal, ok := errors.AsType[*workspace.Error](err); ok {
		seen.Faults = agent.Mistake(diag.Textf("%s", refusal.Error())).Faults
		return seen, nil
	}
	return seen, err
}
