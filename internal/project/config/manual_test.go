package config_test

import (
	"fmt"
	"strings"
	"testing"

	"mull/internal/dev/testkit"
	"mull/internal/project/config"
)

func TestTheManualListsEverySetting(t *testing.T) {
	t.Parallel()
	table := "| Setting | Default | Meaning |\n|---|---|---|\n"
	for _, s := range config.Settings {
		about := s.About
		if len(s.Choices) > 0 && s.Choices[0] == s.Default && s.Choices[1] != "true" && !strings.Contains(about, "any name") {
			about += ". Also `" + strings.Join(s.Choices[1:], "`, `") + "`"
		}
		table += strings.Replace(fmt.Sprintf("| `%s` | `%s` | %s |\n", s.Name, s.Default, about), "`` ", "", 1)
	}
	testkit.Generated(t, "../../../docs/configuration.md", "settings", table)
}
