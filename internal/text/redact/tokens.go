package redact

import "strings"

const shortestToken = 12

var (
	// Nothing but a token starts like these, so a short or made-up body will do.
	surePrefixes = []string{
		"sk-ant-", "sk-proj-", "sk-svcacct-", "sk-admin-", "sk-or-", "sk-live-", "sk-test-",
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_",
		"glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "glsa_",
		"xoxa-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-1-",
		"sk_live_", "sk_test_", "rk_live_", "rk_test_", "pk_live_", "whsec_",
		"AIza", "GOCSPX-", "pypi-Ag", "dckr_pat_", "dop_v1_", "doo_v1_", "shpat_", "shpss_", "shpca_",
		"lin_api_", "sntrys_", "sntryu_", "sb_secret_", "pscale_pw_", "pscale_tkn_", "sq0atp-", "sq0csp-",
		"xkeysib-", "tskey-", "ATATT", "PMAK-", "NRAK-", "AGE-SECRET-KEY-", "lsv2_",
		"glagent-", "glffct-", "glft-", "glimt-", "gloas-", "glsoat-", "GR1348941", "dor_v1_", "shppa_", "pscale_oauth_",
		"FLWSECK", "NRII-", "ABSKQmVk", "bedrock-api-key-Ym", "fio-u-", "dnkey-", "sm_aat_", "sm_pat_", "sm_sat_",
	}
	// These also start ordinary names, such as npm_config_cache, so the body must look generated.
	likelyPrefixes = []string{
		"sk-", "sk_", "npm_", "hf_", "pypi-", "gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-",
		"sbp_", "ntn_", "nfp_", "figd_", "glc_", "rubygems_", "secret_", "pul-",
		"CLOJARS_", "AKCp", "API-", "api_org_", "duffel_", "p8e-", "pnu_", "rdme_", "shippo_", "tfp_", "tk-us-", "s-s4t2",
		"A3-", "access-production-", "access-development-",
	}
	// The bodies of these hold dots.
	dottedPrefixes = []string{"eyJ", "SG.", "ya29.", "hvs.", "hvb.", "dp.pt.", "dp.st.", "1//0", "dt0c01."}
	// Twilio, Mailgun and Databricks put 32 hex digits after these.
	hexPrefixes = []string{"SK", "AC", "key-", "dapi"}
	awsPrefixes = []string{"AKIA", "ASIA", "ABIA", "ACCA"}
)

// bareTokens masks what is a secret by its own shape, whatever stands around it.
func (c *scan) bareTokens() {
	for start := 0; start < len(c.text); {
		end := skip(c.text, start, isTokenByte)
		if end-start >= shortestToken {
			start += escapeLen(c.text, start)
			c.prefixedTokens(start, end)
			c.randomStrings(start, end)
		}
		start = end + 1
	}
}

// escapeLen counts the bytes at the start of a word that belong to an escape before it, as in "\n" and "%20".
func escapeLen(s string, start int) int {
	switch {
	case escapedBreak(s, start-1):
		return 1
	case byteAt(s, start-1) == '%' && isHex(s[start]) && isHex(s[start+1]):
		return 2
	}
	return 0
}

func isTokenByte(b byte) bool { return isDotted(b) || b == '/' || b == '+' }

// prefixedTokens looks for a provider's token at the start of each word in a run.
func (c *scan) prefixedTokens(start, end int) {
	for i := start; end-i >= shortestToken; i++ {
		if !isAlnum(c.text[i]) {
			continue
		}
		if n := tokenLen(c.text[i:end]); n > 0 {
			c.mask(i, i+n)
			i += n
		}
		i = skip(c.text, i, isAlnum)
	}
}

// gluedTokens finds the commonest tokens even in the middle of a word.
func (c *scan) gluedTokens() {
	for _, prefix := range []string{"sk-ant-", "sk-proj-", "ghp_", "github_pat_"} {
		c.each(prefix, func(start, _ int) int {
			end := start + tokenLen(c.text[start:])
			if end-start >= shortestRandom && has(c.text[start:end], isDigit) {
				c.mask(start, end)
			}
			return end
		})
	}
}

// entraSecrets finds Microsoft's client secrets, which have "Q~" after their first four characters.
func (c *scan) entraSecrets() {
	isPart := func(b byte) bool { return isDotted(b) || b == '~' }
	c.each("q~", func(mark, body int) int {
		end := skip(c.text, body, isPart)
		if isDigit(byteAt(c.text, mark-1)) && end-body >= 30 {
			c.mask(skipBackTo(max(0, mark-4), c.text, mark, isPart), end)
		}
		return end
	})
}

// tokenLen is the length of the provider's token that s starts with, or 0.
func tokenLen(s string) int {
	// The verdict rests on the start alone, or a row of prefixes would take quadratic time.
	head := s[:min(len(s), 80)]
	if n := prefixLen(head, dottedPrefixes...); n > 0 {
		if !isDottedBody(head[n:skip(head, n, isDotted)]) {
			return 0
		}
		return len(strings.TrimRight(s[:skip(s, n, isDotted)], "."))
	}
	word := head[:skip(head, 0, isWord)]
	firstPart := word[:skip(word, 0, isAlnum)]
	switch {
	case len(word) < shortestToken:
		return 0
	case isHexToken(word):
		return len(word)
	case isAWSKeyID(firstPart):
		return len(firstPart)
	case isSureToken(word), isLikelyToken(word):
		return skip(s, 0, isWord)
	}
	return 0
}

func isDottedBody(body string) bool {
	isWebToken := strings.Contains(body, ".eyJ")
	return len(body) >= 16 && (isWebToken || has(body, isDigit) || isRandom(body))
}

func isHexToken(word string) bool {
	body, found := cutPrefix(word, hexPrefixes)
	return found && len(body) >= 32 && len(body) <= 34 && all(body[:32], isHex)
}

// isAWSKeyID also takes one that was cut short, unless it could be a word in capitals.
func isAWSKeyID(id string) bool {
	if !hasPrefix(id, awsPrefixes...) || has(id, isLower) || len(id) < shortestToken {
		return false
	}
	return len(id) == 20 || has(id, isDigit) || hasPrefix(id, "AKIA")
}

func isSureToken(word string) bool {
	body, found := cutPrefix(word, surePrefixes)
	return found && len(body) >= 6 && (has(body, isDigit) || has(body, isUpper) || hasGeneratedPart(body, 12))
}

func isLikelyToken(word string) bool {
	body, found := cutPrefix(word, likelyPrefixes)
	return found && hasGeneratedPart(body, 20)
}

func cutPrefix(s string, prefixes []string) (rest string, found bool) {
	n := prefixLen(s, prefixes...)
	return s[n:], n > 0
}

// hasGeneratedPart looks between the separators for a part that is too long, or has too many digits, to be a word.
func hasGeneratedPart(s string, tooLong int) bool {
	for i := 0; i < len(s); i++ {
		part := s[i:skip(s, i, isAlnum)]
		if len(part) >= tooLong || (len(part) >= 10 && count(part, isDigit) >= 3) {
			return true
		}
		i += len(part)
	}
	return false
}

var webhookAddresses = []string{"hooks.slack.com/", "/api/webhooks/", "webhook.office.com/", "hooks.zapier.com/hooks/"}

// webhooks masks the paths of addresses that let anyone post who knows them.
func (c *scan) webhooks() {
	for _, address := range webhookAddresses {
		c.each(address, func(start, end int) int {
			end += prefixLen(c.lower[end:], "services/", "workflows/", "triggers/")
			stop := skip(c.text, end, func(b byte) bool { return isWord(b) || b == '/' || b == '@' })
			// Outside Discord, /api/webhooks/ is an ordinary route of the project itself.
			ownRoute := address[0] == '/' && !hasSuffix(c.lower[:start], "discord.com", "discordapp.com")
			if !ownRoute && stop-end >= shortestToken {
				c.mask(end, stop)
			}
			return stop
		})
	}
}
