//go:build e2e && unix

package cluster_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"testing"
	"time"
)

// meddler sees each request before a front passes it on to next, or does not.
type meddler func(w http.ResponseWriter, request *http.Request, next http.Handler)

// front starts a proxy on the loopback address for the store or the server at target.
// With an identity it speaks TLS, and for the server wants that of its clients too.
func front(t *testing.T, target string, grpc bool, id *identity, meddle meddler) *httptest.Server {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: target})
	quiet := log.New(io.Discard, "", 0)
	proxy.ErrorLog = quiet
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if meddle == nil {
			proxy.ServeHTTP(w, request)
		} else {
			meddle(w, request, proxy)
		}
	}))
	server.Config.ErrorLog = quiet
	if grpc {
		protocols := new(http.Protocols)
		protocols.SetUnencryptedHTTP2(true)
		proxy.Transport = &http.Transport{Protocols: protocols}
		server.EnableHTTP2 = true
		if id == nil {
			server.Config.Protocols = protocols
		}
	}
	if id == nil {
		server.Start()
	} else {
		server.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(id.certificate, id.key))}, ClientCAs: id.pool}
		if grpc {
			server.TLS.ClientAuth = tls.RequireAndVerifyClientCert
		}
		server.StartTLS()
	}
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// identity is a certificate for the loopback address that vouches for itself, as paths of files.
type identity struct {
	certificate, key string
	pool             *x509.CertPool
}

func newIdentity(t *testing.T) *identity {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	dir := t.TempDir()
	id := &identity{filepath.Join(dir, "certificate.pem"), filepath.Join(dir, "key.pem"), x509.NewCertPool()}
	id.pool.AddCert(must(x509.ParseCertificate(certificate)))
	write(t, id.certificate, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	write(t, id.key, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})))
	return id
}
