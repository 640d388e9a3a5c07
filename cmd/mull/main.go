// Command mull is the editor behind Claude Code's Ctrl+G: a browser of seeds that
// turns one into a checked plan. This package only parses, calls app, and prints.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"mull/internal/text"
	"mull/internal/text/hint"
)

// Exit codes.
const (
	exitFailed      = 1
	exitMisuse      = 2
	exitInterrupted = 130
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	err := dispatch(args)
	if code, ok := errors.AsType[editorExit](err); ok {
		return int(code)
	}
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) && hint.Of(err) == "" {
		report("error", hint.Add(errors.New("interrupted"), "run the same command again to finish"))
		return exitInterrupted
	}
	report("error", err)
	if _, ok := errors.AsType[misuseError](err); ok {
		return exitMisuse
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	return exitFailed
}

// editorExit passes the real editor's exit code on to whoever wanted an editor.
type editorExit int

func (code editorExit) Error() string {
	return fmt.Sprintf("the editor exited with status %d", int(code))
}

// misuseError is a mistake in the command line, as opposed to a command that failed.
type misuseError struct{ error }

func (e misuseError) Unwrap() error { return e.error }

func misuse(err error) error {
	if err == nil {
		return nil
	}
	return misuseError{err}
}

func report(level string, err error) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", level, forReader(text.Printable(err.Error())))
	if next := hint.Of(err); next != "" {
		fmt.Fprintf(os.Stderr, "hint: %s\n", forReader(text.Printable(next)))
	}
}

func warn(problems ...error) {
	const most = 10
	problems = slices.DeleteFunc(slices.Clone(problems), func(err error) bool { return err == nil })
	for _, problem := range problems[:min(len(problems), most)] {
		report("warning", problem)
	}
	if len(problems) > most {
		fmt.Fprintf(os.Stderr, "warning: and %d more; the browser's menu lists them all\n", len(problems)-most)
	}
}

// boundHeap is for a command that may handle much data. It collects garbage seldom, but before the heap is large.
// With Go's defaults, the browser takes over 80 MB with 10,000 seeds.
func boundHeap() {
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(46 << 20)
}

// untilSignalled is for commands that have children or a terminal to clean up.
func untilSignalled() (context.Context, context.CancelFunc) {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}
	return signal.NotifyContext(context.Background(), signals...)
}
