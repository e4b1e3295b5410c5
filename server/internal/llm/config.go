package llm

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

// DefaultSilence leaves a model on a CPU time to read a cold prompt.
const DefaultSilence = 5 * time.Minute

// Config is a model as the user names it. A setting that its provider lacks is ignored.
type Config struct {
	Provider string
	Model    string
	BaseURL  string // the provider's own if empty
	// Key is the API key. On Vertex it is an access token, or the JSON of a service-account key.
	Key string
	// Headers go with every request, and win over InstanceHeaders. Their values are secret.
	Headers, InstanceHeaders map[string]string
	// CAFile names PEM certificates that are trusted beside the system's.
	CAFile string
	// Effort is one of the provider's Efforts; the model's own default if empty.
	Effort string
	// LongContext asks Anthropic for its window of a million tokens.
	LongContext bool
	// NoSearch turns off the provider's own web search.
	NoSearch bool
	// Vertex reaches the model through Vertex AI. A BaseURL of Vertex's form implies it.
	Vertex bool
	// Bedrock takes Key if there is one, else the key pair, else the machine's own role.
	Region, AccessKeyID, SecretAccessKey, SessionToken string
	// Window overrides what is known of the model's window, in tokens.
	Window int
	// Silence is how long the server may send nothing; DefaultSilence if zero.
	// A reply's total time is not limited.
	Silence time.Duration
}

// Endpoint is a Config that has been checked, with its defaults filled in.
// Its BaseURL ends in /v1 for OpenAI's protocols, and has no version for the others.
type Endpoint struct {
	Config
	Traits   Traits
	Provider Provider
	Protocol Protocol
	// Unversioned is the address as written, if it lacked /v1: a gateway may have a path of its own.
	Unversioned string
	// Transport is the default one if nil.
	Transport http.RoundTripper
}

// Endpoint checks the configuration. It reads no file and contacts nothing.
func (c Config) Endpoint() (Endpoint, error) {
	endpoint, err := c.Server()
	if err == nil && endpoint.Model == "" {
		return Endpoint{}, Errorf(BadSettings, "The model has no name. Name it as %s/NAME.", c.Provider)
	}
	return endpoint, err
}

// Server is like Endpoint, but needs no model.
func (c Config) Server() (Endpoint, error) {
	provider, err := FindProvider(c.Provider)
	if err != nil {
		return Endpoint{}, err
	}
	for _, field := range []*string{&c.Model, &c.BaseURL, &c.Key, &c.Region, &c.AccessKeyID, &c.SecretAccessKey, &c.SessionToken} {
		*field = strings.TrimSpace(*field)
	}
	c.Silence = cmp.Or(c.Silence, DefaultSilence)
	c.Vertex = provider.Vertex && (c.Vertex || strings.Contains(c.BaseURL, "/publishers/"))
	c.LongContext = c.LongContext && provider.LongContext && !c.Vertex
	e := Endpoint{Config: c, Provider: provider, Protocol: provider.Protocol, Traits: c.Traits()}
	if err := cmp.Or(e.checkSecrets(), e.checkChoices(), e.locate()); err != nil {
		return Endpoint{}, err
	}
	return e, nil
}

// SameServer reports whether both configurations lead to one address, so that a key
// or a header given for one may be sent to the other.
func (c Config) SameServer(other Config) bool {
	address := func(c Config) string {
		endpoint, _ := Config{Provider: c.Provider, BaseURL: c.BaseURL, Vertex: c.Vertex, Region: c.Region}.Server()
		return endpoint.BaseURL
	}
	return address(c) != "" && address(c) == address(other)
}

// GoogleTokenURL is where a service account's key is traded for a token, unless it names another place.
const GoogleTokenURL = "https://oauth2.googleapis.com/token"

// UsesAmbientRole reports whether requests are signed with the machine's own AWS role.
func (c Config) UsesAmbientRole() bool {
	provider, _ := FindProvider(c.Provider)
	return provider.AWS && strings.TrimSpace(c.Key) == "" && strings.TrimSpace(c.AccessKeyID) == ""
}

// HasServiceAccount reports whether Key is a service-account key, from which tokens are made.
func (e Endpoint) HasServiceAccount() bool { return e.Vertex && strings.HasPrefix(e.Key, "{") }

func (e Endpoint) checkSecrets() error {
	switch {
	case e.HasServiceAccount() && !json.Valid([]byte(e.Key)):
		return Errorf(BadSettings, "The service-account key is not valid JSON. Give the whole file.")
	case !e.HasServiceAccount() && strings.ContainsFunc(e.Key+e.AccessKeyID+e.SessionToken, unicode.IsControl):
		return Errorf(BadSettings, "The API key holds a line break or another control character.")
	case e.Provider.AWS && e.Key == "" && (e.AccessKeyID == "") != (e.SecretAccessKey == ""):
		return Errorf(BadSettings, "An AWS key pair needs both the access key ID and the secret access key.")
	}
	return cmp.Or(checkHeaders(e.InstanceHeaders), checkHeaders(e.Headers))
}

func (e Endpoint) checkChoices() error {
	efforts := e.Provider.Efforts
	switch {
	case e.Window < 0 || e.Silence < 0:
		return Errorf(BadSettings, "The context window and the silence timeout may not be negative.")
	case e.Effort != "" && len(efforts) > 0 && !slices.Contains(efforts, e.Effort) && !slices.Contains(e.Traits.Efforts, e.Effort):
		return Errorf(BadSettings, "%s has no reasoning effort %q. Use one of: %s.", e.Provider.Title, e.Effort, strings.Join(efforts, ", "))
	}
	return nil
}

// locate settles the address, and the protocol where that depends on it.
func (e *Endpoint) locate() (err error) {
	if e.Provider.AWS {
		if e.Region == "" || strings.Trim(e.Region, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
			return Errorf(BadSettings, "Bedrock needs a region, such as us-east-1.")
		}
		e.BaseURL = cmp.Or(e.BaseURL, "https://bedrock-runtime."+e.Region+".amazonaws.com")
	}
	if e.Vertex {
		publisher := map[Protocol]string{Messages: "anthropic", GenerateContent: "google"}[e.Protocol]
		if !strings.HasSuffix(strings.TrimRight(e.BaseURL, "/"), "/publishers/"+publisher+"/models") {
			return Errorf(BadSettings, "On Vertex the base URL has the form https://REGION-aiplatform.googleapis.com/v1/projects/PROJECT/locations/REGION/publishers/%s/models.", publisher)
		}
	}
	if e.BaseURL = cmp.Or(e.BaseURL, e.Provider.BaseURL); e.BaseURL == "" {
		return Errorf(BadSettings, "The provider %q needs a base URL.", e.Provider.Name)
	}
	if e.BaseURL, err = cleanAddress(e.BaseURL); err != nil || e.Vertex {
		return err
	}
	if e.Provider.Name == "foundry" && (e.Traits.Claude || strings.Contains(e.BaseURL, "/anthropic")) {
		e.Protocol, e.Provider.KeyHeader = Messages, "x-api-key"
		e.BaseURL = trimSuffixes(e.BaseURL, "/messages", "/v1", "/openai", "/anthropic") + "/anthropic"
	}
	switch e.Protocol {
	case Messages:
		e.BaseURL = trimSuffixes(e.BaseURL, "/messages", "/v1")
	case GenerateContent:
		e.BaseURL = trimSuffixes(e.BaseURL, "/models", "/v1beta", "/v1")
	case ChatCompletions, Responses:
		e.BaseURL = trimSuffixes(e.BaseURL, "/chat/completions", "/responses")
		if strings.HasSuffix(e.BaseURL, ".azure.com") { // as Azure's portal shows it
			e.BaseURL += "/openai"
		}
		if !strings.HasSuffix(e.BaseURL, "/v1") {
			e.BaseURL, e.Unversioned = e.BaseURL+"/v1", e.BaseURL
		}
	}
	return nil
}

func cleanAddress(address string) (string, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return "", Errorf(BadSettings, "The base URL must start with http:// or https:// and name a host.")
	}
	if base.User != nil || strings.ContainsAny(address, "?#") {
		return "", Errorf(BadSettings, "The base URL may not hold a password, a query or a fragment. Give the key on its own.")
	}
	return strings.TrimRight(base.String(), "/"), nil
}

func trimSuffixes(text string, suffixes ...string) string {
	for _, suffix := range suffixes {
		text = strings.TrimSuffix(text, suffix)
	}
	return text
}
