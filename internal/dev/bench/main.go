// Command bench measures mull beside baselines, in sections that can be chosen by name.
//
//	go run ./internal/dev/bench [-only NAME,NAME] [-corpus DIR -labels FILE] bin/mull
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

// bench is what a section works with.
type bench struct {
	mull string
	// home starts empty, and is removed after the section.
	home string
	// projects are the folders of real sessions that are scored, and corpus is the largest, which is timed.
	projects       []string
	corpus, labels string
}

type section struct {
	name string
	run  func(bench) error
}

var sections = []section{
	{"browser", benchBrowser},
	{"hooks", benchHooks},
	{"history", benchHistory},
	{"turns", benchTurns},
	{"recall", benchRecall},
	{"replay", benchReplay},
	{"corrections", benchCorrections},
	{"repeats", benchRepeats},
	{"stats", benchStats},
	{"guard", benchGuard},
}

func main() {
	var b bench
	only := flag.String("only", "", "run only the sections with these `names`")
	corpus := flag.String("corpus", "", "a `folder` of one project's Claude Code sessions, or of several such folders")
	flag.StringVar(&b.labels, "labels", "", "a `file` that labels their messages")
	flag.Parse()
	chosen, err := choose(*only)
	if flag.NArg() != 1 {
		err = errors.New("name one mull binary, after the flags")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	b.mull = flag.Arg(0)
	b.projects = projectsIn(*corpus)
	b.corpus = largestOf(b.projects)
	if err := run(b, chosen); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func choose(only string) (chosen []section, err error) {
	var known []string
	for _, s := range sections {
		known = append(known, s.name)
	}
	for _, name := range strings.Fields(strings.ReplaceAll(only, ",", " ")) {
		at := slices.Index(known, name)
		if at < 0 {
			return nil, fmt.Errorf("there is no section %q; choose from %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, sections[at])
	}
	if len(chosen) == 0 {
		return sections, nil
	}
	return chosen, nil
}

func run(b bench, chosen []section) (err error) {
	b.mull, err = filepath.Abs(b.mull)
	if err != nil {
		return err
	}
	for i, s := range chosen {
		if i > 0 {
			fmt.Println()
		}
		if err := runInNewHome(b, s); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func runInNewHome(b bench, s section) (err error) {
	b.home, err = os.MkdirTemp("", "mull-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.home)
	return s.run(b)
}

func (b bench) hookProgram() string { return b.mull + "-hook" }

func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }
