package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	. "mull/internal/dev/testkit"
)

// everyCommand returns the root and all below it, each before its verbs.
func everyCommand(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, everyCommand(child)...)
	}
	return all
}

func flagRows(flags *pflag.FlagSet, margin string) (rows string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		if !slices.Contains([]string{"", "false", "0", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		if !flag.Hidden {
			rows += margin + fmt.Sprintf("- `%s`: %s\n", strings.TrimSpace("--"+flag.Name+" "+value), usage)
		}
	})
	return rows
}

func TestTheManualListsEveryCommand(t *testing.T) {
	root := new(cli).rootCommand()
	page := "Every command takes:\n\n" + flagRows(root.PersistentFlags(), "")
	for _, cmd := range everyCommand(root) {
		if cmd.Hidden || cmd.Name() == "help" || cmd.HasParent() && cmd.Parent().Name() == "completion" {
			continue
		}
		use, flags := strings.TrimSuffix(cmd.UseLine(), " [flags]"), flagRows(cmd.LocalNonPersistentFlags(), "")
		if cmd == root || cmd.Parent() == root {
			page += strings.TrimSuffix(fmt.Sprintf("\n## %s\n\n`%s`: %s.\n\n%s", cmd.CommandPath(), use, cmd.Short, flags), "\n") + "\n"
		} else {
			page += fmt.Sprintf("- `%s`: %s\n%s", use, cmd.Short, flagRows(cmd.LocalNonPersistentFlags(), "  "))
		}
	}
	Generated(t, "../../docs/commands.md", "commands", strings.ReplaceAll(page, "\n\n\n", "\n\n"))
}

func TestTheHelpFitsOneScreenAndNamesEveryCommand(t *testing.T) {
	t.Parallel()
	out, err := NewHome(t, binary).Command(binary, "--help").Output()
	help := string(out)
	Equal(t, "it fits 80 by 24", err == nil && strings.Count(help, "\n") < 24 && !regexp.MustCompile(`.{81}`).MatchString(help), true)
	for _, cmd := range new(cli).rootCommand().Commands() {
		if !cmd.Hidden && cmd.Name() != "help" {
			Contains(t, help, " "+cmd.Name())
		}
	}
	h := NewHome(t, binary)
	for _, cmd := range everyCommand(new(cli).rootCommand()) {
		if path := cmd.CommandPath(); !cmd.Hidden && !strings.Contains(path, "completion") {
			out, err := h.Command(binary, append(strings.Fields(path)[1:], "--help")...).Output()
			Equal(t, "what is too wide in the help of "+path, fmt.Sprint(err, regexp.MustCompile(`.{81,}`).FindAllString(string(out), -1)), "<nil> []")
		}
	}
}

func TestTheManualNamesOnlyWhatExists(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../../docs/*.md")
	read := func(path string) string { data, _ := os.ReadFile(path); return string(data) }
	anchorsOf := func(page string) (anchors string) {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
			anchors += " #" + strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") + " "
		}
		return anchors
	}
	for _, path := range append(pages, "../../README.md") {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`).FindAllStringSubmatch(read(path), -1) {
			target := read(filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path))))
			if target == "" || link[2] != "" && !strings.Contains(anchorsOf(target), " "+link[2]+" ") {
				t.Errorf("%s links to %s%s, which is not there", path, link[1], link[2])
			}
		}
		for _, name := range regexp.MustCompile("`((?:internal|cmd|testdata|expand|tui)/[a-z0-9_./-]+)`").FindAllStringSubmatch(read(path), -1) {
			if _, err := os.Stat("../../" + name[1]); err != nil {
				t.Errorf("%s names %s, which is not there", path, name[1])
			}
		}
		Equal(t, "the README links to "+path, strings.HasSuffix(path, "README.md") || strings.Contains(read("../../README.md"), "docs/"+filepath.Base(path)), true)
	}
}
