package codex

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/host/hookfile"
	"mull/internal/project"
	"mull/internal/text/hint"
)

const howToApprove = "start codex and trust mull's hooks when it asks, or under /hooks"

// hookEvent is an event at which mull's hook runs.
type hookEvent struct {
	name string
	// key is how an approval names the event.
	key     string
	matcher string
	// seconds is the hook's timeout. Codex allows less at the end of a session.
	seconds int
}

var installedEvents = []hookEvent{
	{name: "SessionStart", key: "session_start", seconds: 5},
	{name: "UserPromptSubmit", key: "user_prompt_submit", seconds: 5},
	{name: "PreToolUse", key: "pre_tool_use", matcher: "Bash|apply_patch", seconds: 5},
	{name: "PostToolUse", key: "post_tool_use", seconds: 5},
	{name: "Stop", key: "stop", seconds: 5},
	{name: "SessionEnd", key: "session_end", seconds: 3},
}

func (h Host) hooksPath() string { return filepath.Join(h.Dir, "hooks.json") }

// readHooks returns the file and its text, which is an empty object if there is no file.
func (h Host) readHooks() (userfile.File, jsondoc.Source, error) {
	file, err := userfile.Read(h.hooksPath())
	if err != nil {
		return file, "", err
	}
	hooks, err := jsondoc.SourceOf(file)
	if err == nil {
		err = checkShape(hooks)
	}
	if err != nil {
		err = fmt.Errorf("cannot edit %s: %w", file.Path, err)
		return file, "", hint.Add(err, "nothing was changed; fix that file and try again")
	}
	return file, hooks, nil
}

func checkShape(hooks jsondoc.Source) error {
	if value := hooks.Get("hooks"); value.Type != gjson.Null && !value.IsObject() {
		return errors.New(`"hooks" is not an object`)
	}
	for _, event := range installedEvents {
		if value := hooks.Get("hooks", event.name); value.Type != gjson.Null && !value.IsArray() {
			return fmt.Errorf("%q is not a list", "hooks."+event.name)
		}
	}
	return nil
}

// wireHooks moves no entry, since Codex keeps its approvals by their places.
func (in *installer) wireHooks() error {
	file, found, err := in.host.readHooks()
	if err != nil {
		return err
	}
	command := in.mull.HookCommand + " " + string(in.host.Name())
	hooks := found
	var changed []string
	for _, event := range installedEvents {
		present := hookfile.Find(hooks, event.name, hookfile.IsMulls)
		switch {
		case len(present) == 0 && !in.refresh:
			entry := jsondoc.Empty.Set("type", "command").Set("command", command).Set("timeout", event.seconds)
			hooks = hookfile.Add(hooks, event.name, event.matcher, entry)
		case len(present) > 0 && !strings.Contains(present[0].Command, command):
			hooks = hooks.Put(command, "hooks", event.name, present[0].Group, "hooks", present[0].Index, "command")
		default:
			continue
		}
		changed = append(changed, event.name)
	}
	if len(changed) == 0 {
		return nil
	}
	original := in.hooksWithoutMull(file, found)
	edited := file.WithText(string(hooks))
	in.record.Hooks = editRecord{Created: !original.Exists, Before: original.Bytes, Left: project.Hash(edited.Bytes)}
	in.plan.Describe(host.HooksPart, file.Path, "run %s at %s", command, strings.Join(changed, ", "))
	in.plan.Rewrite(file, edited)
	in.plan.Note("Codex runs a new or changed hook only once you have approved it: %s.", howToApprove)
	return nil
}

func (in *installer) unwireHooks() error {
	file, hooks, err := in.host.readHooks()
	if err != nil {
		return err
	}
	restored := in.hooksWithoutMull(file, hooks)
	if restored == file {
		return nil
	}
	in.plan.Describe(host.HooksPart, file.Path, "take out mull's hooks")
	in.plan.Rewrite(file, restored)
	return in.removeApprovals(in.host.approvalKeys(hooks))
}

// hooksWithoutMull returns the file as it would be had setup never run, with what the user has changed since.
func (in *installer) hooksWithoutMull(file userfile.File, found jsondoc.Source) userfile.File {
	record := in.record.Hooks
	if file.Exists && project.Hash(file.Bytes) == record.Left {
		if record.Created {
			return file.Removed()
		}
		return file.WithBytes(record.Before)
	}
	hooks := found
	for _, event := range installedEvents {
		present := hookfile.Find(hooks, event.name, hookfile.IsMulls)
		hooks = hookfile.Remove(hooks, event.name, present)
		if len(present) > 0 && hooks.IsEmpty("hooks", event.name) {
			hooks = hooks.Remove("hooks", event.name)
		}
	}
	if hooks == found {
		return file
	}
	return file.WithText(string(hooks))
}

// approvalKeys returns the names under which Codex records that the user has approved mull's hooks.
func (h Host) approvalKeys(hooks jsondoc.Source) (keys []string) {
	for _, event := range installedEvents {
		for _, entry := range hookfile.Find(hooks, event.name, hookfile.IsMulls) {
			keys = append(keys, ":"+event.key+":"+entry.Group+":"+entry.Index)
		}
	}
	return keys
}

// approvalNames returns a key with each path by which Codex may know its file of hooks.
func (h Host) approvalNames(key string) []string {
	return []string{h.hooksPath() + key, filepath.Join(project.RealPath(h.Dir), "hooks.json") + key}
}

// removeApprovals takes the tables out of config.toml that Codex wrote for those hooks.
func (in *installer) removeApprovals(keys []string) error {
	file, err := userfile.Read(in.host.settingsPath())
	if err != nil {
		return err
	}
	content := file.Lines()
	for _, key := range keys {
		for _, name := range in.host.approvalNames(key) {
			heading := regexp.QuoteMeta("[hooks.state." + tomlString(name) + "]")
			table := regexp.MustCompile(`(?m)(^\r?\n)?^` + heading + `\r?\n((trusted_hash|enabled) *=.*\n?)*`)
			content = table.ReplaceAllString(content, "")
		}
	}
	if content != file.Lines() {
		in.plan.Describe(host.HooksPart, file.Path, "take out your approval of mull's hooks")
		in.plan.Rewrite(file, file.WithText(withoutIdleHeading(content)))
	}
	return nil
}

// withoutIdleHeading takes out the heading that Codex puts above its approvals, once none is left.
func withoutIdleHeading(content string) string {
	if strings.Contains(content, "[hooks.state.") {
		return content
	}
	emptyTable := regexp.MustCompile(`(?m)(?:^\r?\n)?^\[hooks\.state\]\r?\n(\s*(?:^\[|\z))`)
	return emptyTable.ReplaceAllString(content, "$1")
}

func (h Host) checkHooks() host.Check {
	_, hooks, _ := h.readHooks()
	s := h.readSettings()
	isApproved := func(name string) bool { return s["hooks.state."+tomlString(name)+".trusted_hash"] != "" }
	for _, key := range h.approvalKeys(hooks) {
		if !slices.ContainsFunc(h.approvalNames(key), isApproved) {
			const detail = "they are installed, but do not run until you approve them in Codex"
			return host.Check{Name: host.HooksPart, State: host.Warning, Detail: detail, Fix: howToApprove}
		}
	}
	var names []string
	for _, event := range installedEvents {
		names = append(names, event.name)
	}
	return host.Check{Name: host.HooksPart, State: host.OK, Detail: strings.Join(names, ", ")}
}
