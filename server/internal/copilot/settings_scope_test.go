package copilot

import (
	"fmt"
	"strings"
	"testing"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
	"headrace/server/internal/store"
	"headrace/server/internal/workspace"
)

var (
	teamAdmin = workspace.Caller{User: "admin2", Workspace: owner.Workspace, Role: workspace.Admin}
	member    = workspace.Caller{User: "dev1", Workspace: owner.Workspace, Role: workspace.Developer}
)

func (d *desk) set(caller workspace.Caller, scope Scope, update ModelUpdate) {
	d.t.Helper()
	_, err := d.Settings(caller, scope).Set(update)
	d.must(err)
}

func (d *desk) setPolicy(scope Scope, policy Policy) {
	d.t.Helper()
	_, err := d.Settings(owner, scope).SetPolicy(policy)
	d.must(err)
}

// keyUsedBy asks the caller's model once, and returns the key that it got or the error.
func (d *desk) keyUsedBy(caller workspace.Caller) string {
	d.t.Helper()
	model, err := d.ModelFor(caller, DefaultTier)
	d.must(err)
	d.script.Add(llmtest.Reply{Text: "one two three four five six seven eight"})
	request := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: strings.Repeat("word ", 100)}}}
	for _, err := range model.Learnt(d.t.Context()).Stream(d.t.Context(), request) {
		if err != nil {
			return err.Error()
		}
	}
	requests := d.script.Requests()
	return strings.TrimPrefix(requests[len(requests)-1].Header.Get("Authorization"), "Bearer ")
}

func TestEachScopeWinsOverTheOneBelow(t *testing.T) {
	d := newDesk(t)
	want := func(caller workspace.Caller, key string) {
		t.Helper()
		if got := d.keyUsedBy(caller); got != key {
			t.Errorf("%s in %s used %q, want %q", caller.User, caller.Workspace, got, key)
		}
	}
	elsewhere, forked := member, member
	elsewhere.Workspace, forked.Workspace = "other", member.Workspace+"~try"

	d.set(owner, ServerScope, at(d.script.URL, new("servers")))
	want(member, "servers")
	if view, _ := d.Settings(teamAdmin, WorkspaceScope).View(); !view.Inherited || view.Active.Name != "tiny" {
		t.Errorf("on the fallback: %+v", view)
	}
	d.set(teamAdmin, WorkspaceScope, at(d.script.URL, new("teams")))
	want(member, "teams")
	want(forked, "teams")
	want(elsewhere, "servers")
	if view, _ := d.Settings(member, PersonalScope).View(); !view.Configured || strings.Contains(fmt.Sprintf("%+v", view), d.script.URL) {
		t.Errorf("a member is told %+v", view)
	}

	if _, err := d.Settings(member, PersonalScope).Set(at("", new("mine"))); err == nil {
		t.Error("a member set a key unasked")
	}
	d.setPolicy(WorkspaceScope, Policy{OwnKeys: true})
	d.set(member, PersonalScope, at("", new("mine")))
	want(member, "mine")
	want(teamAdmin, "teams")
	d.setPolicy(WorkspaceScope, Policy{})
	want(member, "teams")

	_, err := d.Settings(teamAdmin, WorkspaceScope).Reset()
	d.must(err)
	want(member, "servers")
}

func TestWhatReachesIntoTheServerIsASuperadmins(t *testing.T) {
	d := newDesk(t)
	d.setPolicy(WorkspaceScope, Policy{OwnKeys: true})
	choose := func(provider, model string, settings ProviderSettings) ModelUpdate {
		return ModelUpdate{ModelChoice: ModelChoice{provider, model, settings}}
	}
	role := choose("bedrock", "any", ProviderSettings{Region: "eu-west-1", BaseURL: d.script.URL})
	for _, c := range []struct {
		scope  Scope
		update ModelUpdate
		want   string
	}{
		{WorkspaceScope, role, "cloud role"},
		{WorkspaceScope, choose("custom", "any", ProviderSettings{BaseURL: d.script.URL, CAFile: "ca.pem"}), "CA file"},
		{WorkspaceScope, choose(onDevice, "model.gguf", ProviderSettings{}), "model's file"},
		{WorkspaceScope, choose(onDevice, "any", ProviderSettings{Runtime: Runtime{Program: "sh"}}), "on-device models are run"},
		{PersonalScope, at(d.script.URL+"/elsewhere", new("mine")), "Only an admin"},
		{PersonalScope, at("", new(`{"token_uri": "`+d.script.URL+`"}`)), "Only an admin"},
		{PersonalScope, at("", nil), "needs your key"},
	} {
		settings := d.Settings(teamAdmin, c.scope)
		tested, _ := settings.Test(t.Context(), c.update)
		_, listErr := settings.List(t.Context(), c.update)
		if _, err := settings.Set(c.update); strings.Count(fmt.Sprint(err, listErr, tested), c.want) != 3 {
			t.Errorf("%+v: %v, %v, %v", c.update, err, listErr, tested)
		}
	}
	if len(d.script.Requests()) > 0 {
		t.Error("a refused setting was tried")
	}
	d.set(owner, WorkspaceScope, role)
	role.Model = "another"
	d.set(teamAdmin, WorkspaceScope, role)
	if _, err := d.Settings(member, PersonalScope).Choose(ModelPatch{Default: "bedrock/dearer"}); err == nil {
		t.Error("a member chose a model that no admin had added")
	}
}

func TestTheDailyBudget(t *testing.T) {
	d := newDesk(t)
	d.setPolicy(ServerScope, Policy{DailyTokens: 1})
	d.setPolicy(WorkspaceScope, Policy{DailyTokens: 1e6, OwnKeys: true})
	d.set(teamAdmin, WorkspaceScope, at(d.script.URL, nil)) // which still spends the server's key
	if first, second := d.keyUsedBy(member), d.keyUsedBy(teamAdmin); first != defaultKey || !strings.Contains(second, "daily budget of 1 tokens") {
		t.Errorf("got %q, then %q", first, second)
	}
	d.set(member, PersonalScope, at("", new("mine")))
	d.set(teamAdmin, WorkspaceScope, at(d.script.URL, new("teams")))
	if own, teams := d.keyUsedBy(member), d.keyUsedBy(teamAdmin); own != "mine" || teams != "teams" {
		t.Errorf("keys that are not the server's gave %q and %q", own, teams)
	}
	list, err := d.Usage(teamAdmin, store.Paging{})
	var shared int64
	for _, usage := range list.Usage {
		if !usage.OwnKey {
			shared += usage.InputTokens + usage.OutputTokens
		}
	}
	if len(list.Usage) != 3 || list.Today != shared || shared == 0 {
		t.Errorf("usage = %+v, %v", list, err)
	}
}

func TestNoKeyIsAMembersOwnWhereNoneIsChecked(t *testing.T) {
	d := newDesk(t)
	d.setPolicy(WorkspaceScope, Policy{OwnKeys: true})
	d.set(teamAdmin, WorkspaceScope, at(d.script.URL, new("")))
	if _, err := d.Settings(member, PersonalScope).Set(at("", new("made up"))); err == nil || !strings.Contains(err.Error(), "takes no key") {
		t.Errorf("got %v", err)
	}
	if _, err := d.Settings(member.Outside(), PersonalScope).Reset(); err == nil {
		t.Error("a user in no workspace was shown the server's models")
	}
}

func TestAWorkspacesInstructionsReplaceTheServers(t *testing.T) {
	d := newDesk(t)
	id := d.pipeline(readOrders)
	d.script.Add(llmtest.Reply{Text: keepLarge})
	for scope, words := range []string{"Name steps in French.", "Name steps in Dutch."} {
		d.setPolicy(Scope(scope), Policy{Instructions: words})
		d.ask(id, "large orders")
		requests := d.script.Requests()
		if sent := requests[len(requests)-1].Body; !strings.Contains(sent, words) || strings.Count(sent, "Name steps in") != 1 {
			t.Errorf("sent %s", sent)
		}
	}
}
