package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
)

// openStore returns the store that --store names, once it has answered.
func (a *app) openStore() (opened store.Store, err error) {
	switch {
	case a.Store == "":
		return nil, fault.Inputf("--store is needed: a folder or an s3://BUCKET/PREFIX that every machine can reach")
	case strings.Contains(a.Store, "://"):
		if opened, err = newBucket(a.Store); err != nil {
			return nil, err
		}
	default:
		// Its parent is not made, as a missing one is more likely a share that is not mounted.
		if opened, err = store.Folder(a.Store), os.Mkdir(a.Store, 0o777); errors.Is(err, fs.ErrExist) {
			err = nil
		}
	}
	ctx, cancel := context.WithTimeout(a.ctx, patience)
	defer cancel()
	if err == nil {
		_, err = opened.List(ctx, "probe")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach the store %s: %w", a.Store, err)
	}
	return opened, nil
}

// bucket is a store.Store in S3.
type bucket struct {
	client       *minio.Client
	name, prefix string
}

// newBucket takes the endpoint, the region and the keys from AWS's variables, or the keys from its credentials file.
func newBucket(address string) (*bucket, error) {
	// Neither address is repeated in a message, in case it holds a secret.
	place, err := url.Parse(address)
	if err != nil || place.Scheme != "s3" || place.Host == "" || place.User != nil || place.RawQuery != "" {
		return nil, fault.Inputf("--store must be a folder or s3://BUCKET/PREFIX; keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	endpoint, err := url.Parse(cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fault.Inputf("AWS_ENDPOINT_URL must be https://HOST[:PORT] or http://HOST[:PORT]")
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:  credentials.NewChainCredentials([]credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}),
		Secure: endpoint.Scheme == "https", Region: cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		MaxRetries: 4, // for a blip; Temporal waits out the rest
	})
	return &bucket{client, place.Host, path.Clean("/" + place.Path)[1:]}, err
}

func (b *bucket) key(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("%q is not a name within the store", name)
	}
	return path.Join(b.prefix, name), nil
}

func (b *bucket) Create(ctx context.Context, name string, data []byte) error {
	key, err := b.key(name)
	if err != nil {
		return err
	}
	options := minio.PutObjectOptions{DisableMultipart: true} // one request, so that the condition covers it
	options.SetMatchETagExcept("*")
	_, err = b.client.PutObject(ctx, b.name, key, bytes.NewReader(data), int64(len(data)), options)
	return asFileError(name, err)
}

func (b *bucket) Read(ctx context.Context, name string) ([]byte, error) {
	key, err := b.key(name)
	if err != nil {
		return nil, err
	}
	object, err := b.client.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	defer object.Close()
	data, err := io.ReadAll(object)
	return data, asFileError(name, err)
}

func (b *bucket) List(ctx context.Context, dir string) (names []string, err error) {
	key, err := b.key(dir)
	if err != nil {
		return nil, err
	}
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: key + "/"}) {
		if object.Err != nil {
			return nil, object.Err
		} else if !strings.HasSuffix(object.Key, "/") {
			names = append(names, dir+"/"+path.Base(object.Key))
		}
	}
	slices.Sort(names)
	return names, ctx.Err() // which ends a listing without an error of its own
}

func (b *bucket) Remove(ctx context.Context, name string) error {
	key, err := b.key(name)
	if err != nil {
		return err
	}
	return b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{})
}

func asFileError(name string, err error) error {
	switch minio.ToErrorResponse(err).Code {
	case minio.NoSuchKey:
		return fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	case minio.PreconditionFailed:
		return fmt.Errorf("%s: %w", name, fs.ErrExist)
	}
	return err
}
