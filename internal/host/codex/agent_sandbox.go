package codex

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
)

// credentials are the usual places of a user's keys, below their home folder.
var credentials = []string{
	".ssh", ".aws", ".gnupg", ".kube", ".netrc", ".npmrc", ".git-credentials", ".docker/config.json",
	".config/gh", ".config/gcloud", ".claude/.credentials.json", ".pi/agent/auth.json",
}

// sandboxFlags let a run read anything but secrets, and neither write nor reach the network.
// They win over whatever sandbox the user has set.
func (h Host) sandboxFlags(run host.Run) []string {
	if run.Unguarded {
		return []string{"--sandbox", "danger-full-access"}
	}
	root := project.RealPath(run.Place.Project.Root)
	rules := []string{`":root"="read"`, "glob_scan_max_depth=12", tomlString(escapeGlob(root)+"/**/.env*") + `="deny"`}
	for _, path := range h.secretFiles() {
		if !project.Within(path, root) {
			rules = append(rules, tomlString(path)+`="deny"`)
		}
	}
	// The name is the run's, so that no profile in the project's settings can add to this one.
	profile := "mull-" + run.ID
	return []string{
		"-c", "default_permissions=" + tomlString(profile),
		"-c", "permissions={" + tomlString(profile) + "={filesystem={" + strings.Join(rules, ",") + "}}}",
		"-c", `shell_environment_policy.inherit="core"`,
	}
}

// secretFiles returns the real paths of those that exist.
func (h Host) secretFiles() []string {
	paths := []string{filepath.Join(h.Dir, "auth.json"), filepath.Join(h.Dir, ".env")}
	if home, err := os.UserHomeDir(); err == nil {
		for _, name := range credentials {
			paths = append(paths, filepath.Join(home, name))
		}
	}
	var found []string
	for _, path := range paths {
		if safefile.Exists(path) {
			found = append(found, project.RealPath(path))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// escapeGlob has any one character stand for each that is special in a glob.
func escapeGlob(path string) string {
	return strings.NewReplacer("[", "?", "]", "?", "{", "?", "}", "?", "*", "?", `\`, "?").Replace(path)
}
