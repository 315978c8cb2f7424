package bucket

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/gymkhana/gymkhana/internal/files"
)

// Open returns the store at s3://BUCKET/PREFIX. The endpoint, the region and the keys come
// from AWS's variables, or the keys from a profile in its files. Its errors are all of those settings.
func Open(ctx context.Context, address string) (*Bucket, error) {
	// No address is repeated in a message, in case it holds a secret.
	place, err := url.Parse(address)
	if err != nil || place.Scheme != "s3" || place.Host == "" || place.User != nil || place.RawQuery != "" {
		return nil, errors.New("--store must be a folder or s3://BUCKET/PREFIX; keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	endpoint, err := findEndpoint()
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(endpoint.Scheme == "https")
	if err != nil {
		return nil, err
	}
	keys, err := findKeys(ctx)
	if err != nil {
		return nil, err
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:      cmp.Or(keys, credentials.NewStatic("", "", "", credentials.SignatureAnonymous)),
		Secure:     endpoint.Scheme == "https",
		Transport:  transport,
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		MaxRetries: 4, // for a blip; Temporal waits out the rest
	})
	return &Bucket{client: client, name: place.Host, prefix: path.Clean("/" + place.Path)[1:], unsigned: keys == nil}, err
}

func findEndpoint() (*url.URL, error) {
	variable := "AWS_ENDPOINT_URL_S3"
	if os.Getenv(variable) == "" {
		variable = "AWS_ENDPOINT_URL"
	}
	endpoint, err := url.Parse(cmp.Or(os.Getenv(variable), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.User != nil || endpoint.RawQuery != "" {
		return nil, fmt.Errorf("%s must be https://HOST[:PORT] or http://HOST[:PORT]", variable)
	}
	if strings.Trim(endpoint.Path, "/") != "" {
		return nil, fmt.Errorf("%s must have no path after the host; a bucket and a prefix go in --store s3://BUCKET/PREFIX", variable)
	}
	return endpoint, nil
}

func newTransport(secure bool) (*http.Transport, error) {
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.ResponseHeaderTimeout = 0 // store.Guarded sets the limit, which grows for a store that is slow
	bundle := os.Getenv("AWS_CA_BUNDLE")
	if !secure || bundle == "" {
		return transport, nil
	}
	certificates, err := os.ReadFile(bundle)
	if err != nil {
		return nil, fmt.Errorf("AWS_CA_BUNDLE: %w", err)
	}
	transport.TLSClientConfig.RootCAs = x509.NewCertPool()
	if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("AWS_CA_BUNDLE: %s holds no PEM certificate", bundle)
	}
	return transport, nil
}

// findKeys returns nil if the user has set none, as for an open store. It does not use
// minio's chain of providers, which hides their errors, and never asks for an instance's role.
func findKeys(ctx context.Context) (*credentials.Credentials, error) {
	keys := credentials.NewEnvAWS()
	found, _ := keys.GetWithContext(nil) // variables can always be read
	if found.AccessKeyID != "" && found.SecretAccessKey != "" {
		return keys, nil
	}
	if found.AccessKeyID != "" || found.SecretAccessKey != "" {
		return nil, errors.New("AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY must both be set, or neither")
	}
	name := os.Getenv("AWS_PROFILE")
	keys = credentials.New(&profile{})
	found, err := keys.GetWithContext(&credentials.CredContext{Context: ctx})
	switch {
	case err == nil && found.AccessKeyID != "":
		return keys, nil
	case name == "" && (err == nil || !hasProfiles()):
		return nil, nil
	case err == nil:
		return nil, fmt.Errorf("the AWS profile %q has no keys, credential_process or single sign-on; role_arn is not supported", name)
	}
	return nil, fmt.Errorf("cannot use the AWS profile %q (see AWS_PROFILE): %w", cmp.Or(name, "default"), err)
}

// hasProfiles reports whether one of AWS's two files exists.
func hasProfiles() bool {
	home, _ := os.UserHomeDir() // without one, neither is found
	for variable, name := range map[string]string{"AWS_CONFIG_FILE": "config", "AWS_SHARED_CREDENTIALS_FILE": "credentials"} {
		if files.Exists(cmp.Or(os.Getenv(variable), path.Join(home, ".aws", name))) {
			return true
		}
	}
	return false
}

// profile keeps keys that have no expiry. minio takes those as expired, and
// would read the files and run credential_process for every request.
type profile struct {
	credentials.FileAWSCredentials
	lasting bool
}

func (p *profile) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	keys, err := p.FileAWSCredentials.RetrieveWithCredContext(cc)
	p.lasting = err == nil && keys.Expiration.IsZero()
	return keys, err
}

func (p *profile) IsExpired() bool { return !p.lasting && p.FileAWSCredentials.IsExpired() }
