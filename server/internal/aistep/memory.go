package aistep

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"headrace/server/internal/store"
)

const (
	maxRemembered = 200 // messages
	memoryLife    = 90 * 24 * time.Hour
)

// memory is a step's setting.
type memory struct {
	Kind     string `json:"kind"`
	Length   int    `json:"context_length"`
	ID       string `json:"memory_id"`
	Messages []said `json:"messages"`
}

type remembered struct {
	Messages []said    `json:"messages"`
	Used     time.Time `json:"used"`
}

var memories = store.Bucket[remembered]("agent_memories") // by a hash of workspace, workflow, step and memory id

// memoryKey is empty for a step that remembers nothing.
func (r Runner) memoryKey(c *conversation) store.Key {
	id := map[string]string{"window": c.MemoryID, "auto": c.Memory.ID}[c.Memory.Kind]
	if r.Store == nil || id == "" || c.Memory.Length <= 0 {
		return ""
	}
	sum := sha256.Sum256([]byte(c.Caller.Key(c.FlowPath, c.StepID, id)))
	return store.Key(hex.EncodeToString(sum[:]))
}

// recall returns the messages that come before the step's own.
func (r Runner) recall(ctx context.Context, c *conversation) ([]said, error) {
	switch kind, key := cmp.Or(c.Memory.Kind, "off"), r.memoryKey(c); {
	case kind == "manual":
		return c.Memory.Messages, nil
	case kind == "off" || c.Memory.Length <= 0 && (kind == "window" || kind == "auto"):
		return c.PreviousMessages, nil
	case kind != "window" && kind != "auto":
		return nil, fmt.Errorf("Headrace does not implement the kind of memory %q", kind)
	case key == "":
		return nil, nil
	default:
		return once(ctx, c, "memory", func() (messages []said, err error) {
			err = r.Store.View(func(tx *store.Tx) error {
				kept, _, err := memories.Get(tx, key)
				messages = latest(kept.Messages, c.Memory.Length)
				return err
			})
			return messages, err
		})
	}
}

// latest starts with a user's message, as some providers require.
func latest(messages []said, most int) []said {
	messages = messages[max(len(messages)-min(most, maxRemembered), 0):]
	if len(messages) > 0 && messages[0].Role != "user" {
		return messages[1:]
	}
	return messages
}

func (r Runner) remember(ctx context.Context, c *conversation, answer string) error {
	key := r.memoryKey(c)
	if key == "" {
		return nil
	}
	_, err := once(ctx, c, "remembered", func() (bool, error) {
		return true, r.Store.Update(func(tx *store.Tx) error {
			kept, _, err := memories.Get(tx, key)
			if err != nil {
				return err
			}
			kept.Messages = append(kept.Messages, said{Role: "user", Content: c.Secrets.Mask(c.UserMessage)}, said{Role: "assistant", Content: c.Secrets.Mask(answer)})
			return cmp.Or(forgetOneIfOld(tx), memories.Put(tx, key, remembered{latest(kept.Messages, c.Memory.Length), time.Now()}))
		})
	})
	return err
}

// forgetOneIfOld looks at a memory by chance. Each write does, so old ones go as fast as new ones come.
func forgetOneIfOld(tx *store.Tx) error {
	var place [8]byte
	rand.Read(place[:])
	for entry := range memories.Range(tx, "", store.Forward, store.Key(hex.EncodeToString(place[:]))) {
		if kept, err := entry.Record(); err != nil || time.Since(kept.Used) < memoryLife {
			return err
		}
		return memories.Delete(tx, entry.Key)
	}
	return nil
}
