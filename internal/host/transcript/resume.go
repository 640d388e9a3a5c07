package transcript

import (
	"os"
	"path/filepath"
)

// InFolder returns a host's command so that it runs with a configuration folder, which the host takes
// from a variable. usual is the folder in the home that it takes when the variable is not set.
func InFolder(variable, folder, usual string, command ...string) []string {
	home, _ := os.UserHomeDir()
	current := os.Getenv(variable)
	switch {
	case folder != filepath.Join(home, usual):
		return append([]string{variable + "=" + folder}, command...)
	case current != "" && filepath.Clean(current) != folder:
		// Naming the usual folder is not the same, since a host may then look elsewhere for its login.
		return append([]string{"env", "-u", variable}, command...)
	}
	return command
}
