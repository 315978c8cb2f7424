package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/gymkhana/gymkhana/game/internal/site"
	"github.com/gymkhana/gymkhana/internal/fault"
)

type webCommand struct {
	Output string `short:"o" default:"site" placeholder:"DIR" help:"The site's folder; site if left out."`
	Serve  bool   `help:"Then serve it to this machine, until Ctrl-C."`
	Port   uint16 `default:"8080" help:"The port to serve on; 0 picks a free one."`
}

func (c *webCommand) Run(e *env) error {
	ctx, stop := e.UntilSignal()
	defer stop()
	fmt.Fprintln(e.Stderr, "compiling the game for the browser")
	err := site.Write(ctx, c.Output, e.Game)
	switch {
	case ctx.Err() != nil:
		return nil
	case errors.Is(err, site.ErrOccupied):
		return fault.Input(err)
	case err != nil:
		return err
	}
	fmt.Fprintln(e.Stderr, "wrote the site to", c.Output)
	if !c.Serve {
		return nil
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", c.Port))
	if err != nil {
		return fmt.Errorf("%w; choose another with --port", err)
	}
	fmt.Fprintf(e.Stdout, "http://%s/\n", listener.Addr())
	server := &http.Server{Handler: http.FileServer(http.Dir(c.Output)), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
