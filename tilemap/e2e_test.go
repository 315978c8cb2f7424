//go:build e2e

package tilemap_test

import (
	"compress/gzip"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/tilemap"
)

// samples is where Debian's package tiled keeps its sample maps.
const samples = "/usr/share/doc/tiled/examples"

func runTiled(t *testing.T, words ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Env = append(os.Environ(), "QT_QPA_PLATFORM=offscreen", "HOME="+t.TempDir())
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// unpackSamples copies the samples, some of which are compressed, and returns the folder and the maps in it.
func unpackSamples(t *testing.T) (folder string, names []string) {
	folder = t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(samples)); err != nil {
		t.Fatal(err)
	}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		plain, packed := strings.CutSuffix(name, ".gz")
		if strings.HasSuffix(plain, ".tmx") || strings.HasSuffix(plain, ".json") {
			names = append(names, plain)
		}
		if err != nil || !packed {
			return err
		}
		text := must(io.ReadAll(must(gzip.NewReader(must(os.Open(filepath.Join(folder, name)))))))
		return os.WriteFile(filepath.Join(folder, plain), text, 0o600)
	})
	if err != nil || len(names) < 20 {
		t.Fatalf("found %d samples: %v", len(names), err)
	}
	return folder, names
}

var (
	otherOrientation = regexp.MustCompile(`orientation="(isometric|staggered|hexagonal)"`)
	anyObject        = regexp.MustCompile(`<object [^>]*>`)
)

// hideMarkers hides the objects that are no tiles. Tiled outlines them for the author, and a game does not.
func hideMarkers(text string) string {
	return anyObject.ReplaceAllStringFunc(text, func(tag string) string {
		if strings.Contains(tag, "gid=") || strings.Contains(tag, "template=") || strings.Contains(tag, "visible=") {
			return tag
		}
		return strings.Replace(tag, "<object ", `<object visible="0" `, 1)
	})
}

// compareWithTiled paints a map, and its export to JSON, and fails if more than a share of the pixels differ from Tiled's.
func compareWithTiled(t *testing.T, folder, name string, seconds, share float64) {
	path, picture := filepath.Join(folder, name), filepath.Join(t.TempDir(), "tiled.png")
	whole := path
	if strings.Contains(string(must(os.ReadFile(path))), "template=") { // which tmxrasterizer cannot read
		whole += ".tmx"
		runTiled(t, "tiled", "--export-map", "--detach-templates", "tmx", path, whole)
	}
	runTiled(t, "tmxrasterizer", "--no-smoothing", "--advance-animations", fmt.Sprint(1000*seconds), whole, picture)
	runTiled(t, "tiled", "--export-map", "json", path, path+".tmj")
	theirs := must(png.Decode(must(os.Open(picture))))
	for _, name := range []string{name, name + ".tmj"} {
		m := must(tilemap.Load(os.DirFS(folder), name))
		size := m.Bounds.Size().Scale(float64(m.CellPixels.X))
		ours := image.NewRGBA(image.Rect(0, 0, int(size.X+0.5), int(size.Y+0.5)))
		var c canvas.Canvas
		c.Begin(size.X, size.Y)
		c.Camera(m.Bounds)
		c.Clear(canvas.Black)
		m.Background = canvas.Transparent // Tiled leaves it out
		m.Draw(&c, seconds)
		c.Paint(ours)

		want := image.NewRGBA(ours.Rect)
		draw.Draw(want, want.Rect, image.Black, image.Point{}, draw.Src)
		draw.Draw(want, want.Rect, theirs, image.Point{}, draw.Over)
		unlike := 0
		for i := 0; i < len(ours.Pix); i += 4 {
			for j := i; j < i+3; j++ {
				if max(ours.Pix[j], want.Pix[j])-min(ours.Pix[j], want.Pix[j]) > 3 {
					unlike++
					break
				}
			}
		}
		t.Logf("%s: %d of %d pixels differ", name, unlike, len(ours.Pix)/4)
		if float64(unlike) > share*float64(len(ours.Pix)/4) {
			t.Errorf("%s: too many pixels differ", name)
		}
	}
}

// TestPicturesMatchTiled needs Debian's package tiled.
func TestPicturesMatchTiled(t *testing.T) {
	folder, names := unpackSamples(t)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			text := string(must(os.ReadFile(filepath.Join(folder, name))))
			if otherOrientation.MatchString(text) {
				if _, err := tilemap.Load(os.DirFS(folder), name); err == nil || !strings.Contains(err.Error(), "only orthogonal") {
					t.Errorf("got %v", err)
				}
				return
			}
			if err := os.WriteFile(filepath.Join(folder, name), []byte(hideMarkers(text)), 0o600); err != nil {
				t.Fatal(err)
			}
			share := 0.0
			if strings.Contains(text, `gid="`) && strings.Contains(text, "<object ") || strings.Contains(text, `"objects"`) {
				share = 0.002 // where a picture is stretched, turned or lies between pixels, the two round differently
			}
			compareWithTiled(t, folder, name, 0, share)
		})
	}
}

// TestFeaturesMatchTiled covers what no sample has: all flips, tints, groups, picture layers, chunks and animation.
func TestFeaturesMatchTiled(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	for _, seconds := range []float64{0, 0.15} {
		compareWithTiled(t, folder, "maps/pictures.tmx", seconds, 0)
	}
	compareWithTiled(t, folder, "maps/endless.tmx", 0, 0)
}
