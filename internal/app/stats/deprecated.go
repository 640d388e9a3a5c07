package stats

import (
	"mull/internal/host"
	"mull/internal/host/hosts"
)

// host gives way to the field Host, once every Meter is given one.
func (m Meter) host() host.Installer {
	if m.Host == nil {
		return hosts.Default(m.Dirs)
	}
	return m.Host
}
