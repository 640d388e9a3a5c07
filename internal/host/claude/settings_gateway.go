package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

// loginCommands are the settings whose commands fetch what a request needs.
var loginCommands = []string{
	"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "proxyAuthHelper", "otelHeadersHelper",
}

// gatewayTables are the other settings that decide where a request goes. Each maps names to texts.
var gatewayTables = []string{"env", "modelOverrides"}

func (each layer) hasGateway() bool {
	isSet := func(name string) bool { return len(each.Get(name).Map()) > 0 || each.Get(name).Str != "" }
	return slices.ContainsFunc(slices.Concat(loginCommands, gatewayTables), isSet)
}

// withGateway adds the gateway of a trusted project, for a claude that will not find it by itself.
// The result may hold the project's secrets, so its file must not outlast the call.
func (l *layers) withGateway(settings jsondoc.Doc) jsondoc.Doc {
	for _, each := range l.project {
		if !each.trusted {
			continue
		}
		for _, name := range loginCommands {
			// Such a command may have a path that starts at the project's folder.
			cd, err := runHookLine([]string{"cd", each.base})
			if command := each.Get(name).Str; command != "" && err == nil {
				settings = settings.Set(name, cd+" || exit; "+command)
			}
		}
		for _, name := range gatewayTables {
			table := jsondoc.Doc(cmp.Or(settings.Get(name).Raw, string(jsondoc.Empty)))
			for key, value := range each.Get(name).Map() {
				table = table.SetField(key, value.String())
			}
			if table != jsondoc.Empty {
				settings = settings.Set(name, table)
			}
		}
	}
	return settings
}

// gatewayFlags gives the gateway to a claude that starts away from the project. The caller must remove dir.
func (l *layers) gatewayFlags(dir string) ([]string, error) {
	settings := l.withGateway(jsondoc.Empty)
	if settings == jsondoc.Empty {
		return nil, nil
	}
	path := filepath.Join(dir, "settings.json")
	return []string{"--settings", path}, os.WriteFile(path, []byte(settings), safefile.FileMode)
}

// hasGatewayElsewhere reports whether a claude that starts in the root would miss a part of the gateway.
func (l *layers) hasGatewayElsewhere() bool {
	return slices.ContainsFunc(l.project, func(each layer) bool {
		return each.trusted && each.hasGateway() && filepath.Dir(filepath.Dir(each.path)) != l.root
	})
}

var providerSwitches = []string{
	"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
	"CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_ANTHROPIC_AWS", "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
}

func (l *layers) isOn(variable string) bool {
	value, _ := l.variable(variable)
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

func (l *layers) usesProvider() bool {
	address, _ := l.variable("ANTHROPIC_BASE_URL")
	isGateway := address != "" && strings.TrimRight(address, "/") != "https://api.anthropic.com"
	return isGateway || slices.ContainsFunc(providerSwitches, l.isOn)
}

// pin returns the model that the user has tied their account to, if they have.
func (l *layers) pin() host.Pin {
	fromVariable, _ := l.variable("ANTHROPIC_MODEL")
	fromSettings, _ := l.value("model")
	pin := host.Pin{Model: cmp.Or(fromVariable, fromSettings.Str)}
	if !l.usesProvider() {
		// Anthropic serves every short name, and one of those in the settings is only a taste in conversations.
		if !strings.HasPrefix(pin.Model, "claude-") {
			return host.Pin{}
		}
		pin.Served = []string{"sonnet", "haiku"}
		return pin
	}
	for _, name := range []string{"opus", "sonnet", "haiku"} {
		if tied, _ := l.variable("ANTHROPIC_DEFAULT_" + strings.ToUpper(name) + "_MODEL"); tied == "" {
			continue
		}
		pin.Model = cmp.Or(pin.Model, name)
		if name != "opus" {
			pin.Served = append(pin.Served, name)
		}
	}
	return pin
}
