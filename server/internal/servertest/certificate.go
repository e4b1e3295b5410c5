package servertest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"path/filepath"
	"sync"
	"time"
)

// Certificate is for 127.0.0.1 and is its own authority. Both parts are in PEM form.
type Certificate struct{ Public, Key string }

// OwnCertificate is the one that the database servers show.
var OwnCertificate = sync.OnceValue(NewCertificate)

// NewCertificate makes one that nobody trusts yet.
func NewCertificate() Certificate {
	// With these fixed inputs, none of the calls can fail.
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	fields := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotAfter: time.Now().AddDate(1, 0, 0), IsCA: true, BasicConstraintsValid: true,
	}
	public, _ := x509.CreateCertificate(rand.Reader, fields, fields, key.Public(), key)
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	return Certificate{
		Public: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public})),
		Key:    string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
	}
}

// writeCertificate uses the names that PostgreSQL looks for.
func (s *Server) writeCertificate(dir string) error {
	return errors.Join(s.write(filepath.Join(dir, "server.crt"), OwnCertificate().Public), s.write(filepath.Join(dir, "server.key"), OwnCertificate().Key))
}
