package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	checks = append(checks, checkPinnedModel(policy, settings)...)
	checks = append(checks, m.host().Diagnose(ctx, place, unattended)...)
	if failure := app.IngestFailure(m.Dirs, p); unattended && failure != nil {
		checks = append(checks, broken("auto_ingest", failure, ""))
	}
	return checks
}

func checkPinnedModel(policy host.Policy, settings config.Config) []host.Check {
	if policy.Pinned == "" {
		return nil
	}
	var checks []host.Check
	var following []string
	for _, name := range config.ModelSettings {
		value := settings.Get(name)
		switch {
		case !settings.Chosen(name):
			following = append(following, name+" is "+policy.InPlaceOf(value))
		case policy.InPlaceOf(value) != value:
			detail := fmt.Sprintf("you set %s to %s, which is asked in place of %s, pinned for your provider",
				name, value, policy.Pinned)
			fix := fmt.Sprintf("if your provider lacks it, run: mull config set %s %s", name, policy.Pinned)
			checks = append(checks, warning("model", detail, fix))
		}
	}
	if len(following) > 0 {
		detail := "by what you pinned for your provider, " + strings.Join(following, ", ") + "; mull config set changes that"
		checks = append(checks, passed("model", detail))
	}
	return checks
}
