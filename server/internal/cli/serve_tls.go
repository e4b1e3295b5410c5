package cli

import (
	"crypto/tls"
	"log/slog"
	"sync"
	"time"
)

const reloadCertificateEvery = time.Minute

// keyPair reads a certificate's files again now and then, so that a renewed one needs no restart.
type keyPair struct {
	certFile, keyFile string

	mu     sync.Mutex
	loaded *tls.Certificate
	at     time.Time
}

func (k *keyPair) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if time.Since(k.at) < reloadCertificateEvery {
		return k.loaded, nil
	}
	switch pair, err := tls.LoadX509KeyPair(k.certFile, k.keyFile); {
	case err == nil:
		k.loaded = &pair
	case k.loaded == nil:
		return nil, err
	default: // a renewal may have replaced only one of the files so far
		slog.Warn("keeping the certificate in use", "error", err)
	}
	k.at = time.Now()
	return k.loaded, nil
}
