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
	}
	// These also start ordinary names, such as npm_config_cache, so the body must look generated.
	likelyPrefixes = []string{
		"sk-", "sk_", "npm_", "hf_", "pypi-", "gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-",
		"sbp_", "ntn_", "nfp_", "figd_", "glc_", "rubygems_", "secret_", "pul-",
	}
	// The bodies of these hold dots.
	dottedPrefixes = []string{"eyJ", "SG.", "ya29.", "hvs.", "hvb.", "dp.pt.", "dp.st.", "1//0"}
	// Twilio, Mailgun and Databricks put 32 hex digits after these.
	hexPrefixes = []string{"SK", "AC", "key-", "dapi"}
	awsPrefixes = []string{"AKIA", "ASIA", "ABIA", "ACCA"}
)

// bareTokens masks what is a secret by its own shape, whatever stands around it.
func (c *scan) bareTokens() {
	s := c.text
	for i := 0; i < len(s); i++ {
		start := i
		// No token fits between here and a foreign byte that is near, so most bytes are never read.
		probe := min(start+shortestToken, len(s))
		for probe > start && isTokenByte(s[probe-1]) {
			probe--
		}
		if probe > start {
			i = probe - 1
			continue
		}
		if i = skip(s, start, isTokenByte); i-start < shortestToken {
			return
		}
		switch {
		case escapedBreak(s, start-1):
			start++
		case byteAt(s, start-1) == '%' && isHex(s[start]) && isHex(s[start+1]):
			start += 2
		}
		c.prefixedTokens(start, i)
		c.randomStrings(start, i)
	}
}

func isTokenByte(b byte) bool { return isDotted(b) || b == '/' || b == '+' }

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

// tokenLen is the length of the provider's token that s starts with, or 0.
func tokenLen(s string) int {
	// The verdict rests on the start alone, or a row of prefixes would take quadratic time.
	head := s[:min(len(s), 80)]
	if n := prefixLen(head, dottedPrefixes...); n > 0 {
		body := head[n:skip(head, n, isDotted)]
		if len(body) < 16 || !has(body, isDigit) && !isRandom(body) && !strings.Contains(body, ".eyJ") {
			return 0
		}
		return len(strings.TrimRight(s[:skip(s, n, isDotted)], "."))
	}
	word := head[:skip(head, 0, isWord)]
	if len(word) < shortestToken {
		return 0
	}
	if n := prefixLen(word, hexPrefixes...); n > 0 && len(word) >= n+32 && len(word) <= n+34 && all(word[n:n+32], isHex) {
		return len(word)
	}
	if id := word[:skip(word, 0, isAlnum)]; hasPrefix(id, awsPrefixes...) && !has(id, isLower) &&
		(len(id) == 20 || len(id) >= shortestToken && (has(id, isDigit) || id[1] == 'K')) {
		return len(id)
	}
	if n := prefixLen(word, surePrefixes...); n > 0 && len(word)-n >= 6 && (has(word[n:], isDigit) || has(word[n:], isUpper) || hasGeneratedPart(word[n:], 12)) {
		return skip(s, 0, isWord)
	}
	if n := prefixLen(word, likelyPrefixes...); n > 0 && hasGeneratedPart(word[n:], 20) {
		return skip(s, 0, isWord)
	}
	return 0
}

// hasGeneratedPart looks between the separators for a part that is too long, or has too many digits, to be a word.
func hasGeneratedPart(s string, tooLong int) bool {
	for i := 0; i < len(s); i++ {
		part := s[i:skip(s, i, isAlnum)]
		if len(part) >= tooLong || len(part) >= 10 && count(part, isDigit) >= 3 {
			return true
		}
		i += len(part)
	}
	return false
}

// webhooks masks the paths of addresses that let anyone post who knows them.
func (c *scan) webhooks() {
	for _, address := range []string{"hooks.slack.com/", "/api/webhooks/", "webhook.office.com/", "hooks.zapier.com/hooks/"} {
		c.each(address, func(start, end int) int {
			end += prefixLen(c.lower[end:], "services/", "workflows/", "triggers/")
			stop := skip(c.text, end, func(b byte) bool { return isWord(b) || b == '/' || b == '@' })
			ownRoute := address[0] == '/' && !hasSuffix(c.lower[:start], "discord.com", "discordapp.com")
			if !ownRoute && stop-end >= shortestToken {
				c.mask(end, stop)
			}
			return stop
		})
	}
}
