//go:build e2e

package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// openMenu starts a browser on the site's menu.
func openMenu(t *testing.T, s *server) *browser {
	b := openBrowser(t, s.URL)
	b.do(chromedp.Navigate(s.URL + subPath))
	await(t, "menu$", b.title)
	return b
}

func TestBrowserOpensEveryDemo(t *testing.T) {
	b := openMenu(t, serve(t))
	checkFirstDownload(t, site(t), b.requested())
	played := tour(t, b)
	if reported := strings.Count(b.printed(), "state hash"); reported < played {
		t.Errorf("%d matches were played, and %d reported", played, reported)
	}
	checkScore(t, b)
	checkReplay(t, b)
}

func checkFirstDownload(t *testing.T, dir string, paths []string) {
	var packed bytes.Buffer
	for _, path := range paths {
		if path == subPath {
			path += "index.html"
		}
		data, err := os.ReadFile(filepath.Join(dir, strings.TrimPrefix(path, subPath)))
		check(t, err)
		w := gzip.NewWriter(&packed)
		_, err = w.Write(data)
		check(t, err)
		check(t, w.Close())
	}
	t.Logf("the menu took %.2f MB gzipped: %s", float64(packed.Len())/1e6, paths)
	if packed.Len() > 7e6 || !slices.Contains(paths, subPath+"game.wasm.bin") || strings.Contains(fmt.Sprint(paths), "safetensors") {
		t.Error("want the program, no model, and at most 7 MB")
	}
}

func checkScore(t *testing.T, b *browser) {
	b.open("flag-solo?seed="+seedAhead(t), "choosing players")
	press(b, "Enter")
	await(t, "get ready", b.title)
	b.key("W", true)
	press(b, "Equal")
	await(t, "practice [1-5]", b.title)
	b.key("W", false)
	b.eval("history.back()")
	await(t, "menu$", b.title)
}

func checkReplay(t *testing.T, b *browser) {
	file, want := recordMatch(t)
	b.drop(file)
	await(t, "playing", b.title)
	b.steps("Equal", "Equal", "Equal", "Equal")
	await(t, "finished", b.title)
	if !strings.Contains(b.printed(), want) {
		t.Errorf("the console lacks %q:\n%s", want, b.printed())
	}
}

func TestBrowserKeepsItsHabits(t *testing.T) {
	s := serve(t)
	b := openMenu(t, s)
	checkHistory(t, b)
	checkShortcuts(t, b)
	checkBadLinks(t, b)
	checkStalledDownload(t, b, s)
	checkResult(t, b)
}

func checkHistory(t *testing.T, b *browser) {
	entries := b.eval("history.length + 1")
	for range 2 {
		b.steps("Enter")
		await(t, "choosing players", b.title)
		b.steps("Escape")
		await(t, "^$", b.address)
	}
	if got := b.eval("history.length"); got != entries {
		t.Errorf("the history has %s entries, want %s", got, entries)
	}
	b.eval("history.forward()")
	await(t, "Capture the flag.*choosing players", b.title)

	b.steps("ArrowUp", "Enter") // another rival
	chosen := await(t, `^#flag\?players=keyboard,\w+$`, b.address)
	b.do(chromedp.Reload())
	await(t, "choosing players", b.title)
	if b.address() != chosen {
		t.Errorf("a reload of %s leads to %s", chosen, b.address())
	}
	b.eval("history.back()")
	await(t, "menu$", b.title)
}

func checkShortcuts(t *testing.T, b *browser) {
	b.open("frozenlake", "choosing players")
	b.steps("Enter")
	await(t, "playing", b.title)
	for _, key := range []string{"code: 'F5'", "code: 'KeyR', ctrlKey: true", "code: 'ArrowLeft', altKey: true", "code: 'Minus', metaKey: true"} {
		const send = "document.querySelector('canvas').dispatchEvent(new KeyboardEvent('keydown', {%s, bubbles: true, cancelable: true}))"
		if b.eval(fmt.Sprintf(send, key)) != "true" {
			t.Errorf("the page swallows %s", key)
		}
	}
	b.frames()
	if !strings.HasSuffix(b.title(), "playing") {
		t.Errorf("a shortcut led to %q", b.title())
	}
	// A headless tab is never hidden, so this is what a switch of tabs and back leaves behind, with no frame between.
	b.eval(`(Object.defineProperty(document, "hidden", {value: true, configurable: true}),
		document.dispatchEvent(new Event("visibilitychange")), delete document.hidden)`)
	await(t, "paused", b.title)
}

func checkBadLinks(t *testing.T, b *browser) {
	b.open("flag?seed=abc", "menu$")
	await(t, "seed must be a whole number", b.notice)
	b.open("cartpole/learn?bogus=1", "menu$")
	await(t, "unknown parameter", b.notice)
	b.open("cartpole", "choosing players")
	await(t, "^$", b.notice)
}

func checkStalledDownload(t *testing.T, b *browser, s *server) {
	s.stall("scenes/kaz-rays/models/best.safetensors")
	b.open("kaz-rays", "loading$")
	<-s.stalled
	b.steps("Escape")
	await(t, "menu$", b.title)
	select {
	case <-s.abandoned:
	case <-time.After(patience):
		t.Error("the download goes on")
	}
}

func checkResult(t *testing.T, b *browser) {
	b.open("pong?seed=1", "choosing players")
	b.steps("Enter", "Equal", "Equal", "Equal", "Equal")
	await(t, "^Computer wins", func() string {
		press(b, "Space")
		return b.notice()
	})
	b.steps("Space", "Space")
	await(t, `Pong \d+:21, finished`, b.title)
}

func TestBrowserTrainsInAWorkerAndKeepsTheModel(t *testing.T) {
	b := openMenu(t, serve(t))
	b.open("cartpole?seed=1", "choosing players")
	b.eval(`window.longest = 0, new PerformanceObserver((tasks) => {
		for (const task of tasks.getEntries()) longest = Math.max(longest, task.duration) }).observe({type: "longtask"})`)
	b.steps("Tab", "Enter") // watch it learn
	await(t, "^#cartpole/learn$", b.address)
	await(t, `mean score [1-5]\d\d`, b.title)
	t.Logf("the longest task over 50 ms on the page's thread: %s ms", b.eval("longest"))
	await(t, "simd128", b.printed)

	b.steps("Enter") // your turn
	b.do(chromedp.Reload())
	await(t, "CartPole", b.title)
	b.open("cartpole?players=yours-1", "playing")

	model, err := filepath.Abs("../../../assets/flag-solo/models/best.safetensors")
	check(t, err)
	b.open("", "menu$")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{model}, chromedp.NodeReady))
	await(t, `^#flag-solo\?players=best.safetensors$`, b.address)
	await(t, "Flag practice", b.title)
}

func TestBrowserOnAPhone(t *testing.T) {
	s := serve(t)
	b := openBrowser(t, s.URL)
	b.do(chromedp.EmulateViewport(844, 390, chromedp.EmulateTouch), chromedp.Navigate(s.URL+"/blog"))
	await(t, "choosing players", b.title)
	tap := func(x, y float64) { // with no frame between its start and its end
		b.eval(fmt.Sprintf(`["touchstart", "touchend"].map((type) => { const target = frames[0].document.querySelector("canvas");
			target.dispatchEvent(new TouchEvent(type, {bubbles: true, changedTouches: [new Touch({identifier: 9, target, clientX: %g, clientY: %g})]})) })`, x, y))
		b.frames()
	}
	tap(422, 265) // Start
	await(t, "playing", b.title)

	const rightX, rightY = 120, 342
	b.touch("touchStart", rightX, rightY)
	b.frames()
	b.touch("touchCancel", 0, 0)
	b.gameSeconds(1)
	tap(rightX, rightY)
	b.gameSeconds(1)
	tap(30, 30) // Menu
	await(t, "frozenlake, seed 1, tick 2:", b.printed)
}

func TestBrowserWithoutWebGLSaysSo(t *testing.T) {
	s := serve(t)
	b := openBrowser(t, s.URL, chromedp.Flag("disable-3d-apis", true))
	b.do(chromedp.Navigate(s.URL + subPath))
	await(t, "needs WebGL 2", func() string { return b.eval("document.body.innerText") })
}
