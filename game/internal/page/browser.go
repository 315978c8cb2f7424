//go:build js

package page

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"syscall/js"
)

// await waits for a promise. It must not be called from a JavaScript callback.
func await(promise js.Value) (value js.Value, err error) {
	done := make(chan struct{})
	resolved := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(done)
		return nil
	})
	defer resolved.Release()
	rejected := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(js.Global().Call("String", args[0]).String())
		close(done)
		return nil
	})
	defer rejected.Release()
	promise.Call("then", resolved, rejected)
	<-done
	return value, err
}

func toJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func fromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// bytesOf reads a File or a Response.
func bytesOf(body js.Value) ([]byte, error) {
	buffer, err := await(body.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	return fromJS(js.Global().Get("Uint8Array").New(buffer)), nil
}

// fetch downloads a file of the site. Package net/http would add megabytes to the page.
func fetch(path string) (data []byte, err error) {
	response, err := await(host().Call("fetch", "./"+(&url.URL{Path: path}).EscapedPath()))
	if err == nil && !response.Get("ok").Bool() {
		err = fmt.Errorf("status %d", response.Get("status").Int())
	}
	if err == nil {
		data, err = bytesOf(response)
	}
	if err != nil {
		return nil, fmt.Errorf("could not download %s: %w", path, err)
	}
	return data, nil
}

// database is the store.Backend in the browser's IndexedDB.
type database struct{}

func (database) Keys() (keys []string, err error) {
	list, err := await(host().Call("storedKeys"))
	for i := 0; err == nil && i < list.Length(); i++ {
		keys = append(keys, list.Index(i).String())
	}
	return keys, err
}

func (database) Get(key string) ([]byte, error) {
	array, err := await(host().Call("getStored", key))
	switch {
	case err != nil:
		return nil, err
	case array.IsUndefined():
		return nil, fs.ErrNotExist
	}
	return fromJS(array), nil
}

func (database) Put(key string, data []byte) error {
	_, err := await(host().Call("putStored", key, toJS(data)))
	return err
}
