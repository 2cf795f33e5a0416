// Command gh-oncall is a terminal dashboard for the engineer on call for a
// repository's GitHub Actions runs and bot-filed issues.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/gh-oncall/gh-oncall/ui/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Main(ctx, os.Args[1:]))
}
