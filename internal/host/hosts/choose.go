package hosts

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"mull/internal/host"
	"mull/internal/host/claude"
	"mull/internal/host/codex"
	"mull/internal/host/pi"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// All returns the hosts that mull can live in, in the order in which it prefers them.
func All(dirs config.Dirs) []host.Host {
	return []host.Host{
		claude.New(dirs.Claude),
		codex.New(dirs.Home),
		pi.New(dirs.Home),
	}
}

// Names returns those of All.
func Names() (names []string) {
	for _, h := range All(config.Dirs{}) {
		names = append(names, string(h.Name()))
	}
	return names
}

// Named returns the host of that name, or the first for "" and for a name that it does not know.
func Named(dirs config.Dirs, name string) host.Host {
	all := All(dirs)
	return all[max(0, slices.IndexFunc(all, func(h host.Host) bool { return string(h.Name()) == name }))]
}

// Default returns the host that has been chosen for this process.
func Default(dirs config.Dirs) host.Host { return Named(dirs, dirs.Host) }

// CheckName refuses a name that is no host's.
func CheckName(name string) error {
	if slices.Contains(Names(), name) {
		return nil
	}
	return hint.Add(fmt.Errorf("there is no host %q", name), "use one of %s", strings.Join(Names(), ", "))
}

// Opener returns the host whose Ctrl+G hands over a file of this name.
func Opener(dirs config.Dirs, promptFile string) (host.Host, bool) {
	for _, h := range All(dirs) {
		if h.IsPromptFile(promptFile) {
			return h, true
		}
	}
	return nil, false
}

// Choose names the host whose model is to be used: the one in the settings, or else the one that opened mull or
// runs this command, or else the first that is installed. One that is set up goes before one that is not.
func Choose(dirs config.Dirs, settings config.Config, promptFile string) string {
	if name := settings.Get(config.Host); name != config.Auto {
		return name
	}
	if opener, found := Opener(dirs, promptFile); found {
		return string(opener.Name())
	}
	isInstalled := func(h host.Host) bool {
		_, err := h.Find()
		return err == nil
	}
	isSetUp := func(h host.Host) bool { return IsSetUp(dirs, h) }
	isBoth := func(h host.Host) bool { return isSetUp(h) && isInstalled(h) }
	all := All(dirs)
	for _, fits := range []func(host.Host) bool{host.Host.RunsThisCommand, isBoth, isInstalled, isSetUp} {
		if at := slices.IndexFunc(all, fits); at >= 0 {
			return string(all[at].Name())
		}
	}
	return string(all[0].Name())
}

// IsSetUp reports whether setup has been run for a host, and not undone.
func IsSetUp(dirs config.Dirs, h host.Host) bool {
	_, err := os.Stat(dirs.Paths().SetupRecord(h.Site(dirs.Home).Dir))
	return err == nil
}
