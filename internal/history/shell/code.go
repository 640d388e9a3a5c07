package shell

import (
	"slices"
	"strings"

	"mull/internal/text"
)

var (
	// listed is a line as grep -n, cat -n or a compiler's excerpt numbers it.
	// A diagnostic differs in that it has one space after its position.
	listed = text.Pattern(`^(?:\S+\.\w+[:-]\d+[:-]|\d+:)(?:\t|  |[A-Za-z_/#"}])|^\d+[\t→]|^>? ?\d+ +[|│] `)
	// statement is the skeleton of a line as only source code has it.
	statement = text.Pattern(`^(?:` + strings.Join([]string{
		// comments and the insides of literals
		`//|/\*|@@ |[)}]|""(?:[,:].*)?[,{\[]$|\w+: [{\[]$`,
		`\w+\??:\s+(?:[\w.$&*!<>\[\]()]+|"")(?: (?:\||\|\||\?\?) \S+)*[,;{]$`,
		// assignments and calls
		`(?:[\w.$*\[\]]+,? +){0,3}[\w.$*\[\]]+\s+(?::|\+|\|\||\?\?)?= |[\w.]+\+\+;?$`,
		`[\w.$:]+!?\((?:.*[,;({]|[^ ]*\))?$`,
		// keywords
		`(?:func|def|fn|function|class|type|interface|var|let|const|export|pub|async|await|defer|return|raise|throw|echo|printf) [^:]*(?:[{="]|\w\(|:$)`,
		`(?:if|elif|for|while|switch|case|catch|except)\b.*[{:]$|var \w+ [^:]+$|goto \w+$`,
		// fields and methods; "Bus error" is none
		`\w+(?:, \w+)*\s+(?:func\(|chan\b|(?:string|bool|int|(?:\[\]|\*|map\[)\S+)(?:\s+"")?$)`,
		`[a-z]+[A-Z]\w*\s+[\w.]+$|(?:\w*[eE]rr\s|\w+\t|\w+  )\s*[\w.]*[eE]rror(?:\s+"")?$|\w+\(.*\) (?:\(.*\)|error)$`,
	}, "|") + `)`)
	arguments = text.Pattern(`\b\([^()]*\)`)
)

// isCode reports whether a line is source code, which a command may list and a linter may quote.
// It goes by how the line starts, since a real diagnostic often has code further on.
func isCode(lines []line, at int) bool {
	s := lines[at].text
	isUnderlined := at+1 < len(lines) && strings.Trim(lines[at+1].text, "^~") == ""
	if isUnderlined && !strings.Contains(s, ": ") {
		return true
	}
	// A Ruby crash looks like a listing, since it has no space after its position either.
	if listed().MatchString(s) && !strings.Contains(s, ".rb:") {
		return true
	}
	return statement().MatchString(skeleton(strings.TrimLeft(s, "+- \t")))
}

// skeleton empties a line's strings and arguments and drops its comment, leaving what the line itself says.
func skeleton(s string) string {
	s = quoted().ReplaceAllString(s, `""`)
	s, _, _ = strings.Cut(s, " // ")
	return strings.TrimSpace(arguments().ReplaceAllString(s, "()"))
}

// mayBeData is a wider net than isCode, for lines that have no error's format.
func mayBeData(s string) bool {
	bare := skeleton(s)
	if bare == "" {
		return true
	}
	// A message usually has a colon, as in "open a.txt: no such file".
	isDiffOrPath := hasAnyPrefix(s, "+", "/") && !strings.Contains(s, ": ")
	isStatement := (strings.Contains(bare, " := ") || strings.HasSuffix(bare, "()")) && !strings.Contains(bare, ": ")
	startsLikeCode := hasAnyPrefix(s, "{", `"`, "#", "* ", "-\t", "return ", "if ", "Error Trace:", "t.")
	endsLikeCode := strings.ContainsAny(bare[len(bare)-1:], "{([;,") || strings.Contains(s, " // ")
	return isDiffOrPath || isStatement || startsLikeCode || endsLikeCode
}

// listsFiles reports whether a step prints the text of files, in which any word may occur.
func (r *run) listsFiles() bool {
	const listers set = "cat head tail sed bat nl " + greps
	return slices.ContainsFunc(r.steps, func(s step) bool {
		readsFiles := !s.filters && listers.has(s.name())
		return readsFiles || hasAnyPrefix(s.program(), "git diff", "git show", "git grep", "git log")
	})
}
