package cmd

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"toolkit/internal/base/console"
)

// interruptible gives a context that a signal cancels, for work that must clean up. So does the closing of our output,
// as by "| head". Elsewhere either ends the program at once.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, cancel := context.WithCancel(ctx)
	// While this signal is caught, a write to a closed pipe fails in place of ending the program.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	forget := context.AfterFunc(console.Closed, cancel)
	return ctx, func() {
		signal.Stop(brokenPipes)
		forget()
		cancel()
		stop()
	}
}
