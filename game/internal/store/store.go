// Package store keeps a visitor's models and progress from one visit to the next.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Backend is where a Store's data lasts: a folder, or a browser's database. Its methods may block.
type Backend interface {
	Keys() ([]string, error)
	Get(key string) ([]byte, error)
	Put(key string, data []byte) error
}

// Store is a Backend that a frame never waits for. Any goroutine may use it.
type Store struct {
	backend Backend
	writing sync.Mutex
	pending sync.WaitGroup

	mutex  sync.Mutex
	values map[string][]byte // nil for those that only the backend has
	err    error
}

// Open returns the store of a backend. With none, nothing outlasts the program.
func Open(backend Backend) *Store {
	s := &Store{backend: backend, values: map[string][]byte{}}
	s.Refresh()
	return s
}

// Refresh learns of the keys that another window has added. It may block.
func (s *Store) Refresh() {
	if s.backend == nil {
		return
	}
	keys, _ := s.backend.Keys() // a backend that is out of order says so when there is something to lose
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, key := range keys {
		if _, ok := s.values[key]; !ok {
			s.values[key] = nil
		}
	}
}

// Names returns what follows a prefix in each key that has it, sorted.
func (s *Store) Names(prefix string) (names []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			names = append(names, name)
		}
	}
	return names
}

// Get returns a key's data. It may block.
func (s *Store) Get(key string) ([]byte, error) {
	s.mutex.Lock()
	data, known := s.values[key]
	s.mutex.Unlock()
	switch {
	case !known:
		return nil, fs.ErrNotExist
	case data != nil:
		return data, nil
	}
	return s.backend.Get(key)
}

// Put sets a key's data, which must not be nil or change, and writes it in the background.
func (s *Store) Put(key string, data []byte) {
	s.mutex.Lock()
	s.values[key] = data
	s.mutex.Unlock()
	if s.backend != nil {
		s.pending.Go(func() { s.write(key) })
	}
}

// write takes the key's newest data, so the order in which writes run does not matter.
func (s *Store) write(key string) {
	s.writing.Lock()
	defer s.writing.Unlock()
	data, err := s.Get(key)
	if err = errors.Join(err, s.backend.Put(key, data)); err != nil {
		s.mutex.Lock()
		s.err = fmt.Errorf("%s will be lost when the game closes: %w", key, err)
		s.mutex.Unlock()
	}
}

// TakeError returns why a write has failed since the last call, if one has.
func (s *Store) TakeError() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := s.err
	s.err = nil
	return err
}

// Flush waits for the writes that are under way.
func (s *Store) Flush() error {
	s.pending.Wait()
	return s.TakeError()
}
