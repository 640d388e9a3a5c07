package claude

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// PolicyAt reads the settings that bear on a place.
func (h Host) PolicyAt(place host.Place) host.Policy {
	l := h.readLayers(place)
	policy := host.Policy{Denied: l.denied(), Unreadable: l.unreadable, NoHooks: l.whyNoHooks(), Pin: l.pin()}
	for _, each := range l.project {
		if !each.trusted && (each.hasGateway() || len(each.Get("hooks").Map()) > 0) {
			policy.UnusedSettings = append(policy.UnusedSettings, each.path)
		}
	}
	if !l.rootTrusted {
		policy.UnusedInstructions = instructionsIn(l.root)
	}
	return policy
}

// instructionsIn returns the instruction files that claude reads when it starts in dir.
func instructionsIn(dir string) []string {
	paths := claudeFilesIn(dir)
	if path := filepath.Join(dir, project.AgentsFile); len(paths) == 0 && safefile.Exists(path) {
		return []string{path}
	}
	return paths
}

// whyNoHooks passes over the user's and the project's disableAllHooks, since a run's own settings beat those.
func (l *layers) whyNoHooks() error {
	const forAdmins = "ask your administrator to allow hooks"
	for _, name := range []string{"disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization"} {
		value, path := l.managedValue(name)
		listsHooks := slices.ContainsFunc(value.Array(), func(part gjson.Result) bool { return part.Str == "hooks" })
		if value.Type == gjson.True || listsHooks {
			return hint.Add(fmt.Errorf("the managed setting %s in %s turns hooks off", name, path), forAdmins)
		}
	}
	for _, mode := range []struct{ name, flag, variable string }{
		{"safe mode", "--safe-mode", "CLAUDE_CODE_SAFE_MODE"},
		{"bare mode", "--bare", "CLAUDE_CODE_SIMPLE"},
	} {
		if !l.isOn(mode.variable) {
			continue
		}
		_, path := l.variable(mode.variable)
		err := fmt.Errorf("its %s turns hooks off", mode.name)
		return hint.Add(err, "start claude without %s, and with no %s in %s",
			mode.flag, mode.variable, cmp.Or(path, "your environment"))
	}
	return nil
}

func (h Host) managedServersFile() string { return filepath.Join(h.managedDir, "managed-mcp.json") }

// managedServers returns the names in an organisation's list of MCP servers, and whether it has such a list.
func (h Host) managedServers() (names []string, managed bool) {
	if h.managedDir == "" || !safefile.Exists(h.managedServersFile()) {
		return nil, false
	}
	data, _ := safefile.Read(h.managedServersFile(), maxSettingsSize)
	list, _ := jsondoc.Parse(data)
	return slices.Sorted(maps.Keys(list.Get("mcpServers").Map())), true
}
