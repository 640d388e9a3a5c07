package setup

import (
	"context"
	"fmt"
	"slices"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// checkModelCalls finds what stops or changes the calls that mull makes of a model.
func (m Machine) checkModelCalls(ctx context.Context, p project.Project, settings config.Config) []host.Check {
	place := host.Place{Project: p}
	policy := m.host().PolicyAt(place)
	unattended := settings.Bool(config.AutoIngest)

	var checks []host.Check
	if policy.NoHooks != nil {
		err := fmt.Errorf("%w, so there is no briefing or recall, and the thought agent cannot be guarded", policy.NoHooks)
		checks = append(checks, broken(host.HooksPart, err, ""))
	}
	if count := len(policy.Denied.Files); count > 0 {
		detail := "what " + m.site().Name + "'s rules deny is kept from the model: " +
			text.Some(slices.Compact(slices.Clone(policy.Denied.Files)), 2)
		checks = append(checks, passed("deny rules", detail))
	}
	if unused := host.NotTrusted(p.Root, policy.UnusedSettings); unused != nil {
		checks = append(checks, warning("trust", unused.Error(), hint.Of(unused)))
	}
	checks = append(checks, checkPinnedModel(policy.Pin, settings)...)
	checks = append(checks, checkAgentsFile(ctx, p.Root)...)
	checks = withNewNames(checks, m.host().Diagnose(ctx, place, unattended)...)
	if failure := app.IngestFailure(m.Dirs, p); unattended && failure != nil {
		checks = withNewNames(checks, broken(config.AutoIngest, failure, ""))
	}
	return checks
}

// withNewNames adds the findings about parts that have none yet, so that one fault is not told twice.
func withNewNames(checks []host.Check, more ...host.Check) []host.Check {
	isTold := func(finding host.Check) bool {
		return slices.ContainsFunc(checks, func(check host.Check) bool { return check.Name == finding.Name })
	}
	return slices.Concat(checks, slices.DeleteFunc(more, isTold))
}

func checkPinnedModel(pin host.Pin, settings config.Config) []host.Check {
	if pin.Setting != "" && settings.Get(pin.Setting) != host.DefaultModel {
		return []host.Check{passed("model", "mull asks "+app.ModelFor(config.Model, settings, pin)+", as "+pin.Setting+" says")}
	}
	if pin.Model == "" || pin.Model == host.DefaultModel {
		return nil
	}
	detail := "mull asks " + pin.Model + ", as you have set in your agent"
	for _, name := range config.ModelSettings {
		if asked := app.ModelFor(name, settings, pin); asked != pin.Model {
			detail += "; but " + name + " is " + asked
		}
	}
	return []host.Check{passed("model", detail)}
}
