package snowflake

import (
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"headrace/server/internal/reach"
)

// sign adds the login to a request's headers.
func (s Settings) sign(header http.Header) error {
	token := s.Token
	if token == "" {
		key, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(s.PrivateKey))
		if err != nil {
			return reach.Errorf(reach.BadSettings, `the resource needs a "token", or a "private_key" that is an unencrypted RSA key in PEM form`)
		}
		if token, err = s.keyPairToken(key); err != nil {
			return err
		}
		header.Set("X-Snowflake-Authorization-Token-Type", "KEYPAIR_JWT")
	}
	header.Set("Authorization", "Bearer "+token)
	return nil
}

func (s Settings) keyPairToken(key *rsa.PrivateKey) (string, error) {
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return "", err
	}
	fingerprint := sha256.Sum256(public)
	account, _, _ := strings.Cut(s.Account, ".") // a locator's region is no part of its name
	user, now := strings.ToUpper(account+"."+s.User), time.Now()
	return jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
		Issuer: user + ".SHA256:" + base64.StdEncoding.EncodeToString(fingerprint[:]), Subject: user,
		IssuedAt: jwt.NewNumericDate(now), ExpiresAt: jwt.NewNumericDate(now.Add(10 * time.Minute)),
	}).SignedString(key)
}
