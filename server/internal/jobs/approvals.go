package jobs

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"

	"headrace/server/internal/store"
	"headrace/server/internal/workflow"
	"headrace/server/internal/workspace"
)

// PendingApproval is a step that waits for an answer.
type PendingApproval struct {
	workflow.Approval
	Item    string `json:"item"`
	Path    string `json:"path" doc:"The workflow's."`
	Refusal string `json:"refusal,omitempty" doc:"Why the caller cannot answer it."`
}

// ApprovalPage is a page of the inbox, the oldest run first.
type ApprovalPage struct {
	Approvals []PendingApproval `json:"approvals"`
	Next      string            `json:"next,omitempty"`
}

// Verdict is what an approver says.
type Verdict struct {
	Approved bool            `json:"approved"`
	Payload  json.RawMessage `json:"payload,omitempty" doc:"The values of the step's form."`
}

// approver is nobody for a script, which must not pass for the person whose approval is asked.
func approver(caller workspace.Caller) workflow.Approver {
	if caller.Via == workspace.ViaScript {
		return workflow.Approver{}
	}
	return workflow.Approver{User: caller.User, Groups: caller.Groups}
}

// Approvals lists what the runs that the caller can see are waiting for, or only one run.
func (s *Service) Approvals(caller workspace.Caller, runID string, paging store.Paging) (ApprovalPage, error) {
	page := ApprovalPage{Approvals: []PendingApproval{}}
	past, err := paging.Past("")
	if err != nil {
		return page, err
	}
	keyOf := func(a workflow.Approval) store.Key { return store.KeyOf(a.Run, a.Key) }
	err = s.config.Store.View(func(tx *store.Tx) error {
		all, err := s.engine.Approvals(tx, runID)
		slices.SortFunc(all, func(a, b workflow.Approval) int { return cmp.Compare(keyOf(a), keyOf(b)) })
		for _, approval := range all {
			if approval.Workspace != caller.Workspace || keyOf(approval) <= past {
				continue
			}
			run, err := workspace.RunIn(tx, caller.Workspace, approval.Run)
			if err != nil || !caller.Sees(run.RunHead) {
				continue
			}
			if len(page.Approvals) == paging.Size() {
				page.Next = store.CursorAt("", keyOf(page.Approvals[paging.Size()-1].Approval))
				break
			}
			pending := PendingApproval{Approval: approval, Item: run.Item, Path: run.Path}
			if why := approval.Allows(approver(caller)); why != nil {
				pending.Refusal = sentence(why.Error())
			}
			page.Approvals = append(page.Approvals, pending)
		}
		return err
	})
	return page, err
}

// Decide answers, as the caller, the approval of a run's step.
func (s *Service) Decide(caller workspace.Caller, runID, key string, verdict Verdict) error {
	if caller.Via == workspace.ViaScript {
		return workspace.Refuse(workspace.Forbidden, "A run's token cannot answer for its user; use a resume URL.")
	}
	run, err := s.space.FindRun(caller, runID)
	if err != nil {
		return err
	}
	return s.decide(caller, run.RunHead, key, approver(caller), verdict)
}

func (s *Service) decide(auditedAs workspace.Caller, run workspace.RunHead, key string, who workflow.Approver, verdict Verdict) error {
	action := "reject"
	if verdict.Approved {
		action = "approve"
	}
	return refusal(s.config.Store.Update(func(tx *store.Tx) error {
		if err := s.engine.Decide(tx, run.ID, key, who, verdict.Approved, verdict.Payload); err != nil {
			return err
		}
		tx.OnCommit(func() { s.space.AnnounceAbout(auditedAs.Workspace, run, "run_steps", StepsChanged{Run: run.ID}) })
		return workspace.Audit(tx, auditedAs, action, run.Label())
	}))
}

// Link lets whoever holds it answer one step's approval, once.
type Link struct {
	Workspace string `path:"workspace"`
	Job       string `path:"job"`
	Nonce     string `path:"nonce"`
	Signature string `path:"signature"`
	Approver  string `query:"approver" doc:"The name under which the answer is recorded."`
}

// ResumeURLs are a Link's addresses.
type ResumeURLs struct {
	Resume       string `json:"resume"`
	Cancel       string `json:"cancel"`
	ApprovalPage string `json:"approvalPage"`
}

const signingKeyName store.Key = "resume_urls"

func (s *Service) sign(link Link) (string, error) {
	var key string
	var found bool
	read := func(tx *store.Tx) (err error) {
		key, found, err = s.config.Vault.Get(tx, signingKeyName)
		return err
	}
	err := s.config.Store.View(read)
	if err == nil && !found {
		err = s.config.Store.Update(func(tx *store.Tx) error {
			if err := read(tx); err != nil || found {
				return err
			}
			key = rand.Text() + rand.Text()
			return s.config.Vault.Put(tx, signingKeyName, key)
		})
	}
	mac := hmac.New(sha256.New, []byte(key))
	_ = json.NewEncoder(mac).Encode([]string{link.Workspace, link.Job, link.Nonce, link.Approver}) // a hash takes all that it is given
	return hex.EncodeToString(mac.Sum(nil)), err
}

func (s *Service) urlsOf(link Link) ResumeURLs {
	at := func(verb string) string {
		address := cmp.Or(s.config.PublicURL, s.config.LocalURL) + "/api/w/" + url.PathEscape(link.Workspace) + "/jobs_u/" + verb + "/" +
			url.PathEscape(link.Job) + "/" + url.PathEscape(link.Nonce) + "/" + link.Signature
		if link.Approver != "" {
			address += "?approver=" + url.QueryEscape(link.Approver)
		}
		return address
	}
	return ResumeURLs{Resume: at("resume"), Cancel: at("cancel"), ApprovalPage: at("approval")}
}

var errBadLink = workspace.Refuse(workspace.Forbidden, "This link is not valid. Check that it was copied whole.")

// Linked returns the approval that a link answers.
func (s *Service) Linked(link Link) (pending PendingApproval, err error) {
	run, key, err := s.follow(link)
	if err != nil {
		return pending, err
	}
	var all []workflow.Approval
	err = s.config.Store.View(func(tx *store.Tx) error {
		all, err = s.engine.Approvals(tx, run.ID)
		return err
	})
	if err == nil && len(all) == 0 {
		err = workspace.Refuse(workspace.Conflict, "This run is not waiting for an answer now; its status is %s.", run.Status)
	}
	if err != nil {
		return pending, err
	}
	at := max(0, slices.IndexFunc(all, func(a workflow.Approval) bool { return a.Key == key }))
	return PendingApproval{Approval: all[at], Item: run.Item, Path: run.Path}, nil
}

func (s *Service) follow(link Link) (run workspace.Run, key string, err error) {
	signature, err := s.sign(link)
	if err != nil || !hmac.Equal([]byte(signature), []byte(link.Signature)) {
		return run, "", cmp.Or(err, error(errBadLink))
	}
	id, key := splitJobID(link.Job)
	err = s.config.Store.View(func(tx *store.Tx) error {
		run, err = workspace.RunIn(tx, link.Workspace, id)
		return err
	})
	return run, key, err
}

// DecideByLink answers for whoever holds a link. The caller is empty unless they are also signed in.
func (s *Service) DecideByLink(link Link, caller workspace.Caller, verdict Verdict) error {
	run, key, err := s.follow(link)
	if err != nil {
		return err
	}
	who := approver(caller)
	who.Name, who.Nonce = link.Approver, link.Nonce
	if who.User == "" {
		caller = workspace.Caller{User: cmp.Or(link.Approver, "anonymous") + " (by link)", Workspace: link.Workspace}
	}
	return s.decide(caller, run.RunHead, key, who, verdict)
}
