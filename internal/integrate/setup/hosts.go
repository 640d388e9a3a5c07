package setup

import (
	"slices"

	"mull/internal/host"
	"mull/internal/host/hosts"
)

// In returns the machine that works on the host of that name.
func (m Machine) In(name string) Machine {
	m.Dirs.Host = name
	return m
}

// HostName is what messages call the machine's host.
func (m Machine) HostName() string { return m.site().Name }

// Each returns a machine for each host that fits, or for the first host if none does.
// A host that the user has named is the only one.
func (m Machine) Each(fits func(Machine) bool) (machines []Machine) {
	if m.OnlyHost {
		return []Machine{m}
	}
	for _, name := range hosts.Names() {
		if fits(m.In(name)) {
			machines = append(machines, m.In(name))
		}
	}
	if len(machines) == 0 {
		return []Machine{m.In(hosts.Names()[0])}
	}
	return machines
}

// IsPresent reports whether the host is on PATH, or has been set up.
func (m Machine) IsPresent() bool {
	_, err := m.host().Find()
	return err == nil || m.IsSetUp()
}

// Joined makes one plan of those of several hosts. What they have in common is shown once.
func Joined(plans []*Plan) *Plan {
	joined := plans[0]
	for _, p := range plans[1:] {
		for _, change := range p.Changes {
			// The first host's editor is the one that is remembered.
			isTaken := change.Part == ownEditorPart && slices.ContainsFunc(joined.Changes, func(c Change) bool { return c.Part == ownEditorPart })
			if !isTaken && !slices.Contains(joined.Changes, change) {
				joined.Changes = append(joined.Changes, change)
			}
		}
		for _, note := range p.Notes {
			if !slices.Contains(joined.Notes, note) {
				joined.Notes = append(joined.Notes, note)
			}
		}
		joined.steps = append(joined.steps, p.steps...)
		if joined.refusal == nil {
			joined.refusal = p.refusal
		}
	}
	return joined
}

// ofHost names the host in checks that several hosts each have.
func (m Machine) ofHost(checks []host.Check) []host.Check {
	for i, check := range checks {
		checks[i].Detail = m.HostName() + ": " + check.Detail
	}
	return checks
}

// leavesAlone reports whether uninstalling skips an agent: the user has named another, or its own uninstall sees to it.
func (m Machine) leavesAlone(agent Agent) bool {
	owns := func(name string) bool { return m.In(name).site().ServerFile == agent.path && m.In(name).IsSetUp() }
	return m.site().ServerFile != agent.path && (m.OnlyHost || slices.ContainsFunc(hosts.Names(), owns))
}
