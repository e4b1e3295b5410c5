package llm

import (
	"cmp"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// FromEnvironment returns the configuration for PROVIDER/NAME, with the key, region and
// instance-wide headers that the environment holds. An AWS key pair there is the ambient role.
func FromEnvironment(name string, getenv func(string) string) (Config, error) {
	providerName, model, _ := strings.Cut(name, "/")
	provider, err := FindProvider(providerName)
	if err != nil {
		return Config{}, err
	}
	config := Config{Provider: provider.Name, Model: model, Key: cmp.Or(getenv("HEADRACE_API_KEY"), getenv(provider.KeyEnv))}
	if provider.Protocol == GenerateContent {
		config.Key = cmp.Or(config.Key, getenv("GOOGLE_API_KEY"))
	}
	if provider.AWS {
		config.Region = cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"))
	}
	config.InstanceHeaders, err = InstanceHeaders(getenv)
	return config, err
}

// InstanceHeaders reads AI_HTTP_HEADERS, which holds `Name: value` pairs between commas or line breaks.
func InstanceHeaders(getenv func(string) string) (map[string]string, error) {
	headers, last := map[string]string{}, ""
	for _, pair := range strings.FieldsFunc(getenv("AI_HTTP_HEADERS"), func(r rune) bool { return r == ',' || r == '\n' }) {
		name, value, found := strings.Cut(pair, ":")
		switch name = strings.TrimSpace(name); {
		case found && httpguts.ValidHeaderFieldName(name):
			headers[name], last = strings.TrimSpace(value), name
		case name == "":
		case last != "": // the comma was part of a value
			headers[last] += "," + strings.TrimRight(pair, " \r")
		default:
			return nil, Errorf(BadSettings, "AI_HTTP_HEADERS must have the form `Name: value, Other-Name: value`.")
		}
	}
	return headers, checkHeaders(headers)
}

func checkHeaders(headers map[string]string) error {
	for name, value := range headers {
		if !httpguts.ValidHeaderFieldName(name) { // it is not shown, since a value may have been typed there
			return Errorf(BadSettings, "A header's name may hold only letters, digits and dashes.")
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return Errorf(BadSettings, "The header %s holds a line break or another control character.", http.CanonicalHeaderKey(name))
		}
	}
	return nil
}
