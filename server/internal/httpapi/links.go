package httpapi

import (
	_ "embed"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"headrace/server/internal/jobs"
	"headrace/server/internal/workspace"
)

//go:embed approval.html
var approvalHTML string

// approvalPage is what an approver who has only a link sees. It shows none of the run's data.
type approvalPage struct {
	jobs.PendingApproval
	Fields []jobs.FormField
	// Carried is the answer that the link itself holds, in place of the fields.
	Carried string
	// Approve and Reject say which buttons there are. With neither, the page is only its message.
	Approve, Reject bool
	Message         string
	Failed          bool
}

// The names under which the page's form sends its button and its fields.
const (
	decisionName = "headrace_decision"
	fieldPrefix  = "field:"
)

type linkRequest struct {
	jobs.Link
	Payload string `query:"payload" doc:"The answer's JSON in URL-safe base64, in place of a body."`
}

// Mail scanners and chat previews follow links, so a GET only shows the page, unless it has a token, which they never send.
func (s *server) linkRoutes() {
	for _, link := range []struct {
		name, verb      string
		approve, reject bool
	}{{"Resume", "resume", true, false}, {"Cancel", "cancel", false, true}, {"Approval", "approval", true, true}} {
		path := "jobs_u/" + link.verb + "/{job}/{nonce}/{signature}"
		offer := approvalPage{Approve: link.approve, Reject: link.reject}
		stream(s, clientOperation("show"+link.name+"Link", http.MethodGet, path, "Show the page that asks for an approval", public),
			func(w http.ResponseWriter, r *http.Request, _ workspace.Caller, in *linkRequest) error {
				if bearerOf(r) != "" && link.approve != link.reject {
					return s.answerLink(w, r, *in, offer)
				}
				page, err := s.pageOf(*in, offer)
				if err == nil && link.approve != link.reject && !strings.Contains(r.Header.Get("Accept"), "text/html") {
					w.Header().Set("Allow", http.MethodPost)
					return refuse(http.StatusMethodNotAllowed, "Nothing was answered, since a link can be followed by accident. POST to it, or open it in a browser.")
				}
				return page.show(w, err)
			})
		stream(s, takesAnyBody(clientOperation("answer"+link.name+"Link", http.MethodPost, path, "Answer an approval by its link", public)),
			func(w http.ResponseWriter, r *http.Request, _ workspace.Caller, in *linkRequest) error {
				return s.answerLink(w, r, *in, offer)
			})
	}
}

func (s *server) pageOf(link linkRequest, page approvalPage) (approvalPage, error) {
	carried, err := decodePayload(link.Payload)
	if err == nil {
		page.PendingApproval, err = s.Jobs.Linked(link.Link)
	}
	if err != nil {
		return approvalPage{}, err
	}
	if page.Approve {
		page.Carried, page.Reject = string(carried), page.Reject && !page.HideCancel
		if page.Carried == "" {
			page.Fields = jobs.FormFields(page.Form)
		}
	}
	return page, nil
}

func (s *server) answerLink(w http.ResponseWriter, r *http.Request, link linkRequest, offer approvalPage) error {
	var caller workspace.Caller
	if known, found, err := s.identify(r); err == nil && found && fromOwnPage(r) && known.Need(mayRun) == nil {
		caller = known
	}
	content, err := readBody(w, r)
	if err == nil && len(content) == 0 {
		content, err = decodePayload(link.Payload)
	}
	if err != nil {
		return err
	}
	sent, _ := url.ParseQuery(string(content)) // a program sends JSON
	if !sent.Has(decisionName) {
		if offer.Approve && offer.Reject {
			return refuse(http.StatusUnprocessableEntity, "This address is the page's. POST to the resume or the cancel URL.")
		}
		err := s.Jobs.DecideByLink(link.Link, caller, jobs.Verdict{Approved: offer.Approve, Payload: content})
		answerClient(w, http.StatusCreated, saved, err)
		return nil
	}
	page, err := s.pageOf(link, offer)
	verdict := jobs.Verdict{Approved: offer.Approve && sent.Get(decisionName) == "approve", Payload: []byte(page.Carried)}
	if err == nil && verdict.Approved && page.Carried == "" {
		verdict.Payload, err = jobs.FillForm(page.Fields, sent, fieldPrefix)
	}
	if err == nil {
		err = s.Jobs.DecideByLink(link.Link, caller, verdict)
	}
	if err == nil {
		page.Approve, page.Reject, page.Message = false, false, "Rejected. You can close this page."
		if verdict.Approved {
			page.Message = "Approved. You can close this page."
		}
	}
	return page.show(w, err)
}

func (p approvalPage) show(w http.ResponseWriter, problem error) error {
	page, err := template.New("approval").Parse(approvalHTML)
	if err != nil {
		return err
	}
	status := http.StatusOK
	if problem != nil {
		refusal := asAPIError(problem)
		status, p.Message, p.Failed = refusal.Status, refusal.Detail, true
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = page.Execute(w, p) // fails only if the client has gone
	return nil
}
