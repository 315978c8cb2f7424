package bundle

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
)

func pack(t testing.TB, folder string) string {
	r := &Recorder{From: fstest.MapFS{
		folder + "maps/a.tmx": {Data: []byte("a")}, folder + "tiles.png": {Data: []byte{0, 255}}, folder + "secret": {},
	}}
	for _, name := range []string{"maps/a.tmx", "tiles.png", "tiles.png"} {
		if _, err := fs.ReadFile(r, folder+name); err != nil {
			t.Fatal(err)
		}
	}
	text, err := r.Pack([]string{folder + "maps/a.tmx"})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestABundleHoldsWhatWasReadAndNotWhereItWas(t *testing.T) {
	text := pack(t, "home/me/game/")
	files, levels, err := Unpack(text)
	if err != nil || !Is(text) || !slices.Equal(levels, []string{"maps/a.tmx"}) || text != pack(t, "") {
		t.Fatal(levels, err)
	}
	tiles, err := fs.ReadFile(files, "tiles.png")
	if _, unread := fs.Stat(files, "secret"); err != nil || !slices.Equal(tiles, []byte{0, 255}) || unread == nil {
		t.Error(tiles, err, unread)
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(pack(f, ""))
	f.Fuzz(func(t *testing.T, text string) {
		files, levels, err := Unpack(text)
		if err == nil && (files == nil || len(levels) == 0) {
			t.Error("a bundle has no level")
		}
	})
}
