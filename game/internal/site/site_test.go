package site

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/game/internal/site/manifest"
	"github.com/gymkhana/gymkhana/game/internal/ui"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/scenes/cartpole"
)

func TestPreviewsNeedNoModelAndAModelIsFetchedOnce(t *testing.T) {
	scene := *cartpole.Definition
	scene.Guide.Title = "<b>Pole</b>"
	files, err := content(ui.Game{Scenes: []*scenes.Definition{&scene}}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if page := string(files["index.html"]); !strings.Contains(page, "&lt;b&gt;Pole") || !strings.Contains(page, `href="#cartpole/learn"`) {
		t.Errorf("the page lacks its links:\n%s", page)
	}
	m, err := manifest.Decode(files[manifestFile])
	if err != nil {
		t.Fatal(err)
	}
	var fetched []string
	scene.Files = fstest.MapFS{} // as in a browser
	all := m.Scenes([]*scenes.Definition{&scene}, func(path string) ([]byte, error) {
		fetched = append(fetched, path)
		return files[path], nil
	})
	preview, err := match.Replay(all, m.Previews["cartpole"])
	if err != nil {
		t.Fatal(err)
	}
	preview.Advance(previewSeconds)
	if preview.Err != nil || preview.Reward(0) < 400 || fetched != nil {
		t.Errorf("the preview earned %g (%v) and fetched %v", preview.Reward(0), preview.Err, fetched)
	}
	for range 2 {
		if _, err := all[0].Model("best"); err != nil || !slices.Equal(fetched, []string{"scenes/cartpole/models/best.safetensors"}) {
			t.Errorf("fetched %v: %v", fetched, err)
		}
	}
}

func TestSomeoneElsesPageIsKept(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "index.html"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := Write(t.Context(), dir, ui.Game{}); !errors.Is(err, ErrOccupied) {
		t.Errorf("got %v", err)
	}
}

func TestThePageIsTheAuthors(t *testing.T) {
	game := ui.Game{Scenes: []*scenes.Definition{cartpole.Definition}, Title: "Pole & <Cart>", Icon: image.NewGray(image.Rect(0, 0, 8, 8)), SkipMenu: true}
	files, err := content(game, 1)
	if err != nil {
		t.Fatal(err)
	}
	page := string(files["index.html"])
	if !strings.Contains(page, "<title>Pole &amp; &lt;Cart&gt;</title>") || !strings.Contains(page, `href="icon.png"`) || files[iconFile] == nil {
		t.Errorf("the page lacks its title or its icon:\n%s", page)
	}
	if strings.Contains(page, "Gymkhana") || strings.Contains(page, "<nav") {
		t.Errorf("the page has our name, or a menu:\n%s", page)
	}
}
