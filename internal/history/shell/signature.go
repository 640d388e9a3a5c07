package shell

import (
	"strings"
	"unicode"

	"mull/internal/text"
)

const maxSignature = 160

var (
	leadingPosition = text.Pattern(`^(?:vet: |e: )?(?:\S+\.\w+(?::\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\])(?::| -)?|\d+:\d+) +`)
	shellPrefix     = text.Pattern(`^(?:\S*/)?(?:\(eval\)|bash|zsh|sh|dash|\S+\.sh):(?: line)? ?(?:\d+:)? +`)
	quoted          = text.Pattern("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|\\B'[^']*'\\B|‘[^’]*’")
	timestamp       = text.Pattern(`\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d\S*)?|\b\d\d:\d\d:\d\d\S*`)
	// A rule's name says more than its message, which names whatever tripped it.
	goLintRule = text.Pattern(`^(?:([A-Z]+\d+|[a-z][A-Za-z]*(?:-[a-z]+)*): )?.* \(([a-z]\w+)\)$`)
	eslintRule = text.Pattern(`^(?:error|Error:|warning) .* (@?[a-z][\w-]*[/-][\w/-]+)$`)
)

// aboutAName has the phrases of errors that are about the very name they quote.
var aboutAName = []string{
	"no module named", "cannot find module", "cannot find package", "can't resolve", "could not resolve",
	"failed to resolve", "cannot load such file", "no required module", "is not in std", "missing script",
	"no rule to make", "no task", "command", "unknown flag", "unknown option", "unknown json field",
	"unrecognized", "environment variable", "is not recognized", "executable", "keyerror", "relation", "column",
	"has no attribute", "cannot import name",
}

// Signature masks what varies in a diagnostic, so that the same error has
// the same signature in another session, file or line.
func Signature(diagnostic string) string {
	s := tidy(diagnostic)
	position := leadingPosition().FindString(s)
	s = shellPrefix().ReplaceAllString(s[len(position):], "")
	if name, ok := strings.CutPrefix(s, "command not found: "); ok {
		s = name + ": command not found"
	} else if name, ok := strings.CutSuffix(s, ": not found"); ok && !strings.Contains(name, " ") {
		s = name + ": command not found"
	}
	if rule, ok := lintRule(position, s); ok {
		return text.Clip(rule, maxSignature)
	}
	// A rejected push names its branch.
	if strings.HasPrefix(s, "! [") {
		if verdict, refs, ok := strings.Cut(s, "] "); ok {
			s = verdict + "] " + refs[max(0, strings.Index(refs, "(")):]
		}
	}
	// A log line quotes its whole message.
	if _, message, ok := strings.Cut(s, ` msg="`); ok {
		s = strings.ReplaceAll(strings.TrimSuffix(message, `"`), `\"`, `"`)
	}
	return text.Clip(mask(s), maxSignature)
}

func mask(s string) string {
	keepNames := containsAny(strings.ToLower(s), aboutAName...)
	s = timestamp().ReplaceAllString(s, "<time>")
	s = quoted().ReplaceAllStringFunc(s, func(literal string) string {
		name := strings.Trim(literal, "\"'`‘’")
		if keepNames && !hasAnyPrefix(name, ".", "/") {
			return "'" + name + "'"
		}
		return "<str>"
	})
	return maskWords(s, keepNames)
}

// lintRule returns the signature of a linter's finding, if the message is one.
func lintRule(position, message string) (string, bool) {
	if position == "" {
		return "", false
	}
	if match := eslintRule().FindStringSubmatch(message); match != nil && !strings.Contains(position, ".") {
		return "lint " + match[1], true
	}
	match := goLintRule().FindStringSubmatch(message)
	if match == nil || !isGoLintFinding(position+message) {
		return "", false
	}
	switch rule, linter := match[1], match[2]; {
	case set("variable value constant type int string bool error").has(linter):
		// These are the compiler's words, and name no linter.
		return "", false
	case linter == "typecheck":
		return mask(strings.TrimSuffix(message, " (typecheck)")), true
	default:
		return strings.TrimSpace("lint " + linter + " " + rule), true
	}
}

// maskWords masks paths, hashes and numbers, and lets a run of equal masks count once.
func maskWords(s string, keepNames bool) string {
	var masked []string
	previous := ""
	for word := range strings.FieldsSeq(s) {
		core := strings.TrimRight(strings.TrimLeft(word, "([{"), ")]}:,.;")
		opening, closing, _ := strings.Cut(word, core)
		switch {
		case isStatusCode(previous, core):
			// It says which error this is, and so it stays.
		case strings.Contains(core, "::"):
			// A test's name stays, and the file before it goes.
			_, test, _ := strings.Cut(core, "::")
			word = opening + test + closing
		case !keepNames || !isName(core):
			word = opening + maskWord(core) + closing
		}
		repeatsMask := strings.HasPrefix(word, "<") && len(masked) > 0 && masked[len(masked)-1] == word
		if !repeatsMask {
			masked = append(masked, word)
		}
		previous = core
	}
	return strings.Join(masked, " ")
}

func isStatusCode(previous, word string) bool {
	const mostDigits = 3
	announced := set("HTTP status code Error errno").has(strings.Trim(previous, "([:"))
	return announced && isNumber(word) && len(word) <= mostDigits
}

// isName tells a module or a command from a path, a number or a hash.
func isName(word string) bool {
	return !hasAnyPrefix(word, ".", "/", "~") && strings.ContainsFunc(word, unicode.IsLetter) && !isHash(word)
}

var (
	fileName = text.Pattern(`^[\w.-]+\.(?:go|py|[cm]?[jt]sx?|rs|rb|java|kt|cs|c|h|cpp|php|swift|exs?|md|json|ya?ml|toml|txt|sh|log)(?:[:(][\d:,]*)?$`)
	number   = text.Pattern(`\b(?:0x[0-9a-f]+|\d+(?:\.\d+)*(?:[a-zµ]{1,2}\d*)*)\b`)
	hexRun   = text.Pattern(`\b[0-9a-f]{7,}(?:-[0-9a-f]{4,})*\b`)
)

func maskWord(word string) string {
	switch {
	case strings.Contains(word, "://"):
		return "<url>"
	case hasAnyPrefix(word, "lint/", "Test"), isRuboCopRule(word):
		return word
	case strings.ContainsAny(word, `/\`), fileName().MatchString(word):
		return "<path>"
	}
	word = hexRun().ReplaceAllStringFunc(word, func(run string) string {
		if isHash(run) {
			return "<hash>"
		}
		return run
	})
	return number().ReplaceAllString(word, "<n>")
}

func isRuboCopRule(word string) bool {
	department, _, found := strings.Cut(word, "/")
	return found && set("Style Layout Lint Metrics Naming Rails RSpec").has(department)
}

func isHash(word string) bool {
	return len(word) >= 7 && strings.Trim(word, "0123456789abcdef-") == "" && strings.ContainsFunc(word, isDigit)
}

// LintRule returns the rule that a signature stands for, if it is a linter's.
func LintRule(signature string) (rule string, ok bool) { return strings.CutPrefix(signature, "lint ") }
