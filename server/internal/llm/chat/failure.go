package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"headrace/server/internal/llm"
)

const maxErrorBytes = 64 << 10

// Servers agree on no codes, so these match a failure's whole body.
var (
	saysBadKey       = regexp.MustCompile(`(?i)(invalid|incorrect)[ _]api[ _]key|api key not valid`)
	saysUnknownModel = regexp.MustCompile(`(?i)model_not_found|DeploymentNotFound|(invalid|unknown|valid)[ _]model|model\b.{0,120}(not found|not exist)`)
	saysTooLong      = regexp.MustCompile(`(?i)context[ _](length|window|size)|reduce the length|prompt (is )?too long`)
	saysNoQuota      = regexp.MustCompile(`(?i)insufficient_quota`)
)

// failure explains a response that is not a stream, or an error inside a stream.
func (c Client) failure(status int, body []byte) *llm.Error {
	var decoded any
	_ = json.Unmarshal(body, &decoded) // a body that is not JSON, such as a proxy's page, has no words worth showing
	words := c.Endpoint.Quote(wording(decoded))
	said := ""
	if words != "" {
		said = " The server said: " + words
	}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || saysBadKey.Match(body):
		// The server's words are left out, since they may repeat part of the key.
		if c.Endpoint.Key == "" {
			return llm.Errorf(llm.BadKey, "The model's server needs an API key, and none is set.")
		}
		return llm.Errorf(llm.BadKey, "The model's server refused the API key (status %d).", status)
	case saysTooLong.Match(body):
		return llm.Errorf(llm.TooLong, "The request does not fit the model's context window.%s", said)
	case saysUnknownModel.Match(body):
		return llm.Errorf(llm.UnknownModel, "The server has no model named %q.%s", c.Endpoint.Model, said)
	case status == http.StatusPaymentRequired || saysNoQuota.Match(body):
		return llm.Errorf(llm.Limited, "The provider account has run out of credit.%s", said)
	case status == http.StatusTooManyRequests:
		return &llm.Error{Kind: llm.Limited, Message: "The provider is limiting requests; try again shortly." + said, Transient: true}
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status < http.StatusBadRequest && words == "":
		return llm.Errorf(llm.NotAnAPI, "Something answers at the base URL, but it does not stream Chat Completions (status %d). Check the address.%s", status, said)
	case status == http.StatusOK:
		return llm.Errorf(llm.Failed, "The model failed while answering.%s", said)
	}
	return &llm.Error{
		Kind:      llm.Failed,
		Message:   fmt.Sprintf("The model's server answered with status %d.%s", status, said),
		Transient: status == http.StatusRequestTimeout || status == http.StatusConflict || status >= http.StatusInternalServerError,
	}
}

// wording finds the sentence in an error's JSON, which each server nests in its own way.
func wording(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		var all []string
		for _, item := range value {
			all = append(all, wording(item))
		}
		return strings.Join(all, " ")
	case map[string]any:
		found := ""
		for _, key := range []string{"error", "metadata", "raw", "message", "detail", "msg"} {
			found = cmp.Or(found, wording(value[key]))
		}
		return found
	}
	return ""
}
