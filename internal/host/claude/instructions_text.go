package claude

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"

	"mull/internal/files/managed"
	"mull/internal/host"
	"mull/internal/text"
)

var (
	frontmatterBlock = text.Pattern(`(?s)\A---[ \t]*\n(.*?\n)?---[ \t]*(?:\n|\z)`)
	codeSpan         = text.Pattern("`[^`]*`")
	importMention    = text.Pattern(`(?:^|\s)@((?:[\pL\pN_.~/-]|\\ )+)`)
)

// frontmatter has the fields that mull reads, of a rule or a memory.
type frontmatter struct {
	Paths       any    `yaml:"paths"`
	Description string `yaml:"description"`
}

func (f frontmatter) globs() (globs []string) {
	switch paths := f.Paths.(type) {
	case string:
		return []string{paths}
	case []any:
		for _, glob := range paths {
			globs = append(globs, fmt.Sprint(glob))
		}
	}
	return globs
}

var plainField = text.Pattern(`(?m)^(\s*(?:paths:|description:|-)[ \t]+)([^\s"'\[>|].*?)[ \t]*$`)

// cutFrontmatter returns the text with blank lines in the frontmatter's place.
func cutFrontmatter(content string) (header frontmatter, rest string) {
	block := frontmatterBlock().FindStringSubmatch(content)
	if block == nil {
		return header, content
	}
	// People write globs and sentences with no quotes, which strict YAML refuses for a star or a colon.
	quoted := plainField().ReplaceAllStringFunc(block[1], func(line string) string {
		parts := plainField().FindStringSubmatch(line)
		return parts[1] + "'" + strings.ReplaceAll(parts[2], "'", "''") + "'"
	})
	_ = yaml.Unmarshal([]byte(quoted), &header) // A file with a broken header still loads.
	return header, blanked(block[0]) + content[len(block[0]):]
}

func blanked(s string) string { return strings.Repeat("\n", strings.Count(s, "\n")) }

// withoutComments takes out the HTML comments that are not in code. mull's own markers stay, so that its block is found.
func withoutComments(content string) string {
	var out strings.Builder
	inComment := false
	for line, inCode := range text.MarkdownLines(content) {
		isMarker := managed.HasMarker(line)
		if !inComment && (inCode || isMarker) {
			out.WriteString(line)
			continue
		}
		var kept string
		kept, inComment = uncommented(strings.TrimSuffix(line, "\n"), inComment)
		out.WriteString(kept + blanked(line))
	}
	return out.String()
}

// uncommented returns what a line has outside comments, and whether it ends in one.
func uncommented(line string, inComment bool) (kept string, endsInComment bool) {
	for {
		if inComment {
			_, after, closes := strings.Cut(line, "-->")
			if !closes {
				return kept, true
			}
			line = after
		}
		at := strings.Index(withoutCodeSpans(line), "<!--")
		if at < 0 {
			return kept + line, false
		}
		kept += line[:at]
		line = line[at:]
		inComment = true
	}
}

// withoutCodeSpans keeps the line's length.
func withoutCodeSpans(line string) string {
	return codeSpan().ReplaceAllStringFunc(line, func(span string) string { return strings.Repeat("`", len(span)) })
}

// importsIn returns each @path that is not in code.
func importsIn(content string) (imports []host.Import) {
	number := 0
	for line, inCode := range text.MarkdownLines(content) {
		number++
		if inCode {
			continue
		}
		for _, match := range importMention().FindAllStringSubmatch(withoutCodeSpans(line), -1) {
			written := strings.TrimRight(strings.ReplaceAll(match[1], `\ `, " "), ".")
			imports = append(imports, host.Import{Line: number, Written: written})
		}
	}
	return imports
}
