package copilot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

// WorkspaceChat is a chat about no single item. Only its user sees it.
type WorkspaceChat struct {
	ID        string     `json:"id"`
	Workspace string     `json:"workspace" doc:"The workspace or fork that it works in. All that is under the chat must be asked for there."`
	Title     string     `json:"title" doc:"Empty until the first message gives it one."`
	Started   time.Time  `json:"started"`
	Updated   time.Time  `json:"updated"`
	Status    ChatStatus `json:"status" enum:"idle,running,waiting,interrupted" doc:"A chat that is waiting has a question for its user."`
}

// ChatStatus is what a chat's last turn is doing.
type ChatStatus string

// The statuses.
const (
	ChatIdle        ChatStatus = "idle"
	ChatRunning     ChatStatus = "running"
	ChatWaiting     ChatStatus = "waiting"
	ChatInterrupted ChatStatus = "interrupted"
)

// ChatList is a page of chats, the latest used first.
type ChatList struct {
	Chats []WorkspaceChat `json:"chats"`
	Next  string          `json:"next,omitempty"`
}

// ChatQuery picks chats.
type ChatQuery struct {
	store.Paging
	Search string `query:"search" maxLength:"200" doc:"Text that the title holds, in any letter case."`
	Here   bool   `query:"here" doc:"Leaves out the chats of the workspace's other forks, and of a fork's parent."`
}

// ChatChanged says that a list which a chat keeps should be loaded again.
type ChatChanged struct {
	Chat string `json:"chat"`
	List string `json:"list" enum:"edits,jobs,artifacts,folders,consents"`
}

const (
	maxChats    = 2000 // of one user, in a workspace and its forks
	titleLength = 60
)

var (
	workspaceChats = store.Bucket[WorkspaceChat]("chats") // by the fork's parent or the workspace, user and id
	errNoChat      = workspace.Refuse(workspace.NotFound, "There is no such chat.")
)

func recordKey(caller workspace.Caller, id ...string) store.Key {
	return store.KeyOf(append([]string{caller.Root(), caller.User}, id...)...)
}

func fetch[T any](db *store.Store, bucket store.Bucket[T], key store.Key) (record T, found bool, err error) {
	err = db.View(func(tx *store.Tx) error {
		record, found, err = bucket.Get(tx, key)
		return err
	})
	return record, found, err
}

func fetchAll[T any](db *store.Store, bucket store.Bucket[T], parent store.Key) (records []T, err error) {
	err = db.View(func(tx *store.Tx) error {
		records, err = bucket.List(tx, parent)
		return err
	})
	return append([]T{}, records...), err
}

// subject returns the item that a chat is about, which for a workspace chat is the zero Item.
func (s *Service) subject(caller workspace.Caller, chat string) (workspace.Item, error) {
	switch record, found, err := fetch(s.config.Store, workspaceChats, recordKey(caller, chat)); {
	case err != nil || found && record.Workspace == caller.Workspace:
		return workspace.Item{}, err
	case found:
		return workspace.Item{}, workspace.Refuse(workspace.NotFound, "This chat is in %s; open it there.", record.Workspace)
	}
	item, err := s.config.Workspace.Get(caller, chat)
	if isRefusal(err, workspace.NotFound) {
		return item, errNoChat
	}
	return item, err
}

// subjectToChange is subject for a caller who adds to the chat. That of an item is for those who may edit.
func (s *Service) subjectToChange(caller workspace.Caller, chat string) (workspace.Item, error) {
	item, err := s.subject(caller, chat)
	if err == nil && item.ID != "" {
		err = caller.Need(workspace.EditItems)
	}
	return item, err
}

// Chats lists the caller's chats in their workspace and its forks.
func (s *Service) Chats(caller workspace.Caller, query ChatQuery) (list ChatList, err error) {
	all, err := fetchAll(s.config.Store, workspaceChats, recordKey(caller))
	if err != nil {
		return list, err
	}
	all = slices.DeleteFunc(all, func(chat WorkspaceChat) bool {
		return query.Here && chat.Workspace != caller.Workspace || !strings.Contains(strings.ToLower(chat.Title), strings.ToLower(query.Search))
	})
	list.Chats, list.Next, err = store.PageOf(all, store.OptionalPaging{Limit: query.Size(), Cursor: query.Cursor}, func(chat WorkspaceChat) string {
		return fmt.Sprintf("%019d %s", math.MaxInt64-chat.Updated.UnixNano(), chat.ID)
	})
	for i, chat := range list.Chats {
		list.Chats[i] = s.asItIs(caller, chat)
	}
	return list, err
}

// asItIs corrects the status of a chat whose turn has moved on since it was stored, or was cut short by a restart.
func (s *Service) asItIs(caller workspace.Caller, chat WorkspaceChat) WorkspaceChat {
	own := s.lockTurns(caller.User)
	defer own.Unlock()
	caller.Workspace = chat.Workspace
	if active := own.active[chatKey(caller, chat.ID)]; active != nil {
		chat.Status = statusOf(active.turn)
	} else if chat.Status == ChatRunning {
		chat.Status = ChatInterrupted
	}
	return chat
}

func statusOf(turn Turn) ChatStatus {
	switch {
	case turn.State != Running:
		return ChatIdle
	case slices.ContainsFunc(turn.Calls, func(call ToolCall) bool { return call.State == CallAsking }):
		return ChatWaiting
	}
	return ChatRunning
}

// Chat returns one of the caller's chats, in whichever fork it is.
func (s *Service) Chat(caller workspace.Caller, id string) (WorkspaceChat, error) {
	chat, found, err := fetch(s.config.Store, workspaceChats, recordKey(caller, id))
	if err == nil && !found {
		err = errNoChat
	}
	return s.asItIs(caller, chat), err
}

// CreateChat starts a chat in the caller's workspace or fork.
func (s *Service) CreateChat(caller workspace.Caller, title string) (WorkspaceChat, error) {
	now := time.Now()
	chat := WorkspaceChat{Workspace: caller.Workspace, Title: strings.TrimSpace(title), Started: now, Updated: now, Status: ChatIdle}
	err := s.config.Store.Update(func(tx *store.Tx) (err error) {
		if len(workspaceChats.Keys(tx, recordKey(caller))) >= maxChats {
			return workspace.Refuse(workspace.TooMany, "You have %d chats in this workspace; delete some first.", maxChats)
		}
		chat.ID, err = tx.NewID()
		return cmp.Or(err, s.putChat(tx, caller, chat))
	})
	return chat, err
}

// RenameChat gives a chat its user's own title.
func (s *Service) RenameChat(caller workspace.Caller, id, title string) (WorkspaceChat, error) {
	if title = strings.TrimSpace(title); title == "" {
		return WorkspaceChat{}, workspace.Refuse(workspace.Invalid, "A chat's title cannot be empty.")
	}
	err := s.config.Store.Update(func(tx *store.Tx) error {
		chat, found, err := workspaceChats.Get(tx, recordKey(caller, id))
		if err != nil || !found {
			return err
		}
		chat.Title = title
		return s.putChat(tx, caller, chat)
	})
	chat, unread := s.Chat(caller, id)
	return chat, cmp.Or(err, unread)
}

// DeleteChat removes a chat with all that it keeps. Its drafts stay, and its jobs run on.
func (s *Service) DeleteChat(caller workspace.Caller, id string) error {
	chat, err := s.Chat(caller, id)
	if err != nil {
		return err
	}
	return s.config.Store.Update(func(tx *store.Tx) error { return s.removeChat(tx, caller, chat) })
}

func (s *Service) removeChat(tx *store.Tx, caller workspace.Caller, chat WorkspaceChat) error {
	caller.Workspace = chat.Workspace
	tx.OnCommit(func() {
		s.announceChat(caller, "chat_deleted", chat)
		// Whoever holds the mutex may be waiting for the store.
		go s.stopTurns(caller, chat.ID)
	})
	return errors.Join(workspaceChats.Delete(tx, recordKey(caller, chat.ID)), s.deleteChats(tx, caller, chat.ID))
}

func (s *Service) deleteForkChats(tx *store.Tx, inFork workspace.Caller) (err error) {
	for _, key := range workspaceChats.Keys(tx, store.Key(inFork.Root())) {
		chat, _, unread := workspaceChats.Get(tx, key)
		if err = errors.Join(err, unread); chat.Workspace == inFork.Workspace {
			err = errors.Join(err, s.removeChat(tx, workspace.Caller{User: key.Parts()[1], Workspace: chat.Workspace}, chat))
		}
	}
	return err
}

func (s *Service) putChat(tx *store.Tx, caller workspace.Caller, chat WorkspaceChat) error {
	tx.OnCommit(func() { s.announceChat(caller, "chat", chat) })
	return workspaceChats.Put(tx, recordKey(caller, chat.ID), chat)
}

// announceChat reaches the user in every fork, since each lists the chats of all.
func (s *Service) announceChat(caller workspace.Caller, eventType string, chat WorkspaceChat) {
	s.config.Workspace.Tell(eventType, chat, func(other workspace.Caller) bool { return other.User == caller.User && other.Root() == caller.Root() })
}

func (s *Service) announceList(tx *store.Tx, caller workspace.Caller, chat, list string) {
	tx.OnCommit(func() { s.config.Workspace.Publish(caller, "chat_changed", ChatChanged{chat, list}) })
}

// touchChat has a workspace chat's record follow its turn.
func (s *Service) touchChat(tx *store.Tx, caller workspace.Caller, turn Turn) error {
	chat, found, err := workspaceChats.Get(tx, recordKey(caller, turn.Chat))
	status := statusOf(turn)
	if err != nil || !found || chat.Status == status && len(turn.Calls) > 0 {
		return err
	}
	chat.Status, chat.Updated, chat.Title = status, time.Now(), cmp.Or(chat.Title, titleOf(turn.Request))
	return s.putChat(tx, caller, chat)
}

// titleOf returns the first words of a request, which costs no model's time.
func titleOf(request string) string {
	line, _, _ := strings.Cut(request, "\n")
	title := []rune(strings.Join(strings.Fields(line), " "))
	if len(title) <= titleLength {
		return strings.TrimSuffix(string(title), ".")
	}
	cut := string(title[:titleLength])
	if space := strings.LastIndex(cut, " "); space > len(cut)/2 {
		cut = cut[:space]
	}
	return strings.TrimRight(cut, ",;:.") + "…"
}
