package eval

import (
	"context"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// browser is a headless Chromium that reaches nothing but loopback.
type browser struct {
	first context.Context
	stop  context.CancelFunc
}

// start opens a first page, whose cookies the later tabs have.
func (b *browser) start(ctx context.Context, address string) error {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), // these switch off its background networking
		chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.Flag("lang", "en-US"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// An app's frame then belongs to its tab, and can be looked into from there.
		chromedp.Flag("disable-features", "Translate,IsolateSandboxedIframes"),
	)
	ctx, b.stop = chromedp.NewExecAllocator(ctx, options...)
	b.first, _ = chromedp.NewContext(ctx) // it ends with its allocator
	return chromedp.Do(b.first, chromedp.Navigate(address), chromedp.Navigate("about:blank"))
}

func (b *browser) close() {
	if b.stop != nil {
		_ = chromedp.Cancel(b.first) // else it is killed
		b.stop()
	}
}

// tab says yes to whatever its page asks.
type tab struct{ ctx context.Context }

func (b *browser) newTab() (_ tab, closeTab func(), _ error) {
	ctx, closeTab := chromedp.NewContext(b.first)
	return tab{ctx}, closeTab, chromedp.Listen(ctx, func(event any) {
		if _, asks := event.(*page.EventJavascriptDialogOpening); asks {
			go chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) //nolint:errcheck // the step then fails
		}
	})
}

func (t tab) open(address string) error {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	return chromedp.Do(ctx, chromedp.Navigate(address))
}

// inFrame evaluates JavaScript on the document of the page's frame, out of sight of the frame's own scripts.
func (t tab) inFrame(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(t.ctx, pagePatience)
	defer cancel()
	tree, err := chromedp.Call(ctx, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return "", err
	} else if len(tree.FrameTree.ChildFrames) == 0 {
		return "", errors.New("the app does not start")
	}
	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: tree.FrameTree.ChildFrames[0].Frame.ID, WorldName: "visitor"})
	if err != nil {
		return "", err
	}
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise, func(p *runtime.EvaluateParams) { p.ContextID = world.ExecutionContextID }))
}
