// Command corpus turns raw bilingual text into what a translation trainer reads.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/corpus/corpus/pipeline"
	"github.com/corpus/corpus/stages"
)

const (
	exitFailed = 1 // the work failed, as on a fault in the data
	exitUsage  = 2 // the call, the pipeline or a file that it names is wrong
)

func main() {
	os.Exit(execute(interruptible(), os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// tidying is held by work that must not be abandoned, such as cancelling a cluster's jobs. A second signal still ends it.
var tidying sync.Mutex

// interruptible ends at SIGINT or SIGTERM. Work that does not stop soon after is abandoned, which a work folder survives.
func interruptible() context.Context {
	const grace = 2 * time.Second
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		restore()
		time.Sleep(grace)
		tidying.Lock()
		fmt.Fprintln(os.Stderr, "corpus: interrupted")
		os.Exit(exitFailed)
	})
	return ctx
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := newApp(stages.Catalogue())
	app.Reader, app.Writer, app.ErrWriter = stdin, stdout, stderr
	err := app.RunContext(ctx, flagsFirst(app.Commands, args))
	var findings pipeline.Findings
	var usage cli.ExitCoder
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "corpus: interrupted")
		return exitFailed
	case errors.As(err, &findings):
		fmt.Fprintln(stderr, findings)
		return exitUsage
	}
	// One cause, such as a full disk, can fail both a write and the closing of its file.
	causes := slices.Compact(strings.Split(strings.TrimSpace(err.Error()), "\n"))
	fmt.Fprintln(stderr, "corpus:", strings.Join(causes, "\n"))
	if errors.As(err, &usage) && usage == err {
		return exitUsage
	}
	return exitFailed
}
