package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"mull/editor"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/claude"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// States of a Check.
const (
	OK      = "ok"
	Warning = "warning"
	Broken  = "broken"
)

// Check is the state of one link in the chain.
type Check struct {
	Name   string `json:"name"`
	State  string `json:"state"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func broken(name string, err error, otherwise string) Check {
	return Check{name, Broken, err.Error(), cmp.Or(hint.Of(err), otherwise)}
}

// Doctor checks each link from Ctrl+G to a plan, as seen from a project. It changes nothing but caches.
func (m Machine) Doctor(ctx context.Context, p project.Project) []Check {
	settings := config.Load(m.Dirs)
	checks := slices.Concat(
		[]Check{checkClaude(ctx)}, m.checkWiring(), m.checkServers(), m.checkOverrides(p),
		[]Check{m.checkHookProgram(ctx), checkEditor(settings)}, m.checkFiles(settings))
	for i, check := range checks {
		checks[i].Detail = m.Dirs.Tilde(check.Detail)
	}
	return checks
}

func checkClaude(ctx context.Context) Check {
	const name = "Claude Code"
	version, err := claude.Probe(ctx)
	if err != nil {
		return broken(name, err, "reinstall Claude Code")
	}
	return Check{Name: name, State: OK, Detail: version + ", logged in"}
}

// checkWiring asks what setup would still have to do.
func (m Machine) checkWiring() []Check {
	plan, err := m.Install(AsBefore)
	if err != nil {
		return []Check{broken("settings", err, "fix that file, then run: mull setup")}
	}
	var checks []Check
	for _, link := range []Check{
		{Name: linkEditor, Detail: "opens " + m.Program},
		{Name: linkHooks, Detail: strings.Join(hookEvents, ", ")},
		{Name: linkPermissions, Detail: "the agent can write seeds unasked"},
		{Name: linkSkills, Detail: "/reflection, /memory-capture, /mull and the history subagent"},
		{Name: linkOldTool},
	} {
		link.State = OK
		if at := slices.IndexFunc(plan.Changes, func(c Change) bool { return c.Link == link.Name }); at >= 0 {
			link.State, link.Fix = Broken, "run: mull setup"
			link.Detail = fmt.Sprintf("%s needs a change: %s", plan.Changes[at].File, plan.Changes[at].What)
		} else if link.Name == linkSkills && safefile.IsLink(m.skillDir("reflection")) {
			link.State, link.Detail, link.Fix = Warning, "/reflection is a link to another tool's skill", "remove that link, then run: mull setup"
		}
		if link.Detail != "" {
			checks = append(checks, link)
		}
	}
	return checks
}

// checkOverrides finds what defeats correct user settings. It reports only trouble.
func (m Machine) checkOverrides(p project.Project) []Check {
	var checks []Check
	paths := []string{m.settingsPath()}
	for _, dir := range slices.Compact([]string{p.Root, p.Dir}) {
		paths = append(paths, filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json"))
	}
	for i, path := range paths {
		data, _ := os.ReadFile(path)
		doc, _ := jsondoc.Parse(data)
		if i > 0 && project.RealPath(path) == project.RealPath(paths[0]) {
			continue
		}
		if visual := doc.Get("env.VISUAL"); i > 0 && visual.Exists() && !editor.IsMull(visual.Str) {
			checks = append(checks, Check{linkEditor, Broken, fmt.Sprintf("%s sets VISUAL to %q, which wins here", path, visual.Str), "remove env.VISUAL from that file"})
		}
		for _, rule := range append(doc.Get("permissions.deny").Array(), doc.Get("permissions.ask").Array()...) {
			if slices.Contains([]string{"Bash", "Bash(*)", "Edit", "Write", "Skill"}, rule.Str) || strings.Contains(rule.Str, "mull") {
				checks = append(checks, Check{linkPermissions, Warning, fmt.Sprintf("%s denies or asks for %s, which beats mull's rules", path, rule.Str), "narrow that rule"})
			}
		}
		if doc.Get("disableAllHooks").Bool() {
			checks = append(checks, Check{linkHooks, Broken, path + " turns all hooks off", "remove disableAllHooks from that file"})
		}
	}
	if config.HooksDisabled() {
		checks = append(checks, Check{linkHooks, Warning, "MULL_DISABLE is set, so they are silent", "unset MULL_DISABLE"})
	}
	return checks
}

func (m Machine) checkHookProgram(ctx context.Context) Check {
	const name, fix = "mull-hook", "run install.sh again"
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, m.hookProgram())
	cmd.Stdin = strings.NewReader("{}")
	if _, err := os.Stat(m.hookProgram()); err != nil {
		return Check{name, Warning, "it is not beside mull, so each hook is slower", fix}
	} else if err := cmd.Run(); err != nil {
		return broken(name, fmt.Errorf("%s does not run: %w", m.hookProgram(), err), fix)
	}
	return Check{Name: name, State: OK, Detail: m.hookProgram()}
}

func checkEditor(settings config.Config) Check {
	command, err := editor.Find(settings.Get(config.Editor), "")
	if err != nil {
		return broken(linkOwnEditor, err, "")
	}
	return Check{Name: linkOwnEditor, State: OK, Detail: command.Name()}
}

func (m Machine) checkFiles(settings config.Config) []Check {
	var checks []Check
	for _, problem := range settings.Problems {
		checks = append(checks, broken("config", problem, "fix that file"))
	}
	if !settings.Bool(config.Enabled) {
		checks = append(checks, Check{"config", Warning, "enabled is false, so no seeds arrive", "run: mull config set enabled true"})
	}
	if settings.Get(config.Nudge) == config.NudgeOff {
		checks = append(checks, Check{Name: "nudge", State: OK, Detail: "off, so seeds come only from /reflection and from you"})
	}
	if err := errors.Join(checkWritable(m.Dirs.Store), checkWritable(m.Dirs.State)); err != nil {
		checks = append(checks, broken("folders", err, "make that a folder that you can write in"))
	}
	listing, err := seeds.Open(m.Dirs.Store, m.Dirs.State).Scan()
	if err != nil {
		return append(checks, broken("seeds", err, "make that a folder that you can read"))
	}
	for _, problem := range listing.Damaged {
		checks = append(checks, broken("seeds", problem, "fix or remove that file"))
	}
	count := len(listing.Select(seeds.Scope{All: true}, seeds.FilterAll, time.Now()))
	return append(checks, Check{Name: "seeds", State: OK, Detail: text.Count(count, "seed") + " in " + m.Dirs.Store})
}

// checkWritable judges a folder that is not there yet by the one that it would be made in.
func checkWritable(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case err != nil && dir != filepath.Dir(dir):
		return checkWritable(filepath.Dir(dir))
	case err != nil || !info.IsDir() || unix.Access(dir, unix.W_OK) != nil:
		return fmt.Errorf("cannot write in %s", dir)
	}
	return nil
}
