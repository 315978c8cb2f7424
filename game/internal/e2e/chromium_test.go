//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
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

// browser is a tab of headless Chromium, with what it has printed and requested.
type browser struct {
	t   *testing.T
	ctx context.Context

	mutex             sync.Mutex
	console, requests []string
}

func openBrowser(t *testing.T, server string, flags ...chromedp.ExecAllocatorOption) *browser {
	flags = append(flags,
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(patience),
	)
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), slices.Concat(chromedp.DefaultExecAllocatorOptions[:], flags)...)
	ctx, stopTab := chromedp.NewContext(ctx)
	b := &browser{t: t, ctx: ctx}
	var faults []string
	check(t, chromedp.Listen(ctx, func(event any) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		switch e := event.(type) {
		case *runtime.EventConsoleAPICalled:
			b.console = append(b.console, string(e.Args[0].Value))
			if e.Type != "log" {
				faults = append(faults, string(e.Args[0].Value))
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprint(e.ExceptionDetails))
		case *log.EventEntryAdded:
			b.console = append(b.console, e.Entry.Text) // a worker's lines come this way
			if e.Entry.Level == "error" {
				faults = append(faults, e.Entry.Text+" "+e.Entry.URL)
			}
		case *network.EventRequestWillBeSent:
			if path, ours := strings.CutPrefix(e.Request.URL, server); ours {
				b.requests = append(b.requests, path)
			} else if !strings.HasPrefix(path, "data:") && !strings.HasPrefix(path, "blob:") {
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

// touch sends one event of a finger: touchStart, touchEnd or touchCancel.
func (b *browser) touch(kind cdpinput.DispatchTouchEventType, x, y float64) {
	event := cdpinput.DispatchTouchEventParams{Type: kind, TouchPoints: []*cdpinput.TouchPoint{}}
	if kind == "touchStart" {
		event.TouchPoints = []*cdpinput.TouchPoint{{X: x, Y: y}}
	}
	_, err := chromedp.Call(b.ctx, cdpinput.DispatchTouchEvent, event)
	check(b.t, err)
}

// frames waits until the page has drawn a few, however slow the machine is.
func (b *browser) frames() {
	const wait = "(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); return '' })()"
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](wait, chromedp.EvalAwaitPromise))
	check(b.t, err)
}

// steps presses keys in separate frames.
func (b *browser) steps(keys ...string) {
	for _, key := range keys {
		press(b, key)
		b.frames()
	}
}

// open follows a link, and waits for the title of its screen.
func (b *browser) open(link, title string) {
	b.t.Helper()
	b.eval(fmt.Sprintf("location.hash = %q", link))
	b.frames()
	await(b.t, title, b.title)
}

func (b *browser) address() string { return b.eval("location.hash") }

// notice is what the game says in a message or a result.
func (b *browser) notice() string { return b.eval("document.getElementById('notice').textContent") }

// gameSeconds lets at least so much of the game's time pass, of which a slow frame has only a quarter of a second.
func (b *browser) gameSeconds(seconds int) {
	for range 4 * seconds {
		time.Sleep(time.Second / 4)
		b.frames()
	}
}
