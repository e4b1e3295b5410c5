package pluginhost

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"headrace/plugins/sdk"
)

// A shorter secret could not be masked without spoiling responses.
const minSecretBytes, maxSecretBytes = 6, 8 << 10

// CheckSecret says why a value cannot be a secret, if it cannot.
func CheckSecret(value string) error {
	if len(value) < minSecretBytes || len(value) > maxSecretBytes || strings.ContainsFunc(value, unicode.IsControl) || strings.TrimSpace(value) != value {
		return fmt.Errorf("A secret is one line of %d to %d characters, with no space around it.", minSecretBytes, maxSecretBytes)
	}
	return nil
}

func (s *session) addSecrets(request *http.Request) error {
	for name, value := range s.Services.Secrets {
		isFor := func(secret sdk.Secret) bool { return secret.Name == name && sdk.Covers(secret.Hosts, request.URL) }
		sent := request.URL.String() + " " + request.Referer()
		if !slices.ContainsFunc(s.Tool.Grants.Secrets, isFor) && masker(map[string]string{name: value})(sent) != sent {
			return fmt.Errorf("a redirect would take the secret %s to %s", name, request.URL.Host)
		}
	}
	for _, secret := range s.Tool.Grants.Secrets {
		if !sdk.Covers(secret.Hosts, request.URL) {
			continue
		}
		value := s.Services.Secrets[secret.Name]
		switch {
		case value == "":
			return fmt.Errorf("the secret %s has not been set", secret.Name)
		case request.URL.Scheme != "https" && !isLocal(request.URL.Hostname()):
			return fmt.Errorf("the secret %s is sent only over https", secret.Name)
		case secret.Header != "":
			request.Header.Set(secret.Header, secret.Prefix+value)
		default:
			query := request.URL.Query()
			query.Set(secret.Query, secret.Prefix+value)
			request.URL.RawQuery = query.Encode()
		}
		request.Header.Del("Range") // an echo could be fetched in pieces too small to mask
	}
	return nil
}

func isLocal(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && !isPublic(address)
}

// masker returns a function that hides the secrets, in the spellings in which servers echo them.
func masker(secrets map[string]string) func(string) string {
	var spellings []string
	for _, secret := range secrets {
		quoted, _ := json.Marshal(secret) // a string always encodes
		inJSON := string(quoted[1 : len(quoted)-1])
		spellings = append(spellings, secret, strings.ToLower(secret), strings.ToUpper(secret), url.QueryEscape(secret), url.PathEscape(secret),
			inJSON, strings.ReplaceAll(inJSON, "/", `\/`), strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(secret), hex.EncodeToString([]byte(secret)))
		// In base64 a secret looks different at each of three places, and its ends are mixed with what lies around it.
		for skip := range min(len(secret), 3) {
			whole := []byte(secret[skip : len(secret)-(len(secret)-skip)%3])
			spellings = append(spellings, base64.StdEncoding.EncodeToString(whole), base64.URLEncoding.EncodeToString(whole))
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, spelling := range spellings {
		if len(spelling) >= minSecretBytes {
			pairs = append(pairs, spelling, "[secret]")
		}
	}
	return strings.NewReplacer(pairs...).Replace
}
