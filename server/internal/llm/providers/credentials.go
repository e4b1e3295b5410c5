package providers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/jwt"

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/bedrock"
)

// credentials are made from a configuration, and may expire.
type credentials struct {
	token *oauth2.Token
	role  bedrock.Role
}

// authorised returns the endpoint with credentials that can be sent: an access token for a
// service account, or a key pair for the machine's AWS role.
func (c connection) authorised(ctx context.Context) (e llm.Endpoint, err error) {
	e, m := c.endpoint, c.memory
	m.mu.Lock()
	made := m.credentials
	m.mu.Unlock()
	switch {
	case e.HasServiceAccount():
		if !made.token.Valid() {
			if made.token, err = accessToken(ctx, e); err != nil {
				return e, err
			}
		}
		e.Key = made.token.AccessToken
	case e.UsesAmbientRole():
		if !made.role.Valid() {
			if made.role, err = bedrock.AmbientRole(ctx, e); err != nil {
				return e, err
			}
		}
		e.AccessKeyID, e.SecretAccessKey, e.SessionToken = made.role.AccessKeyID, made.role.SecretAccessKey, made.role.SessionToken
	default:
		return e, nil
	}
	m.mu.Lock()
	m.credentials = made
	m.mu.Unlock()
	return e, nil
}

// accessToken takes only a service account's key: Google's other kinds of credentials can name
// a program to run or a file to read.
func accessToken(ctx context.Context, e llm.Endpoint) (*oauth2.Token, error) {
	var key struct {
		Type         string `json:"type"`
		Email        string `json:"client_email"`
		PrivateKey   string `json:"private_key"`
		PrivateKeyID string `json:"private_key_id"`
		TokenURI     string `json:"token_uri"`
	}
	if json.Unmarshal([]byte(e.Key), &key) != nil || key.Type != "service_account" {
		return nil, llm.Errorf(llm.BadSettings, `The key is JSON, but its type is not "service_account".`)
	}
	account := jwt.Config{
		Email: key.Email, PrivateKey: []byte(key.PrivateKey), PrivateKeyID: key.PrivateKeyID,
		TokenURL: cmp.Or(key.TokenURI, llm.GoogleTokenURL),
		Scopes:   []string{"https://www.googleapis.com/auth/cloud-platform"},
	}
	// The model's headers are not for this host.
	issuer := &tokenIssuer{ctx: ctx, endpoint: llm.Endpoint{Config: llm.Config{Silence: e.Silence}, Transport: e.Transport}}
	token, err := account.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: issuer})).Token()
	failure, answered := errors.AsType[*llm.Error](issuer.err)
	switch {
	case err == nil && token.AccessToken != "":
		return token, nil
	case answered && failure.Status == 0:
		return nil, &llm.Error{Kind: llm.Unreachable, Message: "Cannot reach " + hostOf(account.TokenURL) + " for a Vertex access token.", Transient: failure.Transient}
	case answered && failure.Transient:
		return nil, &llm.Error{Kind: llm.Failed, Message: hostOf(account.TokenURL) + " cannot give a Vertex access token just now.", Transient: true, RetryAfter: failure.RetryAfter}
	}
	// The library's and the server's words may repeat what was signed.
	return nil, llm.Errorf(llm.BadKey, "The service-account key gave no access token. Check that it is whole, and has not been revoked.")
}

// tokenIssuer gives the library's request a context, and keeps the failure that the library turns into text.
type tokenIssuer struct {
	ctx      context.Context
	endpoint llm.Endpoint
	err      error
}

func (t *tokenIssuer) RoundTrip(req *http.Request) (resp *http.Response, _ error) {
	resp, t.err = t.endpoint.Do(req.WithContext(t.ctx))
	return resp, t.err
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	return "the key's token_uri"
}
