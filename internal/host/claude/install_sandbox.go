package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// The sandbox lets no command write where seeds and lessons are kept. Setup excepts the few commands that must.
// Opening those folders would open them to every command, and they hold files that mull acts on outside the sandbox.

// exceptionsPath is where the settings list the commands that run outside the sandbox.
var exceptionsPath = []string{"sandbox", "excludedCommands"}

// sandboxExceptions name mull by its whole path, since the agent can put another mull on PATH.
func sandboxExceptions(mull host.Installation) []string {
	var entries []string
	for _, verb := range host.WritingVerbs {
		entries = append(entries, mull.Command+" "+verb+" *")
	}
	return entries
}

// looksLikeMullException recognises mull's exceptions, whatever path it was installed at.
func looksLikeMullException(entry string) bool {
	return entryMatches(`^['"]?/.*/mull['"]? (?:`+strings.Join(host.WritingVerbs, "|")+`) \*$`, entry)
}

// wireSandbox adds the exceptions where the sandbox needs them. Once they are there they
// stay, and follow mull to another path, since another project may have the sandbox on.
func (in *installer) wireSandbox(blockedBy string) error {
	wanted := sandboxExceptions(in.mull)
	present := listAt(in.settings, exceptionsPath...)
	hasAny := slices.ContainsFunc(in.record.Exceptions, func(entry string) bool { return slices.Contains(present, entry) })
	if in.options.KeepSandbox || blockedBy == "" && !hasAny {
		wanted = nil
	}
	if in.options.Refresh {
		// An upgrade asks nothing, so it must not open the sandbox any further.
		wanted = slices.DeleteFunc(wanted, func(entry string) bool {
			verb := strings.TrimPrefix(entry, in.mull.Command)
			return !slices.ContainsFunc(present, func(old string) bool { return strings.HasSuffix(old, verb) })
		})
	}

	var ours []string
	for _, entry := range in.record.Exceptions {
		if slices.Contains(wanted, entry) {
			ours = append(ours, entry)
		} else if slices.Contains(present, entry) {
			in.plan.Describe(host.SandboxPart, in.file.Path, "keep %s inside the sandbox", entry)
			in.settings = removeFromList(in.settings, entry, exceptionsPath...)
		}
	}
	missing := slices.DeleteFunc(wanted, func(entry string) bool { return slices.Contains(present, entry) })
	if err := checkShape(in.settings, exceptionsPath[:1], [][]string{exceptionsPath}); err != nil && len(missing) > 0 {
		return hint.Add(fmt.Errorf("cannot edit %s: %w", in.file.Path, err), "nothing was changed; fix that file and try again")
	}
	for _, entry := range missing {
		in.plan.Describe(host.SandboxPart, in.file.Path, "run %s outside the sandbox", entry)
		in.settings = in.settings.Append(entry, exceptionsPath...)
	}
	if len(missing) > 0 && blockedBy != "" {
		in.plan.Note("%s turns the sandbox on, and the agent can save no seed or lesson from inside it. "+
			"Keep Claude Code up to date: version 2.1.185 also lets out whatever is chained to one of these commands. "+
			"To leave the sandbox as it is, add --keep-sandbox.", blockedBy)
	}
	in.record.Exceptions = slices.Compact(slices.Sorted(slices.Values(append(ours, missing...))))
	return nil
}

// sandboxThatBlocks returns the file that turns the sandbox on, unless that is off or lets mull write.
func (h Host) sandboxThatBlocks(mull host.Installation) string {
	l := h.readLayers(host.Place{Project: mull.Project})
	enabled, path := l.value("sandbox.enabled")
	if !enabled.Bool() {
		return ""
	}
	exceptions := l.list("sandbox.excludedCommands")
	staysInside := func(verb string) bool {
		command := mull.Command + " " + verb + " --file FILE"
		return !slices.ContainsFunc(exceptions, func(entry string) bool { return excepts(entry, command) })
	}
	if !slices.ContainsFunc(host.WritingVerbs, staysInside) {
		return ""
	}
	if l.sandboxMayWrite(mull.Dirs.Store) && l.sandboxMayWrite(mull.Dirs.State) {
		return ""
	}
	return path
}

// excepts reports whether an entry covers a command. In an entry, * stands for any text.
func excepts(entry, command string) bool {
	if prefix, isPrefix := strings.CutSuffix(entry, ":*"); isPrefix {
		entry = prefix + " *"
	}
	return entryMatches("^"+strings.ReplaceAll(regexp.QuoteMeta(entry), `\*`, ".*")+"$", command)
}

func (l *layers) sandboxMayWrite(dir string) bool {
	return slices.ContainsFunc(l.list("sandbox.filesystem.allowWrite"), func(open string) bool {
		if below, inHome := strings.CutPrefix(open, "~/"); inHome {
			open = filepath.Join(l.home, below)
		}
		return filepath.IsAbs(open) && project.Within(project.RealPath(open), project.RealPath(dir))
	})
}

// list returns a setting whose lists add up over all the files.
func (l *layers) list(name string) []string {
	var all []string
	for _, each := range l.all() {
		for _, value := range each.Get(name).Array() {
			if each.trusted {
				all = append(all, value.Str)
			}
		}
	}
	return all
}

// checkSandbox reports only trouble.
func (h Host) checkSandbox(mull host.Installation) []host.Check {
	path := h.sandboxThatBlocks(mull)
	if path == "" {
		return nil
	}
	return []host.Check{{
		Name:   host.SandboxPart,
		State:  host.Broken,
		Detail: path + " turns the sandbox on with no exception for mull, so the agent can write no seed or lesson",
		Fix:    "run here: mull setup",
	}}
}

// LeavesSandbox reports whether the user's settings have one of the exceptions that setup adds.
func (h Host) LeavesSandbox() bool {
	settings := cmp.Or(jsondoc.Source(settingsOrNone(h.userSettingsPath())), jsondoc.EmptySource)
	return slices.ContainsFunc(listAt(settings, exceptionsPath...), looksLikeMullException)
}
