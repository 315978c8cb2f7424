//go:build e2e

package e2e

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	cdpinput "github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const subPath = "/some/where/"

// browser is a tab of headless Chromium, with what it has printed and requested.
type browser struct {
	t   *testing.T
	ctx context.Context

	mutex             sync.Mutex
	console, requests []string
}

func openBrowser(t *testing.T, server string, flags ...chromedp.ExecAllocatorOption) *browser {
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], flags, []chromedp.ExecAllocatorOption{
		chromedp.NoSandbox, chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
	})...)
	ctx, stopTab := chromedp.NewContext(ctx)
	b := &browser{t: t, ctx: ctx}
	var faults []string
	check(t, chromedp.Listen(ctx, func(event any) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		switch e := event.(type) {
		case *runtime.EventConsoleAPICalled:
			if b.console = append(b.console, string(e.Args[0].Value)); e.Type != "log" {
				faults = append(faults, string(e.Args[0].Value))
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprint(e.ExceptionDetails))
		case *log.EventEntryAdded:
			if e.Entry.Level == "error" {
				faults = append(faults, e.Entry.Text+" "+e.Entry.URL)
			}
		case *network.EventRequestWillBeSent:
			if path, ours := strings.CutPrefix(e.Request.URL, server); ours {
				b.requests = append(b.requests, path)
			} else if !strings.HasPrefix(path, "data:") {
				faults = append(faults, "a request to "+path)
			}
		}
	}))
	t.Cleanup(func() {
		stopTab()
		stopBrowser()
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if faults != nil {
			t.Errorf("the page had faults: %q", faults)
		}
	})
	b.do(chromedp.EmulateViewport(480, 400))
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *browser) eval(expression string) string {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	check(b.t, err)
	return result
}

// title is that of the game's document, inside a frame if there is one.
func (b *browser) title() string { return b.eval("(frames[0] ?? window).document.title") }

func (b *browser) key(name string, down bool) {
	event := cdpinput.DispatchKeyEventParams{Type: "keyUp", Code: name, Key: name}
	if len(name) == 1 {
		event.Code = "Key" + name
	}
	if down {
		event.Type = "keyDown"
	}
	_, err := chromedp.Call(b.ctx, cdpinput.DispatchKeyEvent, event)
	check(b.t, err)
}

func (b *browser) printed() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return strings.Join(b.console, "\n")
}

func (b *browser) requested() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.requests)
}

func (b *browser) drop(file string) {
	for _, kind := range []cdpinput.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(b.ctx, cdpinput.DispatchDragEvent, cdpinput.DispatchDragEventParams{
			Type: kind, X: 200, Y: 200, Data: &cdpinput.DragData{Items: []*cdpinput.DragDataItem{}, Files: []string{file}, DragOperationsMask: 1},
		})
		check(b.t, err)
	}
}

func TestBrowser(t *testing.T) {
	dir := t.TempDir()
	run(t, play, "web", "-o", dir)
	mux := http.NewServeMux()
	mux.Handle(subPath, http.StripPrefix(subPath, http.FileServer(http.Dir(dir))))
	mux.HandleFunc("/blog", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><link rel=icon href="data:,"><body style="margin:0"><iframe src="%s#flag-solo?seed=%s" width=390 height=600 style="border:0"></iframe>`, subPath, seedAhead(t))
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	t.Run("game", func(t *testing.T) {
		b := openBrowser(t, server.URL)
		b.do(chromedp.Navigate(server.URL + subPath))
		await(t, "menu$", b.title)
		checkFirstDownload(t, dir, b.requested())
		if played, reported := tour(t, b), strings.Count(b.printed(), "state hash"); reported < played {
			t.Errorf("%d matches were played, and %d reported", played, reported)
		}
		checkScore(t, b)
		checkReplay(t, b)
	})
	t.Run("learning", func(t *testing.T) {
		b := openBrowser(t, server.URL)
		b.do(chromedp.Navigate(server.URL + subPath))
		await(t, "menu$", b.title)
		checkLearning(t, b, "cartpole/learn", `reward [2-5]\d\d\.`)
		checkLearning(t, b, "flag-solo/learn", `lesson 5 of 5, mean reward 0\.[89]`)
	})
	t.Run("phone in a frame", func(t *testing.T) {
		b := openBrowser(t, server.URL)
		b.do(chromedp.EmulateViewport(390, 600, chromedp.EmulateTouch), chromedp.Navigate(server.URL+"/blog"))
		await(t, "choosing players", b.title)
		b.touch(195, 340, true) // Start
		time.Sleep(time.Second)
		b.touch(195, 340, false)
		await(t, "get ready", b.title)
		b.touch(342, 480, true) // forward
		await(t, "practice [1-5]", b.title)
	})
	t.Run("no WebGL", func(t *testing.T) {
		b := openBrowser(t, server.URL, chromedp.Flag("disable-3d-apis", true))
		b.do(chromedp.Navigate(server.URL + subPath))
		await(t, "needs WebGL 2", func() string { return b.eval("document.body.innerText") })
	})
}

func (b *browser) touch(x, y float64, down bool) {
	event := cdpinput.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*cdpinput.TouchPoint{}}
	if down {
		event.Type, event.TouchPoints = "touchStart", []*cdpinput.TouchPoint{{X: x, Y: y}}
	}
	_, err := chromedp.Call(b.ctx, cdpinput.DispatchTouchEvent, event)
	check(b.t, err)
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
	b.eval(fmt.Sprintf("location.hash = 'flag-solo?seed=%s'", seedAhead(t)))
	await(t, "choosing players", b.title)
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
	for range 4 {
		press(b, "Equal")
		time.Sleep(100 * time.Millisecond)
	}
	await(t, "finished", b.title)
	if !strings.Contains(b.printed(), want) {
		t.Errorf("the console lacks %q:\n%s", want, b.printed())
	}
}

func checkLearning(t *testing.T, b *browser, link, goal string) {
	b.eval(`(() => { window.longest = 0; let last = performance.now();
		const frame = () => { longest = Math.max(longest, performance.now() - last); last = performance.now(); requestAnimationFrame(frame) };
		frame(); location.hash = '` + link + `?seed=1' })()`)
	start := time.Now()
	title := await(t, goal, b.title)
	t.Logf("%s after %.0f s; the longest frame took %s ms", title, time.Since(start).Seconds(), b.eval("Math.round(longest)"))
}
