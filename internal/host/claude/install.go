package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/host/hookfile"
	"mull/internal/project"
	"mull/internal/project/config"
)

// Site says where Claude Code keeps its settings.
func (h Host) Site(home string) host.Site {
	// The list of servers lies beside the default folder, but inside a chosen one.
	serverDir := home
	if os.Getenv(config.ClaudeDirVariable) != "" {
		serverDir = h.Dir
	}
	return host.Site{
		Name:        "Claude Code",
		Dir:         h.Dir,
		DirVariable: config.ClaudeDirVariable,
		ServerFile:  filepath.Join(serverDir, ".claude.json"),
	}
}

// installRecord is what Uninstall needs to know of Install.
type installRecord struct {
	// Before is the settings file as it would be without mull, and nil for no file.
	Before *string `json:"settings_before"`
	// Left is the hash of the file that setup left. While the file still has it, Before is put back whole.
	Left string `json:"settings_left"`
	// Events are the hooks that setup registered, and Rules the permission rules that it added.
	Events   []string      `json:"events"`
	Rules    []string      `json:"rules"`
	Unhooked oldToolRecord `json:"cc_reflection"`
	// Exceptions are the commands that it let out of the sandbox.
	Exceptions []string `json:"sandbox_exceptions,omitempty"`
}

// installer works out one plan.
type installer struct {
	dir     string
	plan    host.Planner
	mull    host.Installation
	options host.InstallOptions
	record  installRecord

	// file is settings.json as it is on disk, and found is its text.
	file  userfile.File
	found jsondoc.Source
	// settings is that text with the edits that have been planned so far.
	settings jsondoc.Source
}

func (h Host) newInstaller(plan host.Planner, mull host.Installation, options host.InstallOptions) (*installer, error) {
	in := &installer{dir: h.Dir, plan: plan, mull: mull, options: options}
	if err := plan.LastRecord(&in.record); err != nil {
		return nil, err
	}
	file, settings, err := readUserSettings(h.userSettingsPath())
	if err != nil {
		return nil, err
	}
	in.file = file
	in.found = settings
	in.settings = settings
	in.adoptUnrecordedRules()
	return in, nil
}

// Install plans mull's entries in settings.json, its skills and its subagent.
func (h Host) Install(plan host.Planner, mull host.Installation, options host.InstallOptions) ([]string, error) {
	in, err := h.newInstaller(plan, mull, options)
	if err != nil {
		return nil, err
	}
	in.recordSettingsWithoutMull()
	in.wireEditor()
	in.wireHooks()
	in.wireRules()
	if err := in.wireSandbox(h.sandboxThatBlocks(mull)); err != nil {
		return nil, err
	}
	if options.UnhookOldTool {
		in.unhookOldTool()
	}
	in.saveSettings()
	return in.formerEditors(), plan.PutFiles(in.skillFiles())
}

// UpdateHooks plans only the hooks in settings.json.
func (h Host) UpdateHooks(plan host.Planner, mull host.Installation) error {
	in, err := h.newInstaller(plan, mull, host.InstallOptions{Refresh: true})
	if err != nil {
		return err
	}
	in.recordSettingsWithoutMull()
	in.wireHooks()
	in.saveSettings()
	return nil
}

func (in *installer) saveSettings() {
	edited := in.file.WithText(string(in.settings))
	in.record.Left = project.Hash(edited.Bytes)
	in.plan.KeepRecord(in.record)
	if in.settings != in.found {
		in.plan.Rewrite(in.file, edited)
	}
}

func (in *installer) skillFiles() []host.OwnFile {
	var files []host.OwnFile
	for _, skill := range in.mull.Skills {
		files = append(files, host.OwnFile{Name: skill.Name, Path: filepath.Join(in.dir, skill.File), Text: skill.Text})
	}
	return files
}

func (in *installer) wireEditor() {
	visual := in.settings.Get("env", "VISUAL").Str
	userChoseAnother := in.options.Refresh && !in.mull.IsMull(visual)
	if visual == in.mull.Command || userChoseAnother {
		return
	}
	in.plan.Describe(host.EditorPart, in.file.Path, "set env.VISUAL to %s", in.mull.Command)
	in.settings = in.settings.Put(in.mull.Command, "env", "VISUAL")
}

// formerEditors follows Claude Code's order: VISUAL beats EDITOR, and its settings beat the shell.
func (in *installer) formerEditors() []string {
	visual := in.found.Get("env", "VISUAL").Str
	if in.options.Refresh || in.mull.IsMull(visual) {
		return nil
	}
	return []string{visual, os.Getenv("VISUAL"), in.found.Get("env", "EDITOR").Str, os.Getenv("EDITOR")}
}

// installedEvents are those at which mull's hook runs.
var installedEvents = []string{
	SessionStart, UserPromptSubmit, PostToolUse, PostToolUseFailure, Stop, SessionEnd, SubagentStart, PreToolUse,
}

func (in *installer) wireHooks() {
	const timeoutSeconds = 5
	entry := jsondoc.Empty.Set("type", "command").Set("command", in.mull.HookCommand).Set("timeout", timeoutSeconds)
	var changed []string
	for _, event := range installedEvents {
		present := hookfile.Find(in.settings, event, hookfile.IsMulls)
		removedByUser := len(present) == 0 && in.options.Refresh && slices.Contains(in.record.Events, event)
		if removedByUser || in.isUpToDate(event, present) {
			continue
		}
		in.settings = hookfile.Remove(in.settings, event, present)
		for _, matcher := range in.matchersFor(event) {
			in.settings = hookfile.Add(in.settings, event, matcher, entry)
		}
		changed = append(changed, event)
	}
	in.record.Events = installedEvents
	if len(changed) > 0 {
		in.plan.Describe(host.HooksPart, in.file.Path, "run %s at %s", in.mull.HookCommand, strings.Join(changed, ", "))
	}
}

// matchersFor names the tools that an event's hook runs for, with an entry for each text. "" is for all.
// Triggers see only commands and edits, and a success can hide a failure only in a shell.
func (in *installer) matchersFor(event string) []string {
	const edits = "Edit|Write|MultiEdit|NotebookEdit"
	switch {
	case event == PreToolUse:
		return []string{"Bash|" + edits}
	case event == PostToolUse && !in.mull.EveryTool:
		return []string{"Bash", edits}
	}
	return []string{""}
}

func (in *installer) isUpToDate(event string, present []hookfile.Entry) bool {
	var matchers []string
	for _, entry := range present {
		// The user may have wrapped the command, in a variable or a redirection.
		if !strings.Contains(entry.Command, in.mull.HookCommand) {
			return false
		}
		matchers = append(matchers, entry.Matcher)
	}
	slices.Sort(matchers)
	return event != PostToolUse && len(present) == 1 || slices.Equal(matchers, in.matchersFor(event))
}
