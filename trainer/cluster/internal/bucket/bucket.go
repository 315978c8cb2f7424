// Package bucket keeps a study's files in S3.
package bucket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/gymkhana/gymkhana/trainer/internal/studies/stall"
	"github.com/gymkhana/gymkhana/trainer/internal/studies/store"
)

// conflictTries is how often a write is tried while S3 says that another of the same name is under way.
const conflictTries = 8

// Bucket is a store.Store.
type Bucket struct {
	client       *minio.Client
	name, prefix string
	unsigned     bool
}

func (b *Bucket) key(name string) (string, error) {
	if !fs.ValidPath(name) {
		return "", fmt.Errorf("%q is not a name within the store", name)
	}
	return path.Join(b.prefix, name), nil
}

// progress is told of each stretch of bytes that is sent or received.
type progress struct{ watch *stall.Watch }

func (p progress) Write(data []byte) (int, error) {
	p.watch.Progress()
	return len(data), nil
}

// Read is how minio tells of an upload.
func (p progress) Read(data []byte) (int, error) { return p.Write(data) }

// Create implements store.Store.
func (b *Bucket) Create(ctx context.Context, name string, data []byte) error {
	key, err := b.key(name)
	if err != nil {
		return err
	}
	options := minio.PutObjectOptions{
		DisableMultipart: true, // one request, so that the condition covers it
		Progress:         progress{stall.From(ctx)},
	}
	options.SetMatchETagExcept("*")
	for try := 1; ; try++ {
		_, err = b.client.PutObject(ctx, b.name, key, bytes.NewReader(data), int64(len(data)), options)
		answer := minio.ToErrorResponse(err)
		if answer.Code == minio.EntityTooLarge || answer.StatusCode == http.StatusRequestEntityTooLarge {
			return fmt.Errorf("%s has %d bytes, and %w", name, len(data), store.ErrTooLarge)
		}
		// S3 says to try again after a 409 ConditionalRequestConflict, and minio does not.
		if answer.StatusCode != http.StatusConflict || try == conflictTries {
			return b.explain(name, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(25 * time.Millisecond << try)):
		}
	}
}

// Read implements store.Store.
func (b *Bucket) Read(ctx context.Context, name string) ([]byte, error) {
	key, err := b.key(name)
	if err != nil {
		return nil, err
	}
	object, err := b.client.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	defer object.Close()
	// minio fills all that it is given before it returns, so small reads are what shows a slow download's progress.
	var data bytes.Buffer
	_, err = io.CopyBuffer(io.MultiWriter(&data, progress{stall.From(ctx)}), struct{ io.Reader }{object}, make([]byte, 16<<10))
	return data.Bytes(), b.explain(name, err)
}

// List implements store.Store.
func (b *Bucket) List(ctx context.Context, dir string) (names []string, err error) {
	key, err := b.key(dir)
	if err != nil {
		return nil, err
	}
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: key + "/"}) {
		if object.Err != nil {
			return nil, b.explain(dir, object.Err)
		}
		stall.From(ctx).Progress()
		if !strings.HasSuffix(object.Key, "/") {
			names = append(names, dir+"/"+path.Base(object.Key))
		}
	}
	slices.Sort(names)
	return names, ctx.Err() // which ends a listing without an error of its own
}

// Remove implements store.Store.
func (b *Bucket) Remove(ctx context.Context, name string) error {
	key, err := b.key(name)
	if err != nil {
		return err
	}
	return b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{})
}

// explain puts S3's answers in the terms of a Store.
func (b *Bucket) explain(name string, err error) error {
	answer := minio.ToErrorResponse(err)
	switch {
	case answer.Code == minio.NoSuchKey:
		return fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	case answer.Code == minio.PreconditionFailed:
		return fmt.Errorf("%s: %w", name, fs.ErrExist)
	case answer.StatusCode == http.StatusForbidden && b.unsigned:
		return fmt.Errorf("%w (no keys were found, so the request was unsigned; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY)", err)
	case errors.Is(err, fs.ErrNotExist): // as of a credentials file that has gone, which is no answer about the name
		return errors.New(err.Error())
	}
	return err
}
