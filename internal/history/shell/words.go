package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func spellAll(words []*syntax.Word) []string {
	spelled := make([]string, len(words))
	for i, word := range words {
		spelled[i] = spell(word)
	}
	return spelled
}

// spell returns a word without its quotes. Whatever is known only at run time starts with "$".
func spell(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return spellParts(word.Parts, false)
}

func spellParts(parts []syntax.WordPart, quoted bool) string {
	if len(parts) == 1 {
		return spellPart(parts[0], quoted)
	}
	var spelled strings.Builder
	for _, part := range parts {
		spelled.WriteString(spellPart(part, quoted))
	}
	return spelled.String()
}

func spellPart(part syntax.WordPart, quoted bool) string {
	switch part := part.(type) {
	case *syntax.Lit:
		return unescape(part.Value, quoted)
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return spellParts(part.Parts, true)
	case *syntax.ParamExp:
		if part.Param != nil {
			return "$" + part.Param.Value
		}
	}
	return "$(…)"
}

// unescape leaves a backslash before a letter or a dot, where it is part of a Windows path.
func unescape(s string, quoted bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	escapable := "\"\\$`"
	if !quoted {
		escapable += ` '()[]{};&|<>*?!#`
	}
	var plain strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(escapable, s[i+1]) >= 0 {
			i++
		}
		plain.WriteByte(s[i])
	}
	return plain.String()
}

// requote rewrites a line that does not parse as one that does: quoted words,
// joined by the operators found between them. A here-document ends it.
func requote(line string) string {
	var out strings.Builder
	operator := ""
	heredoc := false
	line = strings.TrimSpace(line)
	for line != "" {
		word := ""
		length := 1
		switch c := line[0]; {
		case c == '\n' && heredoc:
			return out.String()
		case hasAnyPrefix(line, "2>&1", "1>&2"):
			length = len("2>&1")
		case hasAnyPrefix(line, "&&", "||", ">>", "2>"):
			operator = line[:2]
			length = 2
		case c == '|' || c == ';' || c == '>':
			operator = line[:1]
		case c == '\n' && operator == "":
			operator = ";"
		case !strings.ContainsRune(wordEnds, rune(c)):
			word, length = roughWord(line)
		}
		line = line[length:]
		if strings.HasPrefix(word, "<<") {
			heredoc = true
		} else if word != "" {
			if out.Len() > 0 {
				out.WriteString(" " + operator + " ")
			}
			out.WriteString("'" + strings.ReplaceAll(strings.ToValidUTF8(word, ""), "'", `'\''`) + "'")
			operator = ""
		}
	}
	return out.String()
}

const wordEnds = " \t\r\n;|&>()"

// roughWord returns the first word of s without its quotes, and how many bytes it took up.
func roughWord(s string) (word string, length int) {
	var plain []byte
	var quote byte
	for ; length < len(s); length++ {
		switch c := s[length]; {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.IndexByte(wordEnds, c) >= 0:
			return string(plain), length
		default:
			plain = append(plain, c)
		}
	}
	return string(plain), length
}

// programName drops a program's folder, version and Windows extension.
func programName(word string) string {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	name, _, _ = strings.Cut(name, "@")
	for _, extension := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	if hasAnyPrefix(name, "python", "pip3") {
		return strings.TrimRight(name, "0123456789.")
	}
	return name
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// hasShortFlag also looks inside clusters such as -pi.
func hasShortFlag(args []string, letter rune) bool {
	const longestCluster = 6
	return slices.ContainsFunc(args, func(arg string) bool {
		cluster, _, _ := strings.Cut(arg, ".")
		isCluster := isFlag(cluster) && cluster[1] != '-' && len(cluster) <= longestCluster
		return isCluster && strings.ContainsRune(cluster, letter)
	})
}

// hasFlag also finds flags written as name=value.
func hasFlag(args []string, flags set) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return flags.has(name)
	})
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && syntax.ValidName(name)
}

// skipFlags returns args from the first operand on; valued are the flags that take the next word.
func skipFlags(args []string, valued set) []string {
	for isFlag(first(args)) {
		if valued.has(args[0]) {
			args = rest(args)
		}
		args = rest(args)
	}
	return args
}

// operands returns the arguments that are neither flags nor their values.
func operands(args []string, valued set) []string {
	var found []string
	for args = skipFlags(args, valued); len(args) > 0; args = skipFlags(args[1:], valued) {
		found = append(found, args[0])
	}
	return found
}

// cutPhrase removes a phrase such as "docker compose exec" from the start of a command,
// together with the flags between its words, which it returns first.
func cutPhrase(name string, args []string, phrase string, valued set) (flags, after []string, found bool) {
	if name == "" || name[0] != phrase[0] {
		return nil, nil, false
	}
	tail, named := strings.CutPrefix(phrase, name)
	if !named || tail != "" && tail[0] != ' ' {
		return nil, nil, false
	}
	for word := range strings.FieldsSeq(tail) {
		next := skipFlags(args, valued)
		if word == first(args) {
			next = args
		}
		if first(next) != word {
			return nil, nil, false
		}
		flags = append(flags, args[:len(args)-len(next)]...)
		args = next[1:]
	}
	return flags, args, true
}
