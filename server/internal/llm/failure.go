package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Servers agree on no codes, so these match all of a failure's words.
var (
	saysBadKey       = says(`(invalid|incorrect)[ _]api[ _]key|api key (not valid|expired)|API_KEY_INVALID|authentication_error`)
	saysUnknownModel = says(`model_not_found|DeploymentNotFound|(invalid|unknown|valid)[ _]model|\bmodels?\b.{0,200}(not found|not exist)|model identifier is invalid|not_found_error.*\bmodel:|ResourceNotFoundException|on-demand throughput`)
	saysNoAccess     = says(`access to (the )?model|model access`)
	saysNoCaching    = says(`prompt caching`)
	saysTooLong      = says(`context[ _](length|window|size)|reduce the length|(prompt|input) (is )?too long|input token count.{0,40}exceeds|input tokens exceeded|request_too_large`)
	saysNoQuota      = says(`insufficient_quota|credit balance is too low`)
	saysLimited      = says(`rate_?limit|RESOURCE_EXHAUSTED|Throttling`)
	saysBusy         = says(`overloaded|server_error|api_error|unavailable|InternalServer|ModelStreamError|ModelTimeout`)
	saysBadCall      = says(`tool_use_failed|error parsing tool call|invalid sequence as part of ToolUse`)
	saysNoTools      = says(`(not|n't|no endpoints found that) support (the )?.?(tool|function.call)|(tools?|tool.(use|calling|calls|choice)|function.calling)\W* (is |are )?(not (supported|enabled|allowed|permitted)|unsupported|(param )?requires)|(unsupported|unknown|unrecognized) [a-z ]*(parameter|field|argument)[a-z ]*\W+tools\b`)
	saysBadRequest   = says(`image input is not supported|requires --jinja|failed to parse (grammar|tool call arguments|messages)`)
	saysNoRoute      = says(`\bresponses\b|\bmessages\b.{0,40}(required|missing)|(required|missing).{0,40}\bmessages\b|(unknown|unsupported|invalid|unexpected) (url|path|route|endpoint)|operation is unsupported|api.version`)
)

// Failure explains an error that came inside a reply, as JSON.
func (e Endpoint) Failure(body []byte) *Error { return e.failure(http.StatusOK, nil, body) }

// NotAnAPI is the failure of an answer that is not in the protocol.
func (e Endpoint) NotAnAPI() *Error { return e.Failure(nil) }

// Explain turns any error of a request into an Error, but for the end of a context.
func (e Endpoint) Explain(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return Errorf(Failed, "The exchange with the model failed: %s", e.Quote(err.Error()))
}

// NoRoute reports whether the server may lack the path that was asked, and have another.
// A gateway answers 403 to a path that it does not list.
func (e *Error) NoRoute() bool {
	return e.Kind == NotAnAPI || e.Status == http.StatusForbidden ||
		(e.Kind == Failed || e.Kind == BadKey) && e.Status >= http.StatusBadRequest && saysNoRoute(e.gist)
}

// Crashed reports whether the server hung up or failed without a word, as a small one does
// on a body that it does not expect.
func (e *Error) Crashed() bool { return e.crashed }

func (e Endpoint) failure(status int, header http.Header, body []byte) *Error {
	var decoded gjson.Result // a body that is not JSON, such as a proxy's page, has no words worth showing
	gist := string(body)
	if gjson.ValidBytes(body) {
		decoded = gjson.ParseBytes(body)
		gist = gistOf(decoded)
	} else if strings.HasPrefix(header.Get("Content-Type"), "text/html") {
		gist = ""
	}
	gist += " " + header.Get("X-Amzn-Errortype")
	failure := e.classify(status, gist, e.Quote(wording(decoded)))
	failure.Status, failure.gist = status, gist
	delay, _ := time.ParseDuration(decoded.Get("error.details.#(retryDelay).retryDelay").Str) // Gemini's
	failure.RetryAfter = max(retryAfter(header), delay)
	if failure.RetryAfter > longestWait {
		failure.Message = fmt.Sprintf("The provider asks for a wait of %s. %s", failure.RetryAfter.Round(time.Second), failure.Message)
	}
	failure.crashed = status == http.StatusInternalServerError && !decoded.Exists()
	if advice := header.Get("X-Should-Retry"); advice != "" {
		failure.Transient = advice == "true"
	}
	return failure
}

func (e Endpoint) classify(status int, gist, words string) *Error {
	said := ""
	if words != "" {
		said = " The server said: " + words
	}
	switch {
	case status == http.StatusForbidden && saysNoCaching(gist): // as Bedrock puts it
		return Errorf(Failed, "The model does not allow prompt caching.%s", said)
	case status == http.StatusForbidden && saysNoAccess(gist):
		return Errorf(UnknownModel, "This account may not use the model %q.%s", e.Model, said)
	case status == http.StatusUnauthorized || status == http.StatusForbidden || saysBadKey(gist):
		return e.badKey(status)
	case status == http.StatusPaymentRequired || saysNoQuota(gist):
		return Errorf(Limited, "The provider account has run out of credit.%s", said)
	case status == http.StatusRequestEntityTooLarge || saysTooLong(gist):
		return Errorf(TooLong, "The request does not fit the model's context window.%s", said)
	case status == http.StatusTooManyRequests || status == http.StatusOK && saysLimited(gist):
		return &Error{Kind: Limited, Message: "The provider is limiting requests; try again later." + said, Transient: true}
	case saysBadCall(gist):
		return Errorf(BadCall, "The provider refused the model's tool call.%s", said)
	case saysNoTools(gist):
		return Errorf(NoTools, "The model cannot call tools.%s", said)
	case saysUnknownModel(gist):
		return Errorf(UnknownModel, "The server has no model named %q.%s", e.Model, said)
	case slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, status) || status < http.StatusBadRequest && words == "":
		return Errorf(NotAnAPI, "Something answers at the base URL, but it does not stream %s (status %d). Check the address.%s", e.Protocol, status, said)
	case status == http.StatusOK:
		return &Error{Kind: Failed, Message: "The model failed while answering." + said, Transient: saysBusy(gist)}
	}
	return &Error{
		Kind:      Failed,
		Message:   fmt.Sprintf("The model's server answered with status %d.%s", status, said),
		Transient: status == http.StatusRequestTimeout || status == http.StatusConflict || status >= http.StatusInternalServerError && !saysBadRequest(gist),
	}
}

// badKey leaves out the server's words, since they may repeat part of the key.
func (e Endpoint) badKey(status int) *Error {
	switch {
	case e.Key == "" && e.Provider.AWS:
		return Errorf(BadKey, "Bedrock refused the AWS credentials (status %d). Check them, and that they may invoke the model in %s.", status, e.Region)
	case e.Key == "":
		return Errorf(BadKey, "The model's server needs an API key, and none is set.")
	case e.Vertex:
		return Errorf(BadKey, "Vertex refused the access token (status %d). A token lasts about an hour, and its account needs the role Vertex AI User.", status)
	}
	return Errorf(BadKey, "The model's server refused the API key (status %d).", status)
}

// gistOf joins the strings of an error, but for those that repeat the request or the reply.
func gistOf(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.Str
	}
	var all []string
	for key, item := range value.ForEach {
		if !slices.Contains([]string{"input", "body", "failed_generation", "choices"}, key.Str) {
			all = append(all, gistOf(item))
		}
	}
	return strings.Join(all, " ")
}

// wording finds the sentence in an error's JSON, which each server nests in its own way.
func wording(value gjson.Result) string {
	var all []string
	switch {
	case value.IsArray():
		for _, item := range value.Array() {
			all = append(all, wording(item))
		}
		return strings.Join(all, " ")
	case value.IsObject():
		for _, key := range []string{"error_description", "error", "metadata", "raw", "message", "Message", "detail", "msg"} {
			all = append(all, wording(value.Get(key)))
		}
		return cmp.Or(all...)
	}
	return value.Str
}

// Ending is why a reply that is not whole came to its end.
type Ending int

// The endings.
const (
	ByLength Ending = iota
	ByWindow
	ByFilter
	ByServer
	ByBadCall
)

// Err returns the ending as an Error.
func (e Ending) Err() error {
	switch e {
	case ByLength:
		return Errorf(CutOff, "The model's reply was cut off at its length limit.")
	case ByWindow:
		return Errorf(TooLong, "The model's reply was cut off at the end of its context window.")
	case ByFilter:
		return Errorf(CutOff, "The model's reply was cut off by the provider's content filter.")
	case ByBadCall:
		return Errorf(BadCall, "The model wrote a tool call that its provider could not read.")
	default:
		return &Error{Kind: CutOff, Message: "The model's reply was cut off by an error on its server.", Transient: true}
	}
}
