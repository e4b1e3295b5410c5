package providers

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"golang.org/x/oauth2/jws" //nolint:staticcheck // it is what signs the assertion

	"headrace/server/internal/llm"
	"headrace/server/internal/llm/llmtest"
)

func TestServiceAccountTokenIsKeptUntilItExpires(t *testing.T) {
	private, err := rsa.GenerateKey(rand.Reader, 1024) //nolint:gosec // quick, and only for this test
	if err != nil {
		t.Fatal(err)
	}
	var issued atomic.Int32
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n := issued.Add(1)
		if jws.Verify(r.FormValue("assertion"), &private.PublicKey) != nil || r.Header.Get("X-Gate") != "" || n > 2 {
			http.Error(w, `{"error":"invalid_grant","error_description":"secret"}`, http.StatusBadRequest)
			return
		}
		_, _ = fmt.Fprintf(w, `{"access_token":"secret-%d","expires_in":%d}`, n, map[int32]int{1: 1, 2: 3600}[n])
	}))
	defer issuer.Close()
	account, _ := json.MarshalIndent(map[string]string{
		"type": "service_account", "client_email": "robot@example.com", "token_uri": issuer.URL,
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)})),
	}, "", " ")

	config := llm.Config{Provider: "gemini", Model: "m", Key: string(account), BaseURL: vertexPath + "google/models", Headers: map[string]string{"X-Gate": "open"}}
	r := newRig(t, config, llmtest.Reply{Text: "hi"})
	for _, want := range []string{"Bearer secret-1", "Bearer secret-2", "Bearer secret-2"} {
		if r.answer(hello); r.last().Header.Get("Authorization") != want {
			t.Errorf("want %s, got %v", want, r.last().Header)
		}
	}
	r.Add(refusal(400, "Cannot use secret-2"))
	wantAll(t, r.ask(hello).Err.Error(), "[key]")
	if err := Test(t.Context(), r.config); llm.KindOf(err) != llm.BadKey {
		t.Errorf("a revoked key: %v", err)
	}
	r.config.Key = `{"type":"external_account"}`
	if err := r.ask(hello).Err; llm.KindOf(err) != llm.BadSettings {
		t.Errorf("another kind of key: %v", err)
	}
}

func TestBedrockFallsBackToTheAmbientRole(t *testing.T) {
	r := newRig(t, llm.Config{Provider: "bedrock", Model: "m", Region: "eu-west-1"}, llmtest.Reply{Text: "hi"})
	r.answer(hello)
	wantAll(t, r.last().Header.Get("Authorization"), "Credential="+ambient+"/", "/eu-west-1/bedrock/")

	file := filepath.Join(t.TempDir(), "credentials")
	if err := os.WriteFile(file, []byte("[default]\naws_access_key_id=FILED\naws_secret_access_key=secret\naws_session_token=secret-session\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "", "AWS_SHARED_CREDENTIALS_FILE": file} {
		t.Setenv(name, value)
	}
	r.answer(hello)
	wantAll(t, fmt.Sprint(r.last().Header), "Credential=FILED/", "X-Amz-Security-Token:[secret-session]")
}
