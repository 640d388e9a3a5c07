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
	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// Doctor checks each link from Ctrl+G to a plan, as seen from a project.
// Like any command, it may migrate the state folder and fill caches. It changes nothing else.
func (m Machine) Doctor(ctx context.Context, p project.Project) []host.Check {
	migrationErr := m.Dirs.Paths().Migrate(p.Identity)
	settings := config.Load(m.Dirs)

	var checks []host.Check
	machines := m.Each(Machine.IsSetUp)
	if !machines[0].IsSetUp() {
		machines = []Machine{m}
	}
	for _, each := range machines {
		own := slices.Concat(each.checkWiring(), each.checkOverrides(p), each.checkModelCalls(ctx, p, settings))
		if len(machines) > 1 {
			own = each.ofHost(own)
		}
		checks = append(append(checks, each.checkHost(ctx, p)), own...)
	}
	checks = append(checks, m.checkServers()...)
	checks = append(checks, m.checkHookProgram(ctx), checkEditor(settings))
	checks = append(checks, m.checkSettings(p, settings)...)
	if err := errors.Join(checkWritable(m.Dirs.Store), checkWritable(m.Dirs.State)); err != nil {
		checks = append(checks, broken("folders", err, "make that a folder that you can write in"))
	}
	if migrationErr != nil {
		checks = append(checks, broken("migration", migrationErr, "check the permissions there"))
	}
	checks = append(checks, m.checkSeeds()...)

	for i, check := range checks {
		checks[i].Detail = m.Dirs.Tilde(check.Detail)
	}
	return checks
}

func passed(name host.Part, detail string) host.Check {
	return host.Check{Name: name, State: host.OK, Detail: detail}
}

func warning(name host.Part, detail, fix string) host.Check {
	return host.Check{Name: name, State: host.Warning, Detail: detail, Fix: fix}
}

// broken gives the error's own hint as the fix, if it has one.
func broken(name host.Part, err error, defaultFix string) host.Check {
	return host.Check{Name: name, State: host.Broken, Detail: err.Error(), Fix: cmp.Or(hint.Of(err), defaultFix)}
}

func (m Machine) checkHost(ctx context.Context, p project.Project) host.Check {
	name := m.site().Name
	version, err := m.host().Probe(ctx, host.Place{Project: p})
	if err != nil {
		check := broken(host.Part(name), err, "reinstall "+name)
		if _, missing := m.host().Find(); missing != nil && m.IsSetUp() {
			check.Fix += "; if you do not use it, run: mull uninstall " + string(m.host().Name())
		}
		return check
	}
	if tooOld := m.host().CheckVersion(version); tooOld != nil {
		return warning(host.Part(name), version+", logged in; "+tooOld.Error(), hint.Of(tooOld))
	}
	return passed(host.Part(name), version+", logged in")
}

// checkWiring counts a part as broken if setup would still have to change it.
func (m Machine) checkWiring() []host.Check {
	plan, err := m.Install(AsBefore)
	if err != nil {
		return []host.Check{broken("settings", err, "fix that file, then run: mull setup")}
	}
	checks := m.host().Checklist(m.installation())
	if plan.UnhooksOldTool() {
		checks = append(checks, host.Check{Name: host.OldToolPart})
	}
	for i, check := range checks {
		if change, found := plan.firstChange(check.Name); found {
			err := fmt.Errorf("%s needs a change: %s", change.File, change.What)
			checks[i] = broken(check.Name, err, "run: mull setup")
		}
	}
	return checks
}

// HookProblems says where a trigger cannot be relied on, since the hooks that it needs may not run.
func (m Machine) HookProblems() (problems []error) {
	for _, each := range m.Each(Machine.IsSetUp) {
		if !each.IsSetUp() {
			return []error{hint.Add(errors.New("no trigger fires until mull is set up in an agent"), "run: mull setup")}
		}
		for _, check := range slices.Concat(each.checkWiring(), each.checkOverrides(m.Project)) {
			if check.Name == host.HooksPart && check.State != host.OK {
				err := fmt.Errorf("triggers may not fire in %s, because of its hooks: %s", each.HostName(), m.Dirs.Tilde(check.Detail))
				problems = append(problems, hint.Add(err, "%s", check.Fix))
			}
		}
	}
	return problems
}

// checkOverrides finds what defeats a sound setup. It reports only trouble.
func (m Machine) checkOverrides(p project.Project) []host.Check {
	projectDirs := slices.Compact([]string{p.Root, p.Dir})
	checks := m.host().Overrides(m.installation(), projectDirs)
	if config.HooksDisabled() {
		silenced := warning(host.HooksPart, "MULL_DISABLE is set, so they are silent", "unset MULL_DISABLE")
		checks = append(checks, silenced)
	}
	return checks
}

func (m Machine) checkServers() []host.Check {
	var checks []host.Check
	for _, agent := range m.agents() {
		program, _ := m.registeredProgram(agent) // A list that cannot be read may never have had mull in it.
		if program == "" {
			continue
		}
		if _, err := exec.LookPath(program); err != nil {
			gone := fmt.Errorf("%s starts %s, which is gone", agent.path, program)
			checks = append(checks, broken(serverPart, gone, "run: "+agent.setupCommand))
		} else {
			checks = append(checks, passed(serverPart, agent.Name+" starts "+program))
		}
	}
	return checks
}

func (m Machine) checkHookProgram(ctx context.Context) host.Check {
	const (
		name = "mull-hook"
		fix  = "run install.sh again"
	)
	program := m.hookProgram()
	if _, err := os.Stat(program); err != nil {
		return warning(name, "it is not beside mull, so each hook is slower", fix)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	cmd.Stdin = strings.NewReader("{}")
	if err := cmd.Run(); err != nil {
		return broken(name, fmt.Errorf("%s does not run: %w", program, err), fix)
	}
	return passed(name, program)
}

func checkEditor(settings config.Config) host.Check {
	command, err := editor.Find(settings.Get(config.Editor), "")
	if err != nil {
		return broken(ownEditorPart, err, "")
	}
	return passed(ownEditorPart, command.Name())
}

func (m Machine) checkSettings(p project.Project, settings config.Config) []host.Check {
	var checks []host.Check
	for _, problem := range settings.In(p.Identity).Problems {
		checks = append(checks, broken("config", problem, "fix that file"))
	}
	// A file that cannot be read at all is among the problems already.
	if _, err := (tune.Tuner{Dirs: m.Dirs, Config: settings}).SavedTargets(); err != nil && len(checks) == 0 {
		checks = append(checks, broken("config", err, "fix that file"))
	}
	for _, unread := range settings.Unread() {
		checks = append(checks, warning("config", unread.Error(), hint.Of(unread)))
	}
	for _, problem := range lessons.Open(m.Dirs.Paths(), p, m.Clock).Scan().Problems {
		checks = append(checks, broken("lessons", problem, "fix or remove that file"))
	}
	if !settings.Bool(config.Enabled) {
		disabled := warning("config", "enabled is false, so no seeds arrive", "run: mull config set enabled true")
		checks = append(checks, disabled)
	}
	if settings.Get(config.Nudge) == config.NudgeOff {
		checks = append(checks, passed("nudge", "off, so seeds come only from the reflection skill and from you"))
	}
	return checks
}

func (m Machine) checkSeeds() []host.Check {
	listing, err := seeds.Open(m.Dirs.Store, m.Dirs.State).Scan()
	if err != nil {
		return []host.Check{broken("seeds", err, "make that a folder that you can read")}
	}
	var checks []host.Check
	for _, problem := range listing.Damaged {
		checks = append(checks, broken("seeds", problem, "fix or remove that file"))
	}
	all := listing.Select(seeds.Scope{All: true}, seeds.FilterAll, m.Clock.Now())
	return append(checks, passed("seeds", text.Count(len(all), "seed")+" in "+m.Dirs.Store))
}

// checkWritable judges a folder that is not there yet by the one that it would be made in.
func checkWritable(dir string) error {
	info, err := os.Stat(dir)
	if parent := filepath.Dir(dir); err != nil && parent != dir {
		return checkWritable(parent)
	}
	if err != nil || !info.IsDir() || unix.Access(dir, unix.W_OK) != nil {
		return fmt.Errorf("cannot write in %s", dir)
	}
	return nil
}
