package redact

import (
	"regexp"

	"mull/internal/text"
)

// shapes are the secrets whose start is too common, or too plain, to tell them by.
// A pattern is tried only where its mark stands, and its group is the secret.
var shapes = []struct {
	mark    string
	pattern func() *regexp.Regexp
}{
	{"pat", text.Pattern(`^(pat[[:alnum:]]{14}\.[0-9a-f]{64})`)},                             // Airtable
	{"v1.0-", text.Pattern(`^(v1\.0-[0-9a-f]{24}-[0-9a-f]{146})`)},                           // Cloudflare's origin CA
	{"_gitlab_session=", text.Pattern(`^_gitlab_session=([0-9a-z]{32})`)},                    // GitLab
	{"contribsys", text.Pattern(`^(?i:contribsys[._]+com)\W{1,4}([0-9a-f]{8}:[0-9a-f]{8})`)}, // Sidekiq
}

func (c *scan) shapedSecrets() {
	for _, shape := range shapes {
		c.each(shape.mark, func(start, end int) int {
			if at := shape.pattern().FindStringSubmatchIndex(c.text[start:]); at != nil {
				c.mask(start+at[2], start+at[3])
			}
			return end
		})
	}
}
