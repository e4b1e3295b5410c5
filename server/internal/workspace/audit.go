package workspace

import (
	"time"

	"headrace/server/internal/store"
)

// AuditEntry records one act.
type AuditEntry struct {
	ID     string    `json:"id"`
	Time   time.Time `json:"time"`
	User   string    `json:"user"`
	Via    Via       `json:"via,omitempty" enum:"copilot,mcp,trigger,script" doc:"What acted for the user, if they did not themselves."`
	Action string    `json:"action"`
	Target string    `json:"target"`
}

var audit = store.Bucket[AuditEntry]("audit") // by workspace and id

// Audit records an act in the transaction that makes it. The target is a path or a name, never a value.
func Audit(tx *store.Tx, caller Caller, action, target string) error {
	id, err := tx.NewID()
	if err != nil {
		return err
	}
	return audit.Put(tx, caller.Key(id), AuditEntry{ID: id, Time: time.Now(), User: caller.User, Via: caller.Via, Action: action, Target: target})
}
