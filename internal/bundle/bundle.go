// Package bundle stores several files as one text, so that a model, replay or
// checkpoint carries a level of many files, or many levels, as it carries one.
//
// A bundle has three lines: its format, the names of its levels as JSON, and a zip file in base64.
package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	magic  = "gymkhana levels "
	header = magic + "1"

	// MaxPacked is the longest that a bundle's text may be.
	MaxPacked = 12 << 20
	// MaxUnpacked is the most that its files may hold.
	MaxUnpacked = 128 << 20
)

var errTooLarge = fmt.Errorf("levels and the files that they use may take %d MB, or %d MB when packed", MaxUnpacked>>20, MaxPacked>>20)

// Is reports whether text is a bundle.
func Is(text string) bool { return strings.HasPrefix(text, magic) }

// Recorder is a file system that keeps a copy of each file that is read from it.
type Recorder struct {
	From fs.FS

	read map[string][]byte
	size int64
}

// Open opens a file, and keeps it for Pack.
func (r *Recorder) Open(name string) (fs.File, error) {
	info, err := fs.Stat(r.From, name)
	if err != nil {
		return nil, err
	}
	if _, kept := r.read[name]; kept || info.IsDir() {
		return r.From.Open(name)
	}
	r.size += info.Size()
	if !info.Mode().IsRegular() || r.size > MaxUnpacked {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errTooLarge}
	}
	data, err := fs.ReadFile(r.From, name)
	if err != nil {
		return nil, err
	}
	if r.read == nil {
		r.read = map[string][]byte{}
	}
	r.read[name] = data
	return r.From.Open(name)
}

// Pack returns the bundle of the files that were read, of which those named are the levels.
// It names them from the innermost folder that holds them all, so it is the same wherever that is kept.
func (r *Recorder) Pack(levels []string) (string, error) {
	names := slices.Sorted(maps.Keys(r.read))
	root := commonFolder(slices.Concat(names, levels))
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range names {
		file, _ := archive.Create(strings.TrimPrefix(name, root)) // a buffer takes it all
		_, _ = file.Write(r.read[name])
	}
	_ = archive.Close()
	var within []string
	for _, name := range levels {
		within = append(within, strings.TrimPrefix(name, root))
	}
	list, _ := json.Marshal(within) // strings always encode
	text := fmt.Sprintf("%s\n%s\n%s\n", header, list, base64.StdEncoding.EncodeToString(packed.Bytes()))
	if len(text) > MaxPacked {
		return "", errTooLarge
	}
	return text, nil
}

// commonFolder returns the longest start of all names that ends in a slash.
func commonFolder(names []string) string {
	for dir := path.Dir(names[0]); dir != "."; dir = path.Dir(dir) {
		outside := func(name string) bool { return !strings.HasPrefix(name, dir+"/") }
		if !slices.ContainsFunc(names, outside) {
			return dir + "/"
		}
	}
	return ""
}

// Unpack returns a bundle's files, and the names of its levels.
func Unpack(text string) (files fs.FS, levels []string, err error) {
	lines := strings.SplitN(text, "\n", 3)
	switch {
	case len(text) > MaxPacked:
		return nil, nil, errTooLarge
	case lines[0] != header:
		return nil, nil, errors.New("the levels have a later format than this program reads: upgrade Gymkhana")
	case len(lines) < 3 || json.Unmarshal([]byte(lines[1]), &levels) != nil || len(levels) == 0:
		return nil, nil, errors.New("the levels are damaged: their names are missing")
	}
	packed, err := base64.StdEncoding.DecodeString(lines[2])
	if err != nil {
		return nil, nil, fmt.Errorf("the levels are damaged: %w", err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, nil, fmt.Errorf("the levels are damaged: %w", err)
	}
	left := uint64(MaxUnpacked)
	for _, file := range archive.File {
		if file.UncompressedSize64 > left {
			return nil, nil, errTooLarge
		}
		left -= file.UncompressedSize64
	}
	return archive, levels, nil
}
