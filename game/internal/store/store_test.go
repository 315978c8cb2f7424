package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestTheLastPutOutlastsTheProgram(t *testing.T) {
	folder := Folder(filepath.Join(t.TempDir(), "new"))
	s := Open(folder)
	for i := range 20 {
		s.Put("models/gym:a/b", []byte{byte(i)})
	}
	if err := s.Flush(); err != nil {
		t.Fatal(err)
	}
	later := Open(folder)
	data, err := later.Get("models/gym:a/b")
	if !slices.Equal(data, []byte{19}) || !slices.Equal(later.Names("models/"), []string{"gym:a/b"}) {
		t.Errorf("it holds %q with %v (%v)", later.Names(""), data, err)
	}
}

func TestAFailedWriteIsReportedAndTheDataKept(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	s := Open(Folder(file))
	s.Put("a", []byte("precious"))
	failure := s.Flush()
	if data, _ := s.Get("a"); failure == nil || string(data) != "precious" {
		t.Errorf("the error is %v, and the data %q", failure, data)
	}
}
